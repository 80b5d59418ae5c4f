"""Describing what is on a plot's axes, whichever matplotlib call drew it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def spare_axes() -> Iterator[Any]:
    """Empty axes that pyplot knows of, but that are not its current ones."""
    import matplotlib.pyplot as plt

    already_open, show = set(plt.get_fignums()), plt.show
    ax = plt.figure().add_subplot()
    plt.figure()
    plt.show = lambda *args, **kwargs: None
    try:
        yield ax
    finally:
        plt.show = show
        for number in set(plt.get_fignums()) - already_open:
            plt.close(number)


def describe_axes(ax: Any) -> dict[str, Any]:
    return {"xlabel": ax.get_xlabel(), "ylabel": ax.get_ylabel()}
