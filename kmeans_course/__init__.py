"""What the notebooks import: data sets, plots, given functions and the checks."""
