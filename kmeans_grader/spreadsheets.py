"""Keeping people's text from being read as a formula."""


def as_text(value: str) -> str:
    """A spreadsheet program shows a cell that starts with an apostrophe as plain text."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
