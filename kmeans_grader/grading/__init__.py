"""Running submissions and their tests, and building the graded notebooks."""
