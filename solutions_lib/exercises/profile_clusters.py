import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.profiles import same_profile
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import (
    FAR,
    TINY,
    Array,
    coincidences,
    far,
    labels_using_all,
    points,
    sample,
    whole_points,
)
from solutions_lib.sentences import ADDED_COLUMN, IN_FLOAT32


def profile_clusters(table: Array, labels: Array) -> pd.DataFrame:
    table, labels = pd.DataFrame(table), np.asarray(labels, int)
    present, sizes = np.unique(labels, return_counts=True)
    means = (labels == present[:, None]) @ table.to_numpy(float) / sizes[:, None]
    return pd.DataFrame(means, present, table.columns).assign(n_rows=sizes)


def as_table(values: Array, index: Array = None) -> pd.DataFrame:
    names = ["width", "age", "price", "mass (g)", "depth", *(f"day {n}" for n in range(6))]
    return pd.DataFrame(values, index, names[: np.shape(values)[1]])


def case(name: str, table: pd.DataFrame, labels: Array, **settings: Array) -> Case:
    return Case(name, {"table": table, "labels": np.array(labels)}, **settings)


def means_alone(case: Case, expected: pd.DataFrame, received: Array) -> None:
    names = case.args["table"].columns
    same_profile(case, expected[names], received[names])


exercise = Exercise(
    profile_clusters,
    hints=[
        "`table.groupby(labels)` splits the rows by label. Given a NumPy array, it matches rows "
        "by position, and you need not add a column to `table`.",
        "The groups have a `.mean()` and a `.size()`. Both come back indexed by label.",
        "Keep the means in a variable, give that table a new column `n_rows` that holds the "
        "sizes, and return it.",
    ],
    examples=[
        case(
            "five rows in two clusters",
            pd.DataFrame({"weight": [2.0, 9, 3, 8, 7], "height": [10.0, 50, 20, 45, 15]}),
            [1, 0, 1, 0, 1],
        ),
        case(
            "whole numbers, an index with repeats, and no cluster 1",
            pd.DataFrame({"age": [20, 61, 25, 40]}, index=[3, 3, 0, 1]),
            [0, 2, 0, 3],
        ),
        case(
            "one cluster, with a 0 and a repeated row",
            pd.DataFrame({"price": [4.0, 0, 4]}, index=["b", "c", "a"]),
            [0, 0, 0],
        ),
        case(
            "a column of tiny values, and one far from the origin",
            as_table(np.hstack([[[1e-24], [-4e-24], [9e-24]], far(0.03, 2.28, 0.53)])),
            [8, 1, 8],
        ),
        case("many clusters", as_table(sample(12, 12, 1)), labels_using_all(12, 12, 11)),
        case("many columns", as_table(sample(13, 2, 11)), [0, 0]),
        case(
            "two clusters with the same mean and size", as_table([[1], [2], [5], [4]]), [0, 1, 0, 1]
        ),
    ],
    cases=[
        case(
            "seven rows",
            as_table(points(1, 7, 2).round(1)),
            labels_using_all(1, 7, 3),
            secret=False,
        ),
        case(
            "the means alone",
            as_table(points(10, 9, 3)),
            labels_using_all(10, 9, 3),
            weight=3,
            judge=means_alone,
        ),
        case(
            "means that are whole numbers",
            as_table(6 * whole_points(11, 6, 2)),
            [1, 0, 1, 2, 0, 1],
            weight=3,
        ),
        case("more clusters and columns", as_table(points(2, 12, 11)), labels_using_all(2, 12, 6)),
        case(
            "one column of tiny values", as_table(points(3, 9, 1, TINY)), labels_using_all(3, 9, 2)
        ),
        case("one cluster", as_table(points(4, 6, 3)), [0] * 6),
        case("clusters that are just alike", as_table([[7, 2], [7, 2]]), [1, 0], weight=0.25),
        case("far from the origin", as_table(points(13, 5, 2, offset=FAR)), [1, 0, 1, 2, 0]),
        case(
            "integer columns, with zeros and repeated rows",
            as_table(coincidences()[0]),
            coincidences()[1],
        ),
        case("labels that skip values", as_table(points(6, 8, 2)), [8, 1, 1, 8, 2, 8, 1, 8]),
        case(
            "a shuffled index",
            as_table(points(7, 10, 2), np.random.default_rng(7).permutation(10)),
            labels_using_all(8, 10, 3),
        ),
        case(
            "an index of words, with repeats",
            as_table(points(9, 6, 4), list("abacba")),
            labels_using_all(9, 6, 2),
        ),
    ],
    judge=same_profile,
    has_corners=True,
)


@exercise.right
def with_groupby(table: Array, labels: Array) -> Array:
    groups = table.groupby(labels)
    return groups.mean().assign(n_rows=groups.size())


@exercise.right
def with_a_label_column(table: Array, labels: Array) -> Array:
    labelled = table.assign(cluster=labels)
    profile = labelled.groupby("cluster").mean()
    profile.insert(0, "n_rows", labelled["cluster"].value_counts())
    return profile


@exercise.right
def with_masks(table: Array, labels: Array) -> Array:
    rows = {}
    for j in sorted(set(labels)):
        members = table[labels == j]
        rows[j] = {**members.mean(), "n_rows": len(members)}
    return pd.DataFrame(rows).T


@exercise.right
def with_a_pivot_table(table: Array, labels: Array) -> Array:
    profile = table.assign(cluster=labels.astype(float)).pivot_table(index="cluster")
    profile["n_rows"] = np.unique(labels, return_counts=True)[1]
    return profile


@exercise.mistake("The means are right. Add the column `n_rows`, with the size of each cluster.")
def leaves_out_the_sizes(table: Array, labels: Array) -> Array:
    return table.groupby(labels).mean()


@exercise.mistake(
    "Your function changed the caller's `table`, as adding a column does. Work on a copy, or give "
    "`labels` straight to `groupby`.",
    code=rf"(?!\[.n_rows)({ADDED_COLUMN})",
)
def adds_a_column_in_place(table: Array, labels: Array) -> Array:
    table["cluster"] = labels
    return table.groupby("cluster").mean().assign(n_rows=table.groupby("cluster").size())


@exercise.mistake(
    "The labels were matched with the table's index, as a pandas Series always is. "
    "They go by position: keep them as a NumPy array."
)
def aligns_on_the_index(table: Array, labels: Array) -> Array:
    groups = table.assign(cluster=pd.Series(labels)).groupby("cluster")
    return groups.mean().assign(n_rows=groups.size())


@exercise.mistake(
    "The sizes are beside the wrong clusters. `value_counts` lists the largest first, "
    "not in the order of the labels.",
    code=r"value_counts",
)
def sorts_the_sizes(table: Array, labels: Array) -> Array:
    return table.groupby(labels).mean().assign(n_rows=pd.Series(labels).value_counts().to_numpy())


@exercise.mistake(
    "The rows were numbered afresh from 0. When a label is not used, those numbers are no "
    "longer the clusters': index the rows by label."
)
def renumbers_the_rows(table: Array, labels: Array) -> Array:
    groups = table.groupby(labels)
    return groups.mean().assign(n_rows=groups.size()).reset_index(drop=True)


@exercise.mistake("A label that no row has got a line of NaN. List only the labels that occur.")
def lists_empty_clusters(table: Array, labels: Array) -> Array:
    means = pd.DataFrame([table[labels == j].mean() for j in range(labels.max() + 1)])
    return means.assign(n_rows=np.bincount(labels))


@exercise.mistake(
    "There are more sizes than rows when a label is not used: `np.bincount` counts that label too. "
    "Count only the labels that occur.",
    code=r"bincount",
)
def counts_unused_labels(table: Array, labels: Array) -> Array:
    return table.groupby(labels).mean().assign(n_rows=np.bincount(labels))


@exercise.mistake("The labels are in a column of their own. They should be the index.")
def keeps_the_labels_as_a_column(table: Array, labels: Array) -> Array:
    groups = table.groupby(labels)
    return groups.mean().assign(n_rows=groups.size()).reset_index()


@exercise.mistake("The means are rounded. Leave that to whoever prints the profile.")
def rounds(table: Array, labels: Array) -> Array:
    groups = table.groupby(labels)
    return groups.mean().round(2).assign(n_rows=groups.size())


@exercise.mistake(
    "`n_rows` counts a cluster's values, rows times columns, as an array's `size` does. Count its "
    "rows."
)
def counts_values(table: Array, labels: Array) -> Array:
    groups = table.groupby(labels)
    return groups.mean().assign(n_rows=groups.size() * table.shape[1])


@exercise.mistake(IN_FLOAT32)
def in_float32(table: Array, labels: Array) -> Array:
    groups = table.astype(np.float32).groupby(labels)
    return groups.mean().assign(n_rows=groups.size())
