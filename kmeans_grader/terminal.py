"""Printing text that students had a hand in."""


def say(line: str) -> None:
    print(printable(line))


def printable(text: str) -> str:
    """Replace the control characters in a student's text, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
