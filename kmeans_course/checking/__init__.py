"""Trying an answer on examples and naming its mistake. Grading uses the same code."""
