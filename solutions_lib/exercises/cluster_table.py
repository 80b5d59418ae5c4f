import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.profiles import same_clusters_and_profile
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.exercises.profile_clusters import as_table, profile_clusters
from solutions_lib.exercises.standardize import standardize
from solutions_lib.inputs import Array, far, labels_using_all, points, sample


def cluster_table(table: Array, k: int) -> tuple[Array, pd.DataFrame]:
    from sklearn.cluster import k_means

    labels = k_means(standardize(table), k, n_init=10, random_state=0)[1].astype(int)
    return labels, profile_clusters(table, labels)


def case(name: str, table: pd.DataFrame, k: int, weight: float = 1, secret: bool = True) -> Case:
    return Case(name, {"table": table, "k": k}, weight, secret)


def shapeless(name: str, seed: int, weight: float = 1) -> Case:
    """A table with so many local minima that each `random_state` ends in its own.

    `seed` is one for which the tenth start beats the nine before it, and loses to an eleventh.
    """
    return case(name, as_table(sample(seed, 32, 5)), 7, weight)


def grouped(seed: int, n: int, d: int, k: int) -> Array:
    return 12 * points(seed, k, d)[labels_using_all(seed, n, k)] + points(seed + 1, n, d)


RANGE_MISLEADS = np.array(
    [[3, 7, 0], [8, 7, 3], [9, 9, 6], [4, 5, 0], [3, 2, 3], [3, 7, 9], [8, 8, 7]]
)
# The middle value joins the largest. Without the repeats, or in float32, it joins the smallest.
REPEATS_DECIDE = np.array([-1.53, 0.03, 1.85, 0.03, -1.53])
# Each column counts: one is twice another, and one holds only 0 and 1.
ALL_COUNT = np.transpose(
    [[0, 6, 4, 6, 2, 1], [0, 12, 8, 12, 4, 2], [1, 0, 0, 1, 1, 1], [4, 2, 2, 2, 1, 7]]
)
# Here a single start misses with the popular seeds 0 and 42.
SMALL_TRAP = [[6, 9, 10, 5, 6, 7, 11, 10, 11, 6], [20, 16, 17, 23, 23, 16, 26, 24, 19, 21]]

exercise = Exercise(
    cluster_table,
    hints=[
        "There are three steps, and you have written two of them: scale, cluster, describe.",
        "`standardize` takes an array, which `table.to_numpy()` gives you. "
        "`KMeans(...).fit_predict(...)` returns the labels.",
        "Fit `KMeans(n_clusters=k, n_init=10, random_state=0)` on the standardised array. "
        "Then give `profile_clusters` the original table, so that its means have units.",
    ],
    examples=[
        case(
            "columns in different units",
            pd.DataFrame(
                {
                    "length": [1.0, 5.2, 1.3, 4.9, 0.8, 5.5],
                    "width": [0.4, 2.0, 0.5, 2.3, 0.3, 2.1],
                    "price": [100.0, 150, 900, 800, 300, 950],
                }
            ),
            2,
        ),
        case(
            "a constant column, a tiny one, one of integers, and an index with repeats",
            as_table(
                np.insert(RANGE_MISLEADS * [1, 1, 1.2345678e-14], 3, 5, axis=1),
                [4, 0, 4, 1, 9, 2, 1],
            ).astype({"width": int}),
            2,
        ),
        *twinned(
            case("a table on which one start is not enough", as_table(np.transpose(SMALL_TRAP)), 3),
            case("integers, with a column that is twice another", as_table(ALL_COUNT), 2),
            shapeless("a table whose clusters depend on `random_state` and `n_init`", 88),
            case("repeated rows, far from the origin", as_table(far(*REPEATS_DECIDE)), 2),
        ),
    ],
    cases=[
        case("nine rows in three groups", as_table(grouped(1, 9, 2, 3).round(1)), 3, secret=False),
        case(
            "columns in very different units",
            as_table(np.column_stack([grouped(4, 30, 3, 2) / 1e14, points(3, 30, 1, 500)])),
            2,
            weight=3,
        ),
        case(
            "columns scaled by their standard deviation, with an index of words",
            as_table(RANGE_MISLEADS[::-1] * [5, 20, 0.3] + 100, list("abacbad")).astype(
                {"width": int}
            ),
            2,
            weight=2,
        ),
        case("a constant column, and one cluster", as_table(points(5, 6, 2) * [1, 0]), 1),
        shapeless("the clusters are those of `n_init=10` and `random_state=0`", 109, weight=2),
        case(
            "repeated rows, far from the origin",
            as_table(far(*3 - REPEATS_DECIDE)),
            2,
            weight=0.5,
        ),
        case("a table of integers", as_table(ALL_COUNT[::-1] * [4, 1, 1, 2]), 2, weight=0.25),
    ],
    judge=same_clusters_and_profile,
    may_call=["sklearn"],
)


@exercise.right
def with_the_earlier_answers(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    labels = KMeans(k, n_init=10, random_state=0).fit_predict(standardize(table.to_numpy()))
    return labels, profile_clusters(table, labels)


@exercise.right
def with_a_pipeline(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), KMeans(k, n_init=10, random_state=0))
    labels = model.fit_predict(table)
    return pd.Series(labels, table.index), profile_clusters(table, labels)


@exercise.right
def with_its_own_restarts(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    scaled = standardize(table.to_numpy(float))
    state = np.random.RandomState(0)
    runs = [KMeans(k, n_init=1, random_state=state).fit(scaled) for _ in range(10)]
    labels = min(runs, key=lambda run: run.inertia_).labels_
    return [labels.tolist(), profile_clusters(table, labels)]


@exercise.right
def with_pandas(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    scaled = ((table - table.mean()) / table.std()).fillna(0)
    labels = KMeans(k, n_init=10, random_state=0).fit(scaled).predict(scaled)
    groups = table.groupby(labels)
    return labels.astype(float), groups.size().to_frame("n_rows").join(groups.mean())


@exercise.mistake(
    "These are not the clusters of the standardised table. Unless the columns are scaled, the "
    "one with the largest numbers decides: does `KMeans` get the standardised values?"
)
def does_not_scale(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    labels = KMeans(k, n_init=10, random_state=0).fit_predict(table)
    return labels, profile_clusters(table, labels)


@exercise.mistake(
    "The profile is in standardised units, which nobody can read. "
    "Cluster the standardised values, but describe the original table."
)
def profiles_the_scaled_table(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    scaled = np.asarray(standardize(table.to_numpy()))
    labels = KMeans(k, n_init=10, random_state=0).fit_predict(scaled)
    return labels, profile_clusters(pd.DataFrame(scaled, columns=table.columns), labels)


@exercise.mistake(
    "This run ended in a local minimum. `KMeans` makes a single start unless `n_init` asks for "
    "more.",
    code=r"(?s)\A(?!.*n_init\W+(?!1\b|auto)\w)",
)
def starts_once(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    labels = KMeans(k, random_state=0).fit_predict(standardize(table.to_numpy()))
    return labels, profile_clusters(table, labels)


@exercise.mistake(
    "Where a table has many local minima, your run ends in another one. Give `KMeans` exactly "
    "`n_init=10` and `random_state=0`: other values, or no seed, make other starts.",
    code=r"(?s)\A(?!(?=.*n_init\W+10\b).*random_state\W+0\b)",
)
def has_another_seed(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    labels = KMeans(k, n_init=10, random_state=42).fit_predict(standardize(table.to_numpy()))
    return labels, profile_clusters(table, labels)


@exercise.mistake(
    "The clusters are close to those of the standardised table, but not always the same. Is every "
    "column used, and scaled by its standard deviation and not, say, by its range?",
    code=r"max|ptp|MinMax|Robust",
)
def scales_by_the_range(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import minmax_scale

    labels = KMeans(k, n_init=10, random_state=0).fit_predict(minmax_scale(table))
    return labels, profile_clusters(table, labels)


@exercise.mistake(
    "The second part holds the model's centres, in standardised units and with no column "
    "names. Return the profile of the original table."
)
def returns_the_centers(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    model = KMeans(k, n_init=10, random_state=0).fit(standardize(table.to_numpy()))
    return model.labels_, model.cluster_centers_


@exercise.mistake(
    "A constant column was divided by its standard deviation of 0, and `KMeans` refuses the NaN. "
    "Your `standardize` deals with such columns: call it.",
    code=r"(std|var)\(",
)
def divides_a_constant_column(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    labels = KMeans(k, n_init=10, random_state=0).fit_predict((table - table.mean()) / table.std())
    return labels, profile_clusters(table, labels)


@exercise.mistake(
    "scikit-learn's `Normalizer` and `normalize` scale each row to length 1, which is not "
    "standardising. It is the columns that need a common scale.",
    code=r"(?s)\A(?!.*(axis=0|\.T\b)).*(\bNormalizer\(|preprocessing[^\n]*\bnormalize\b)",
)
def normalizes_the_rows(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize

    labels = KMeans(k, n_init=10, random_state=0).fit_predict(normalize(table))
    return labels, profile_clusters(table, labels)
