import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.given import assign_clusters, fit_kmeans
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.exercises.distortion import distortion
from solutions_lib.inputs import TINY, Array, points, sample, whole_points

GIVEN_IN_07 = [f"kmeans_course.given.{name}" for name in ("assign_clusters", "fit_kmeans")]


def elbow_curve(X: Array, ks: Array) -> Array:
    fits = (fit_kmeans(X, k) for k in ks)
    return np.array([distortion(X, labels, centers) for centers, labels in fits])


def case(name: str, X: Array, ks: list[int], secret: bool = True) -> Case:
    return Case(name, {"X": np.array(X), "ks": ks}, secret=secret)


exercise = Exercise(
    elbow_curve,
    hints=[
        "Loop over the values in `ks` themselves, and collect one number for each.",
        "`centers, labels = fit_kmeans(X, k)` does the clustering. What is left is to measure it.",
        "`X - centers[labels]` holds each point's gap to its centre. Square it, add up along "
        "`axis=1`, and take the mean over the points.",
    ],
    examples=[
        case("five points in the plane", [[0.0, 0], [0, 2], [8, 0], [8, 3], [8, 9]], [1, 2, 3]),
        *twinned(
            case("integer data, and `ks` in no order", [[0], [1], [7], [20]], [4, 1, 2]),
            case(
                "tiny values, a repeated point, and one k",
                [[1e-24, 0, 0], [-3e-24, 0, 4e-24], [1e-24, 0, 0]],
                [1],
            ),
        ),
        case("many points, far from the origin", 1e4 + sample(9, 12, 2) / 2, [1]),
        *twinned(case("eleven values of k", np.c_[:11] ** 2, [*range(11, 0, -1)])),
        *twinned(
            case(
                "data of 0 and 1",
                [[0, 0, 1], [1, 1, 0], [0, 0, 0]],
                [2, 1],
            )
        ),
    ],
    cases=[
        case("seven points in the plane", points(1, 7, 2, scale=3).round(1), [1, 2], secret=False),
        case("more features, and k in steps", points(2, 12, 5), [1, 5]),
        case("`ks` in no order", points(3, 9, 3), [3, 1, 2]),
        case("one feature, and every k up to n", points(4, 11, 1), [*range(2, 12), 1]),
        case("integer data, with repeats", whole_points(5, 10, 4)[[*range(10), 3, 3]] // 8, [2]),
        case("tiny values", points(6, 12, 2, scale=TINY), [2]),
        case("far from the origin", points(7, 15, 3, offset=1e4), [2]),
        case("data of 0 and 1", [[1, 1], [0, 1], [0, 0]], [3, 2]),
    ],
    may_call=GIVEN_IN_07,
)


@exercise.right
def with_a_list(X: Array, ks: Array) -> Array:
    curve = []
    for k in ks:
        centers, labels = fit_kmeans(X, k)
        curve.append(((X - centers[labels]) ** 2).sum(axis=1).mean())
    return curve


@exercise.right
def with_norms(X: Array, ks: Array) -> Array:
    curve = np.zeros(len(ks))
    for position, k in enumerate(np.array(ks)):
        centers, _ = fit_kmeans(X, k)
        for point, label in zip(X, assign_clusters(X, centers), strict=True):
            curve[position] += np.linalg.norm(point - centers[label]) ** 2
    return curve / len(X)


@exercise.right
def with_groupby(X: Array, ks: Array) -> Array:
    table = pd.DataFrame(X)
    means = {k: table.groupby(fit_kmeans(X, k)[1]).transform("mean") for k in ks}
    return pd.Series({k: ((table - means[k]) ** 2).sum(axis=1).mean() for k in ks})


@exercise.right
def in_expanded_form(X: Array, ks: Array) -> Array:
    def measure(centers: Array) -> Array:
        table = (X**2).sum(axis=1)[:, None] - 2 * X @ centers.T + (centers**2).sum(axis=1)
        return table.min(axis=1).mean()

    return tuple(measure(fit_kmeans(X, k)[0]) for k in ks)


@exercise.mistake("These are sums of squared distances. A distortion is their mean, J/n.")
def sums(X: Array, ks: Array) -> Array:
    fits = [fit_kmeans(X, k) for k in ks]
    return [((X - centers[labels]) ** 2).sum() for centers, labels in fits]


@exercise.mistake(
    "You divided by n × d, as `mean()` does on an (n, d) array. "
    "Add up the features first, then average over the points."
)
def averages_the_features(X: Array, ks: Array) -> Array:
    fits = [fit_kmeans(X, k) for k in ks]
    return [((X - centers[labels]) ** 2).mean() for centers, labels in fits]


@exercise.mistake("These are mean distances. Square each distance before you average.")
def forgets_the_square(X: Array, ks: Array) -> Array:
    fits = [fit_kmeans(X, k) for k in ks]
    return [np.linalg.norm(X - centers[labels], axis=1).mean() for centers, labels in fits]


@exercise.mistake("You divided by the number of clusters. Divide by the number of points.")
def divides_by_k(X: Array, ks: Array) -> Array:
    fits = [fit_kmeans(X, k) for k in ks]
    return [((X - centers[labels]) ** 2).sum() / len(centers) for centers, labels in fits]


@exercise.mistake(
    "Your curve is that of k = 1, 2, 3 and so on, in that order. Each entry should belong to the "
    "k that stands at the same place in `ks`."
)
def counts_from_one(X: Array, ks: Array) -> Array:
    fits = [fit_kmeans(X, position + 1) for position in range(len(ks))]
    return [((X - centers[labels]) ** 2).sum() / len(X) for centers, labels in fits]


@exercise.mistake("You tried every k up to the largest. Try only the values that are in `ks`.")
def tries_every_k(X: Array, ks: Array) -> Array:
    fits = [fit_kmeans(X, k) for k in range(1, max(ks) + 1)]
    return [((X - centers[labels]) ** 2).sum() / len(X) for centers, labels in fits]


@exercise.mistake("The right values are in the wrong order. Follow the order of `ks`.")
def sorts_the_ks(X: Array, ks: Array) -> Array:
    fits = [fit_kmeans(X, k) for k in sorted(ks)]
    return [((X - centers[labels]) ** 2).sum() / len(X) for centers, labels in fits]


@exercise.mistake(
    "The distortions lost their decimals, as they do in an array of integers, such as one made "
    "like `ks`. Keep them as floats."
)
def truncates(X: Array, ks: Array) -> Array:
    curve = np.zeros_like(ks)
    for position, k in enumerate(ks):
        centers, labels = fit_kmeans(X, k)
        curve[position] = ((X - centers[labels]) ** 2).sum() / len(X)
    return curve


@exercise.mistake(
    "Each value includes the ones before it. Start the total again from 0 for each k."
)
def never_resets_the_total(X: Array, ks: Array) -> Array:
    fits = [fit_kmeans(X, k) for k in ks]
    return np.cumsum([((X - centers[labels]) ** 2).sum() / len(X) for centers, labels in fits])


@exercise.mistake("The values are right, but they are in a dictionary. Return a list or an array.")
def returns_a_dictionary(X: Array, ks: Array) -> Array:
    fits = {k: fit_kmeans(X, k) for k in ks}
    return {k: ((X - fit[0][fit[1]]) ** 2).sum() / len(X) for k, fit in fits.items()}


@exercise.mistake("Your result covers only the first k. Go through all of `ks` before you return.")
def stops_after_one_k(X: Array, ks: Array) -> Array:
    centers, labels = fit_kmeans(X, ks[0])
    return [((X - centers[labels]) ** 2).sum() / len(X)]
