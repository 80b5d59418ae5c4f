"""Work in from Canvas, Moodle or a folder, and marks and feedback back out."""
