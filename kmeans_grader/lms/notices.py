"""What a command has to tell the instructor, gathered under headings."""

from collections import defaultdict


class Notices(defaultdict[str, list[str]]):
    def __init__(self) -> None:
        super().__init__(list)

    def show(self) -> None:
        for heading, lines in self.items():
            if lines:
                say(f"{heading} ({len(lines)}):")
            for line in lines:
                say(f"  {line}")


def say(line: str) -> None:
    print(printable(line))


def printable(text: str) -> str:
    """Students choose names, and a terminal obeys control characters."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
