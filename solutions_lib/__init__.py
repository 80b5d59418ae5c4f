"""Reference functions, hidden cases and the catalogue of mistakes."""
