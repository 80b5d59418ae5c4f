"""The instructor's side of a course: its settings, folders and master notebooks."""
