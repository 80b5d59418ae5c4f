"""What a command has to tell the instructor, gathered under headings."""

from collections import defaultdict

from kmeans_grader.terminal import say


class Notices(defaultdict[str, list[str]]):
    def __init__(self) -> None:
        super().__init__(list)

    def show(self) -> None:
        for heading, lines in self.items():
            if lines:
                say(f"{heading} ({len(lines)}):")
            for line in lines:
                say(f"  {line}")
