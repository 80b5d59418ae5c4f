import numpy as np
import pandas as pd

from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.update_centers import update_centers
from solutions_lib.inputs import Array
from solutions_lib.scenes import HIDDEN_FARTHER, HIDDEN_TABLES, VISIBLE_FARTHER, VISIBLE_TABLES
from solutions_lib.sentences import ADDED_COLUMN, IN_FLOAT32


def centroids_update(data: Array, centroids: Array, group_labels: Array) -> Array:
    return update_centers(data, group_labels, centroids)


exercise = Exercise(
    centroids_update,
    hints=[
        "Work on one group at a time. `data.to_numpy()` gives a plain array, "
        "which frees you from the index.",
        "Start from a copy of `centroids` that holds floats. "
        "A group with no observations then needs no work at all.",
        "For each j, the mask `group_labels == j` picks the group's rows. "
        "If it picks any, their mean along `axis=0` replaces row j of the copy.",
    ],
    examples=[scene.case(scene.as_quantisation) for scene in [*VISIBLE_TABLES, VISIBLE_FARTHER]],
    cases=[
        scene.case(scene.as_quantisation, 3 if scene.has_empty_cluster else 1)
        for scene in [*HIDDEN_TABLES, HIDDEN_FARTHER]
    ],
    has_corners=True,
)


@exercise.right
def with_masks(data: Array, centroids: Array, group_labels: Array) -> Array:
    X = data.to_numpy()
    groups = [X[group_labels == j] for j in range(len(centroids))]
    return np.array([g.mean(axis=0) if len(g) else centroids[j] for j, g in enumerate(groups)])


@exercise.right
def with_groupby(data: Array, centroids: Array, group_labels: Array) -> Array:
    means = data.groupby(group_labels).mean()
    new_centroids = np.array(centroids, dtype=float)
    new_centroids[means.index] = means.to_numpy()
    return new_centroids


@exercise.right
def with_running_sums(data: Array, centroids: Array, group_labels: Array) -> Array:
    sums, counts = np.zeros(centroids.shape), np.zeros((len(centroids), 1))
    for row, label in zip(data.values, group_labels, strict=True):
        sums[label] += row
        counts[label] += 1
    return np.where(counts > 0, sums / np.maximum(counts, 1), centroids)


@exercise.right
def with_responsibilities(data: Array, centroids: Array, group_labels: Array) -> Array:
    R = np.eye(len(centroids))[group_labels]
    used = R.any(axis=0)
    new_centroids = centroids * 1.0
    new_centroids[used] = R[:, used].T @ np.asarray(data) / R[:, used].sum(axis=0)[:, None]
    return new_centroids


@exercise.mistake(
    "An empty group's centroid is still NaN after your `fillna`. Given a table, it fills only "
    "where the row and column names match. Do your two tables have the same names?",
    code=r"(?s)\A(?=.*DataFrame\().*\.fillna\((?!\d)",
)
def fills_from_other_columns(data: Array, centroids: Array, group_labels: Array) -> Array:
    means = data.groupby(group_labels).mean().reindex(range(len(centroids)))
    return means.fillna(pd.DataFrame(centroids)).to_numpy()


@exercise.mistake(
    "An empty group's centroid became NaN, as the mean of no rows does, and no observation would "
    "ever join it again. An empty group keeps its centroid."
)
def empty_becomes_nan(data: Array, centroids: Array, group_labels: Array) -> Array:
    return np.array([data[group_labels == j].mean() for j in range(len(centroids))])


@exercise.mistake("An empty group's centroid jumped to zero. It should stay where it was.")
def empty_becomes_zero(data: Array, centroids: Array, group_labels: Array) -> Array:
    new_centroids = np.zeros(centroids.shape)
    for j in set(group_labels):
        new_centroids[j] = data.to_numpy()[group_labels == j].mean(axis=0)
    return new_centroids


@exercise.mistake(
    "Empty groups have vanished from your codebook, as they do with `groupby` or `np.unique`. "
    "Return a row for every centroid."
)
def empty_is_dropped(data: Array, centroids: Array, group_labels: Array) -> Array:
    return data.groupby(group_labels).mean().to_numpy()


@exercise.mistake(
    "The means lost their decimals. A copy of `centroids` holds integers when `centroids` does: "
    "make yours an array of floats."
)
def truncates(data: Array, centroids: Array, group_labels: Array) -> Array:
    new_centroids = centroids.copy()
    for j in np.unique(group_labels):
        new_centroids[j] = data.values[group_labels == j].mean(axis=0)
    return new_centroids


@exercise.mistake(
    "You wrote the means into `centroids` itself, so the caller's old codebook is lost. Work on a "
    "copy that holds floats. A second name or a slice is not a copy."
)
def overwrites_centroids(data: Array, centroids: Array, group_labels: Array) -> Array:
    for j in np.unique(group_labels):
        centroids[j] = data[group_labels == j].mean()
    return centroids


@exercise.mistake(
    "The centroids are right, but your function changed `data`. If you added a column of labels, "
    "it would count as a feature from then on: `groupby` also accepts the array itself.",
    code=ADDED_COLUMN,
)
def adds_a_column(data: Array, centroids: Array, group_labels: Array) -> Array:
    data["group"] = group_labels
    means = data.groupby("group").mean().reindex(range(len(centroids))).to_numpy()
    return np.where(np.isnan(means), centroids, means)


@exercise.mistake(
    "Each centroid has the same number for every feature. On a NumPy array, `mean()` averages "
    "everything: which axis runs over the observations?"
)
def averages_everything(data: Array, centroids: Array, group_labels: Array) -> Array:
    new_centroids = centroids.astype(float)
    for j in set(group_labels):
        new_centroids[j] = data.values[group_labels == j].mean()
    return new_centroids


@exercise.mistake(
    "Labels were matched to rows through the table's index. `group_labels[i]` belongs to the "
    "i-th row, whatever its index says: work with positions or plain arrays."
)
def aligns_on_the_index(data: Array, centroids: Array, group_labels: Array) -> Array:
    new_centroids = centroids.astype(float)
    for j, group in data.groupby(pd.Series(group_labels)):
        new_centroids[int(j)] = group.mean()
    return new_centroids


@exercise.mistake(IN_FLOAT32)
def in_float32(data: Array, centroids: Array, group_labels: Array) -> Array:
    new_centroids = centroids.astype(np.float32)
    for j in np.unique(group_labels):
        new_centroids[j] = data.to_numpy()[group_labels == j].mean(axis=0)
    return new_centroids


@exercise.mistake(
    "Each old centroid is averaged in, as if it were one more observation of its group. The new "
    "centroid is the mean of the group's observations alone."
)
def averages_in_the_old_centroid(data: Array, centroids: Array, group_labels: Array) -> Array:
    return np.array(
        [
            np.vstack([old, data.to_numpy()[group_labels == j]]).mean(axis=0)
            for j, old in enumerate(centroids)
        ]
    )


@exercise.mistake(
    "Each group's sum has its old centroid added in. What do your sums start from? The old "
    "centroid matters only when the group is empty."
)
def sums_onto_the_old_centroid(data: Array, centroids: Array, group_labels: Array) -> Array:
    sums = centroids.astype(float)
    np.add.at(sums, group_labels, data.to_numpy())
    return sums / np.bincount(group_labels, minlength=len(centroids)).clip(min=1)[:, None]


@exercise.mistake(
    "Later observations weigh more than earlier ones in your means, as with `(mean + x) / 2` for "
    "each new one. Every observation of a group should count equally."
)
def halves_the_way(data: Array, centroids: Array, group_labels: Array) -> Array:
    new_centroids = centroids.astype(float)
    for i, (x, j) in enumerate(zip(data.to_numpy(), group_labels, strict=True)):
        new_centroids[j] = (new_centroids[j] + x) / 2 if j in group_labels[:i] else x
    return new_centroids


@exercise.mistake(
    "An empty group's centroid jumped to the mean of all the observations. It should stay where it "
    "was."
)
def empty_becomes_the_overall_mean(data: Array, centroids: Array, group_labels: Array) -> Array:
    new_centroids = np.tile(data.to_numpy().mean(axis=0), (len(centroids), 1))
    for j in np.unique(group_labels):
        new_centroids[j] = data.to_numpy()[group_labels == j].mean(axis=0)
    return new_centroids


@exercise.mistake(
    "When one group is empty, none of your centroids moves. Only the empty group keeps its "
    "centroid: the others still move to their means."
)
def empty_stops_them_all(data: Array, centroids: Array, group_labels: Array) -> Array:
    if len(set(group_labels)) < len(centroids):
        return centroids.astype(float)
    return np.array(
        [data.to_numpy()[group_labels == j].mean(axis=0) for j in range(len(centroids))]
    )
