"""What passes between the grader and a student's process. Both sides run this code."""
