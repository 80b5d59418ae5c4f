import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.profiles import same_clusters_and_profile, same_labels_each_time
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.profile_clusters import as_table, profile_clusters
from solutions_lib.exercises.standardize import standardize
from solutions_lib.inputs import Array, labels_using_all, points


def cluster_table(table: Array, k: int) -> tuple[Array, pd.DataFrame]:
    from sklearn.cluster import k_means

    labels = k_means(standardize(table), k, n_init=10, random_state=0)[1].astype(int)
    return labels, profile_clusters(table, labels)


def case(name: str, table: pd.DataFrame, k: int, weight: float = 1, secret: bool = True) -> Case:
    return Case(name, {"table": table, "k": k}, weight, secret)


def repeated(name: str, table: pd.DataFrame) -> Case:
    """With a cluster per row, three unseeded runs number 16 rows alike under once in a million."""
    return Case(name, {"table": table, "k": len(table)}, judge=same_labels_each_time, repeats=3)


def grouped(seed: int, n: int, d: int, k: int) -> Array:
    return 12 * points(seed, k, d)[labels_using_all(seed, n, k)] + points(seed + 1, n, d)


# The notebook asks for random_state=0, but any seed passes: on each table below, one k-means++
# start misses the best clustering less than one time in five, so ten starts all miss it less
# than once in nine million.
RANGE_MISLEADS = np.array(
    [[3, 7, 0], [8, 7, 3], [9, 9, 6], [4, 5, 0], [3, 2, 3], [3, 7, 9], [8, 8, 7]]
)
# On these two, a single start misses with the popular seeds 0 and 42.
SMALL_TRAP = [[6, 9, 10, 5, 6, 7, 11, 10, 11, 6], [20, 16, 17, 23, 23, 16, 26, 24, 19, 21]]
LARGE_TRAP = [
    [
        12,
        17,
        11,
        16,
        20,
        12,
        10,
        18,
        12,
        15,
        12,
        21,
        29,
        15,
        29,
        11,
        20,
        10,
        16,
        22,
        10,
        22,
        23,
        22,
    ],
    [15, 21, 16, 22, 18, 10, 14, 24, 16, 22, 16, 7, 5, 19, 6, 11, 24, 16, 19, 6, 14, 9, 3, 20],
    [36, 28, 9, 33, 9, 13, 16, 10, 35, 8, 35, 21, 20, 36, 23, 8, 6, 10, 5, 24, 13, 25, 20, 4],
]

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
            "a constant column, and an index with repeats",
            as_table(np.insert(RANGE_MISLEADS, 3, 5, axis=1), [4, 0, 4, 1, 9, 2, 1]),
            2,
        ),
        case("a table on which one start is not enough", as_table(np.transpose(SMALL_TRAP)), 3),
        repeated("the same call three times", as_table(np.indices((4, 4)).reshape(2, -1).T)),
    ],
    cases=[
        case("nine rows in three groups", as_table(grouped(1, 9, 2, 3).round(1)), 3, secret=False),
        case(
            "columns in very different units",
            as_table(np.column_stack([grouped(4, 30, 3, 2) / 1e3, points(3, 30, 1, 500)])),
            2,
            weight=3,
        ),
        case(
            "columns scaled by their standard deviation, with an index of words",
            as_table(RANGE_MISLEADS[::-1] * [0.5, 20, 3] + 100, list("abacbad")),
            2,
            weight=2,
        ),
        case("a constant column, and one cluster", as_table(points(5, 6, 2) * [1, 0]), 1),
        case("a table on which one start is not enough", as_table(np.transpose(LARGE_TRAP)), 4),
        repeated("the same call always gives the same labels", as_table(points(6, 16, 5))),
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

    model = make_pipeline(StandardScaler(), KMeans(k, n_init=10, random_state=42))
    labels = model.fit_predict(table)
    return pd.Series(labels, table.index), profile_clusters(table, labels)


@exercise.right
def with_its_own_restarts(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    scaled = standardize(table.to_numpy(float))
    runs = [KMeans(k, n_init=1, random_state=seed).fit(scaled) for seed in range(10)]
    labels = min(runs, key=lambda run: run.inertia_).labels_
    return [labels.tolist(), profile_clusters(table, labels)]


@exercise.right
def with_pandas(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    scaled = ((table - table.mean()) / table.std()).fillna(0)
    labels = KMeans(k, n_init=12, random_state=7).fit(scaled).predict(scaled)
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
    "This run ended in a local minimum. `KMeans` makes a single start unless `n_init` "
    "asks for more."
)
def starts_once(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    labels = KMeans(k, random_state=0).fit_predict(standardize(table.to_numpy()))
    return labels, profile_clusters(table, labels)


@exercise.mistake(
    "The clusters are right, but their numbers change from one call to the next. "
    "Give `KMeans` a `random_state`."
)
def has_no_seed(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    labels = KMeans(k, n_init=10).fit_predict(standardize(table.to_numpy()))
    return labels, profile_clusters(table, labels)


@exercise.mistake(
    "The clusters are close to those of the standardised table, but not always the same. Is "
    "every column used, and scaled by its standard deviation and not, say, by its range?"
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
    "Your `standardize` deals with such columns: call it."
)
def divides_a_constant_column(table: Array, k: int) -> Array:
    from sklearn.cluster import KMeans

    labels = KMeans(k, n_init=10, random_state=0).fit_predict((table - table.mean()) / table.std())
    return labels, profile_clusters(table, labels)
