"""Grading beside stock nbgrader, in one run on two cores. docs/performance.md has the results."""

import argparse
import tempfile
from pathlib import Path

from classroom import COURSE, hand_in, new_class, timed, use_two_cores

IRIS = "05_iris"


def stock(folder: Path, name: str, *options: str) -> float:
    steps = ("autograde", "generate_feedback")
    return sum(timed(folder, "nbgrader", step, name, *options).seconds for step in steps)


def ours(folder: Path, *options: str) -> float:
    return timed(folder, "kmeans-course", "grade", *options).seconds


def compare(label: str, our_seconds: float, stock_seconds: float) -> None:
    ratio = stock_seconds / our_seconds
    print(f"{label}: {our_seconds:.1f} s, stock {stock_seconds:.1f} s, ratio {ratio:.1f}")


def class_of_100(scratch: Path) -> None:
    compare(
        "class of 100",
        ours(new_class(scratch / "ours", [IRIS], 100)),
        stock(new_class(scratch / "stock", [IRIS], 100, stock=True), IRIS),
    )


def reruns(scratch: Path) -> None:
    folder = new_class(scratch / "ours", [IRIS], 300)
    first, again = ours(folder), ours(folder)
    print(f"class of 300: {first:.1f} s, unchanged {again:.1f} s, ratio {first / again:.1f}")
    hand_in(folder, IRIS, range(300, 301))
    alone = new_class(scratch / "stock", [IRIS], 0, stock=True)
    hand_in(alone, IRIS, range(300, 301))
    compare("one late submission", ours(folder), stock(alone, IRIS))


def scaling(scratch: Path) -> None:
    for size in (100, 1000):
        folder = new_class(scratch / str(size), [IRIS], size)
        cost = timed(folder, "kmeans-course", "grade", watch_memory=True)
        print(f"class of {size}: {cost.seconds / size:.3f} s each, peak {cost.peak_mb:.0f} MB")


def all_assignments(scratch: Path) -> None:
    names = COURSE.assignment_names()
    compare(
        f"{len(names)} assignments, class of 20",
        ours(new_class(scratch / "ours", names, 20)),
        stock(new_class(scratch / "stock", names, 20, stock=True), "*"),
    )


MEASURES = {one.__name__: one for one in (class_of_100, reruns, scaling, all_assignments)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(MEASURES)}; default: all")
    use_two_cores()
    for measure in parser.parse_args().measures or MEASURES:
        with tempfile.TemporaryDirectory() as scratch:
            MEASURES[measure](Path(scratch))
