"""The code that shares a process with a student's. Nothing that it reports is trusted."""
