"""Points with starting centres, shared by the exercises that follow the cost through a run."""

from dataclasses import dataclass

import numpy as np

from solutions_lib.inputs import Array, points, whole_points


@dataclass(frozen=True, eq=False)
class Start:
    name: str
    X: Array
    centers: Array
    secret: bool = True


def on_a_line(name: str, X: Array, centers: Array) -> Start:
    return Start(name, np.array(X)[:, None], np.array(centers)[:, None])


def from_first_rows(name: str, X: Array, k: int, secret: bool = True) -> Start:
    return Start(name, X, X[:k].copy(), secret)


VISIBLE = [
    Start(
        "five points and two centres",
        np.array([[0.0, 0, 1], [2, 1, 1], [1, 4, 1], [8, 3, 2], [10, 5, 0]]),
        np.array([[0.0, 0, 0], [3, 2, 1]]),
    ),
    on_a_line("integer data and centres", [0, 1, 4, 9], [0, 3]),
    on_a_line("a centre that gets no points", [1.0, 2, 8, 11], [3.0, 40, 7]),
    on_a_line("a cluster empties during the run", [1.0, 2, 7, 9], [-1.0, 4, 12]),
    on_a_line("a repeated point", [0.0, 4, 4, 9], [1.0, 12]),
    from_first_rows(
        "two points swap clusters", np.array([[5.0, 4], [6, 4], [6, 9], [3, 9], [6, 0]]), 2
    ),
    Start("one centre", np.array([[1.0, 4], [3, 0], [8, 2]]), np.array([[2.0, 1]])),
    on_a_line("centres that start at the means", [0.0, 2, 7, 11], [9.0, 1]),
    on_a_line("at first every point goes to centre 0", [0.0, 1, 3, 12], [11.0, 16]),
    # The far pair adds so much to the cost that the others' moves hardly show in it.
    on_a_line("labels change while the cost hardly falls", [0, 3, 4, 7, 12, 2e3, 4e3], [0, 3, 3e3]),
    on_a_line("tiny values", [0, 1e-13, 3e-13, 9e-13], [0, 1e-13]),
    on_a_line("huge values", [0, 1e12, 3e12, 9e12], [0, 1e12]),
    on_a_line("far from the origin", [10000.1, 10000.2, 10000.9, 10002.6], [10000.1, 10000.2]),
    from_first_rows("a long run", np.sort(100 * points(465, 30, 1), axis=0).round(), 5),
]

HIDDEN = [
    from_first_rows("seven points in the plane", points(1, 7, 2, scale=3).round(1), 2, False),
    from_first_rows("four features, as the flowers have", points(2, 20, 4), 3),
    from_first_rows("more clusters and more features", points(3, 18, 6), 7),
    from_first_rows("one centre", points(4, 9, 4), 1),
    from_first_rows("integer data and centres", whole_points(5, 12, 4) // 4, 3),
    Start("a centre that gets no points", points(6, 11, 4), points(6, 3, 4) * [[1], [30], [1]]),
    on_a_line("a cluster empties during the run", [10.0, 12, 17, 35, 38, 41], [3.0, 25, 47]),
    from_first_rows("repeated points", points(10, 5, 4)[[0, 1, 2, 2, 3, 0, 2, 4]], 2),
    on_a_line("centres that start at the means", [-8.0, 5, -2, 9, 4, 20], [6.0, 20, -5]),
    on_a_line("labels change while the cost hardly falls", [0, 3, 5, 8, 15, 3e3, 7e3], [0, 3, 5e3]),
    from_first_rows("tiny values", points(7, 12, 4, scale=1e-10), 2),
    from_first_rows("huge values", points(8, 12, 2, scale=1e12), 3),
    from_first_rows("far from the origin", points(9, 14, 4, offset=1e4), 3),
    from_first_rows("a long run", np.sort(points(34, 30, 1), axis=0), 5),
]
