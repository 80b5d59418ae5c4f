import numpy as np

from kmeans_course.checking.cases import AX, Case
from kmeans_course.checking.judges.petals import petal_axes_labelled, petals_drawn, petals_in_place
from kmeans_course.checking.pictures import own_plot
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import Array
from solutions_lib.scenes import table


def plot_petals(data: Array, ax: Array) -> None:
    ax.plot(data["Petal_Length"], data["Petal_Width"], "o")
    ax.set(xlabel="petal length (cm)", ylabel="petal width (cm)")


_FLOWERS = [[5.1, 3.5, 1.4, 0.2], [6.4, 3.2, 4.5, 1.5], [7.1, 3.0, 5.9, 2.1]]
# Within the example's range, so that axis limits which pass the check do not cost marks later.
_SHOWN, _MANY = np.random.default_rng(0).uniform(
    np.min(_FLOWERS, 0), np.max(_FLOWERS, 0), (2, 150, 4)
)
_SHOWN[:3] = _FLOWERS

# Making axes is slow, so each case covers several things.
exercise = Exercise(
    plot_petals,
    judge=petals_drawn,
    picture=own_plot,
    hints=[
        'A column of the table is `data["Petal_Length"]`, and matplotlib accepts it as it is.',
        "Call methods of `ax`. Functions such as `plt.scatter` draw on the current axes, "
        "which may be other ones.",
        "`ax.scatter` takes the x values and then the y values. "
        "`ax.set_xlabel` and `ax.set_ylabel` name the axes.",
    ],
    examples=[
        Case(
            "150 generated flowers, with an index that repeats",
            {"data": table(_SHOWN.round(2), np.arange(150) // 3 + 8), "ax": AX},
        )
    ],
    cases=[
        Case(
            "each axis is labelled with its measurement",
            {"data": table(_MANY[:5].round(1)), "ax": AX},
            secret=False,
            judge=petal_axes_labelled,
        ),
        Case(
            "every flower is drawn at its petal length and width",
            {"data": table(_MANY[:60].round(2), np.arange(60) // 2 + 7), "ax": AX},
            weight=2,
            judge=petals_in_place,
        ),
    ],
)


@exercise.right
def with_scatter(data: Array, ax: Array) -> None:
    ax.scatter(data["Petal_Length"], data["Petal_Width"], alpha=0.6)
    ax.set_xlabel("Petal length (cm)")
    ax.set_ylabel("Petal width (cm)")


@exercise.right
def with_pandas(data: Array, ax: Array) -> Array:
    return data.plot.scatter(x="Petal_Length", y="Petal_Width", ax=ax)


@exercise.right
def by_position(data: Array, ax: Array) -> None:
    ax.plot(*data.to_numpy()[:, 2:].T, "k+")
    ax.set(xlabel=data.columns[2], ylabel=data.columns[3], title="Iris")


@exercise.right
def with_pyplot_in_french(data: Array, ax: Array) -> None:
    import matplotlib.pyplot as plt

    plt.sca(ax)
    plt.scatter(data.Petal_Length, data.Petal_Width, c=data.Sepal_Length)
    plt.xlabel("Longueur du pétale")
    plt.ylabel("Largeur du pétale")
    plt.grid()


@exercise.mistake(
    "Nothing was drawn on `ax`. Call its own methods, or pass `ax=ax` to pandas: `plt.scatter` "
    "and a new figure draw somewhere else.",
    code=r"plt\.(scatter|plot|subplots?|figure)\(|(?<!\bax)\.plot[.(]",
)
def draws_elsewhere(data: Array, ax: Array) -> None:
    import matplotlib.pyplot as plt

    plt.scatter(data["Petal_Length"], data["Petal_Width"])
    plt.xlabel("petal length")
    plt.ylabel("petal width")


@exercise.mistake("Your plot is on its side. Length goes along x, and width along y.")
def swaps_the_columns(data: Array, ax: Array) -> None:
    ax.scatter(data["Petal_Width"], data["Petal_Length"])
    ax.set(xlabel="petal width", ylabel="petal length")


@exercise.mistake("These are the sepals, the first two columns. The petals are in the other two.")
def draws_the_sepals(data: Array, ax: Array) -> None:
    ax.scatter(data.iloc[:, 0], data.iloc[:, 1])
    ax.set(xlabel="petal length", ylabel="petal width")


@exercise.mistake(
    "A line joins the flowers, although their order means nothing. Draw a marker for each, "
    "and no line."
)
def joins_the_flowers(data: Array, ax: Array) -> None:
    ax.plot(data["Petal_Length"].to_numpy(), data["Petal_Width"].to_numpy())
    ax.set(xlabel="petal length", ylabel="petal width")


@exercise.mistake(
    "The flowers are right, but an axis of `ax` shows no label. Call `ax.set_xlabel(...)` and "
    "`ax.set_ylabel(...)`, with the text inside the brackets, and do not hide the axes."
)
def forgets_the_labels(data: Array, ax: Array) -> None:
    ax.scatter(data["Petal_Length"], data["Petal_Width"])


@exercise.mistake("The flowers are right, but the two axis labels have changed places.")
def swaps_the_labels(data: Array, ax: Array) -> None:
    ax.scatter(data["Petal_Length"], data["Petal_Width"])
    ax.set(xlabel="petal width", ylabel="petal length")


@exercise.mistake(
    "The flowers are right, but an axis label is not. The x label should say 'petal length', and "
    "the y label 'petal width'."
)
def labels_x_and_y(data: Array, ax: Array) -> None:
    ax.scatter(data["Petal_Length"], data["Petal_Width"])
    ax.set(xlabel="x", ylabel="y")


@exercise.mistake("Only some of the flowers are drawn. Every row of `data` needs its marker.")
def draws_one_species(data: Array, ax: Array) -> None:
    ax.scatter(data.iloc[:50, 2], data.iloc[:50, 3])
    ax.set(xlabel="petal length", ylabel="petal width")
