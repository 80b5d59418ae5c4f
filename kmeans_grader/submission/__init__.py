"""From the files that a student handed in to a clean notebook with their work in it."""
