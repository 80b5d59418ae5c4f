"""Keeping people's text from being read as a formula."""


def as_text(value: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
