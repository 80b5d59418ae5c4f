"""Rules for answers that have more than one right result, such as draws and plots."""
