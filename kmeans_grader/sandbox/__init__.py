"""Running a student's cells in a confined process."""
