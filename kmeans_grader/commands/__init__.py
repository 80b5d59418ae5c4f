"""One module per command. Each has `run(options)`, which does the printing."""
