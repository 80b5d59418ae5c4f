"""What is kept: nbgrader's gradebook, and the files that add to it."""
