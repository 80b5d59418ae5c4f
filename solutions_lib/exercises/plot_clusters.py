from typing import Any

import numpy as np
import pandas as pd

from kmeans_course.checking.cases import AX, Case
from kmeans_course.checking.judges import cluster_plot
from kmeans_course.checking.pictures import own_plot
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.inputs import Array, labels_using_all, points, whole_points


def plot_clusters(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(*np.asarray(X).T[:2], c=np.asarray(labels), cmap="tab10", vmin=0, vmax=9)
    ax.scatter(*np.asarray(centers).T[:2], c="black", marker="*", s=200)


def case(name: str, X: Array, labels: Array, centers: Array, **options: Any) -> Case:
    args = {"X": np.array(X), "labels": np.array(labels), "centers": np.array(centers), "ax": AX}
    return Case(name, args, **options)


def scattered(name: str, X: Array, centers: Array, **options: Any) -> Case:
    return case(name, X, labels_using_all(len(X), len(X), len(centers)), centers, **options)


def upright(x: float) -> Case:
    """A size that is taken from one column, or from all of them, shows nothing or hides it all."""
    X, centers = [[x, 1, 0], [x, 4, 900], [x, 12, 0]], [[x, 2.5, 450], [x, 10, 0]]
    return case("points on one upright line", X, [0, 0, 1], centers, weight=0.25)


exercise = Exercise(
    plot_clusters,
    hints=[
        "`ax.scatter(x, y)` draws one marker per point. Here `x` and `y` are the first two "
        "columns of `X`.",
        "Each new call of `ax.scatter` takes a new colour, so you can draw one cluster per call. "
        "Or draw them all at once, with `c=labels`.",
        "One more call draws the first two columns of `centers`. Give it `marker=` or `s=`, "
        "the size, to set them apart.",
    ],
    examples=[
        case(
            "seven points in three clusters",
            [[1.0, 2], [8, 5], [9, 7], [2, 7], [1, 9], [3, 1], [7, 8]],
            [1, 0, 0, 2, 2, 1, 0],
            [[7.5, 6], [2, 3], [3, 8]],
        ),
        case(
            "ten clusters, integer points far from the origin, four features",
            [[9000 + i, 9005 + i * i % 7, i, 1] for i in range(11)],
            [*range(10), 0],
            [[9000.5 + 1.5 * j, 9002, j, 9003] for j in range(10)],
        ),
        # On a smaller scale, rounding would move the middle of a disc whose radius is about 1.
        case(
            "one cluster, tiny values",
            [[-1.2345e-10, 2e-10], [3e-10, -1e-10], [4e-10, 5e-10]],
            [0, 0, 0],
            [[-2.3456e-10, -3e-10]],
        ),
        *twinned(
            case(
                "fractional values far from the origin",
                1e5 + np.array([[0.3, 0.9], [1.7, 0.2], [2.2, 2.9]]),
                [1, 1, 0],
                1e5 + np.array([[2.7, 2.3], [0.9, 0.7]]),
            ),
            upright(400),
        ),
    ],
    cases=[
        scattered(
            "the points are in place, with no line joining them",
            points(1, 6, 2).round(1),
            [[2.0, 1], [-1, 2]],
            judge=cluster_plot.points_in_place,
            secret=False,
            weight=2,
        ),
        scattered(
            "one colour per cluster",
            whole_points(2, 7, 2),
            points(3, 3, 2),
            judge=cluster_plot.one_color_each,
            weight=2,
        ),
        scattered(
            "the centres stand out, with tiny values",
            points(4, 5, 2, 1e-10),
            points(5, 3, 2, 1e-10),
            judge=cluster_plot.centers_stand_out,
            weight=2,
        ),
        scattered(
            "ten clusters and four features, far from the origin",
            points(6, 12, 4, 50, 1e5),
            points(7, 10, 4, 50, 1e5),
            weight=2,
        ),
        upright(-500),
    ],
    judge=cluster_plot.clusters_drawn,
    picture=own_plot,
)


@exercise.right
def with_a_color_map(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(X[:, 0], X[:, 1], c=labels, alpha=0.5)
    ax.scatter(centers[:, 0], centers[:, 1], c="red", s=200)


@exercise.right
def with_plot(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    for j, center in enumerate(centers):
        (line,) = ax.plot(X[labels == j, 0], X[labels == j, 1], "o", mfc="none")
        ax.plot(center[0], center[1], "x", color=line.get_color())


@exercise.right
def with_pandas(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    pd.DataFrame(X).plot.scatter(0, 1, c=[f"C{j}" for j in labels], ax=ax)
    ax.scatter(*centers.T[:2], marker="D")


@exercise.right
def with_spokes_and_numbers(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    for x, j in zip(X, labels, strict=True):
        ax.plot([x[0], centers[j, 0]], [x[1], centers[j, 1]], color="lightgrey")
        ax.scatter(x[0], x[1], color="grey", edgecolors=f"C{j}")
    for j, center in enumerate(centers):
        ax.annotate(str(j), center[:2])


@exercise.right
def with_a_collection_of_discs(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    from matplotlib.collections import PatchCollection
    from matplotlib.patches import Circle

    ax.scatter(*X.T[:2], c=labels, cmap="tab10")
    radius = np.ptp(X[:, :2], axis=0).max() / 30
    ax.add_collection(PatchCollection([Circle(c[:2], radius) for c in centers], color="black"))


@exercise.mistake(
    "Nothing was drawn on `ax`. `plt.scatter` draws on whichever axes are current, and "
    "`plt.subplots` makes new ones: call the methods of the `ax` that you are given.",
    code=r"plt\.",
)
def draws_elsewhere(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    import matplotlib.pyplot as plt

    plt.scatter(X[:, 0], X[:, 1], c=labels)
    plt.scatter(centers[:, 0], centers[:, 1], marker="*")


@exercise.mistake("The clusters cannot be told apart by colour. Let `labels` decide the colours.")
def one_color(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(X[:, 0], X[:, 1])
    ax.scatter(centers[:, 0], centers[:, 1], marker="*")


@exercise.mistake(
    "All the clusters get one colour. Each call scales the numbers in `c` to its own range, and "
    "yours holds one label. Draw all the points in one call, or name the colour: `color=f'C{j}'`.",
    code=r"(?s)\bfor .*\bc=(labels\[|\[\w+\]|np\.(full|repeat)"
    r"|\w+(\[['\"]|\.)(label|cluster|group))",
)
def scales_each_call(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    for j in range(len(centers)):
        ax.scatter(X[labels == j, 0], X[labels == j, 1], c=labels[labels == j])
    ax.scatter(centers[:, 0], centers[:, 1], marker="*")


@exercise.mistake(
    "The clusters' colours are nearly equal. A colour map reads an integer as one of its 256 "
    "shades, so 0 to 9 are all at one end. Pass `c=labels`, or use `plt.cm.tab10`.",
    code=r"(cm\.(?!tab)\w+|cmap(\(.*\))?)\((labels|\w)\)",
)
def looks_up_close_shades(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    import matplotlib.pyplot as plt

    ax.scatter(X[:, 0], X[:, 1], color=plt.get_cmap("viridis")(labels))
    ax.scatter(centers[:, 0], centers[:, 1], marker="*")


@exercise.mistake("The points are right, but each centre has its two coordinates swapped.")
def swapped_centers(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(X[:, 0], X[:, 1], c=labels)
    ax.scatter(centers[:, 1], centers[:, 0], marker="*")


@exercise.mistake("The points are right, but no centres can be seen where `centers` puts them.")
def no_centers(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(X[:, 0], X[:, 1], c=labels)


@exercise.mistake(
    "The centres look like points: another colour would only be another cluster. "
    "Give them their own marker or size."
)
def plain_centers(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(X[:, 0], X[:, 1], c=labels)
    ax.scatter(centers[:, 0], centers[:, 1], c="black")


@exercise.mistake("The axes are swapped. Column 0 goes across, and column 1 goes up.")
def swapped(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(X[:, 1], X[:, 0], c=labels)
    ax.scatter(centers[:, 1], centers[:, 0], marker="*")


@exercise.mistake(
    "Lines join your points, which have no order. `ax.plot` draws lines unless it is told not "
    "to; `ax.scatter` draws only markers."
)
def joined(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    for j in range(len(centers)):
        ax.plot(X[labels == j, 0], X[labels == j, 1], marker="o")
    ax.scatter(centers[:, 0], centers[:, 1], marker="*")


@exercise.mistake(
    "With ten clusters, two share a colour. You need ten different ones: "
    "matplotlib's are called 'C0' to 'C9'."
)
def reuses_colors(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(X[:, 0], X[:, 1], c=["rgb"[j % 3] for j in labels])
    ax.scatter(centers[:, 0], centers[:, 1], marker="*")


@exercise.mistake(
    "Your code runs off the end of a list when there are ten clusters. If it is a list of "
    "colours, matplotlib has ten ready, called 'C0' to 'C9'."
)
def runs_out_of_colors(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    colors = ["red", "green", "blue"]
    ax.scatter(X[:, 0], X[:, 1], c=[colors[j] for j in labels])
    ax.scatter(centers[:, 0], centers[:, 1], marker="*")


@exercise.mistake(
    "Points far from the origin are drawn but cannot be seen. Did you set the axes' limits? Leave "
    "them to matplotlib.",
    code=r"lim\b|axis\(",
)
def fixed_limits(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(X[:, 0], X[:, 1], c=labels)
    ax.scatter(centers[:, 0], centers[:, 1], marker="*")
    ax.set(xlim=(-5, 10), ylim=(-5, 10))


@exercise.mistake(
    "The points of one cluster have different colours. Each call of `ax.scatter` takes a new "
    "colour unless you name one: tie the colour to the label."
)
def a_color_per_point(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    for i, point in enumerate(X):
        ax.scatter(point[0], point[1], color=f"C{i}")
    ax.scatter(centers[:, 0], centers[:, 1], marker="*")


@exercise.mistake(
    "Your markers are not where the points are. `ax.scatter` takes all the horizontal "
    "coordinates, then all the vertical ones: two columns of `X`, not two rows.",
    code=r"\(X\[0(, *:)?\],|\*X(?![\w.\[])",
)
def draws_two_rows(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    ax.scatter(X[0], X[1])


@exercise.mistake(
    "With ten clusters, some points are not drawn. Does your loop cover all `len(centers)` "
    "clusters, or does it end with a short list of colours?"
)
def draws_three_clusters(X: Array, labels: Array, centers: Array, ax: Any) -> None:
    for j, color in enumerate("rgb"):
        ax.scatter(X[labels == j, 0], X[labels == j, 1], color=color)
    ax.scatter(centers[:, 0], centers[:, 1], marker="*")
