"""Printing text that students had a hand in."""


def say(line: str) -> None:
    print(printable(line))


def printable(text: str) -> str:
    """Students choose names, and a terminal obeys control characters."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
