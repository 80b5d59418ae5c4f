"""One file per exercise, named after its function. Each defines `exercise`."""
