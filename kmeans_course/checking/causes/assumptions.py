"""A hidden assumption: the examples that fail pass once their input is made tamer."""

from collections.abc import Iterable, Sequence

from kmeans_course.checking.causes import variants
from kmeans_course.checking.causes.crashes import crash
from kmeans_course.checking.causes.trial import Cause, Trial, sentence
from kmeans_course.checking.causes.variants import Change

# By name: the change, the cause, and how to say the change. The smallest changes come first.
TAMINGS: dict[str, tuple[Change, str, str]] = {
    "index": (
        variants.default_index,
        sentence(
            "Your function depends on the table's index. The index need not count the rows in "
            "order: find rows by position, with `.iloc` or `.to_numpy()`."
        ),
        "the index is 0, 1, 2 and so on",
    ),
    "uint8": (
        variants.floats_for_uint8,
        sentence(
            "Your function goes wrong on uint8 values. That type holds only 0 to 255, so "
            "10 - 20 gives 246. Convert to floats before any arithmetic."
        ),
        "the same values are given as floats",
    ),
    "floats": (
        variants.floats_for_integers,
        sentence(
            "Your function works on floats, but not on integers. Do you make an array from an "
            "integer one? It then holds integers too, and cannot store decimals."
        ),
        "the same values are given as floats",
    ),
    "scale": (
        variants.unit_scale,
        sentence(
            "Your function depends on the unit of the data. Is something rounded, or compared "
            "with a fixed number, or with a value in another unit?"
        ),
        "the data is multiplied by a constant, to bring it to an ordinary size",
    ),
    "origin": (
        variants.near_the_origin,
        sentence(
            "Your function fails when the data lies far from the origin, where the differences "
            "between points are small beside their coordinates."
        ),
        "all the data is moved to the origin",
    ),
    "sorted": (
        variants.sorted_labels,
        sentence(
            "Your function is right only when the labels are sorted. They can come in any order."
        ),
        "the rows are sorted by label",
    ),
    "one empty": (
        variants.one_empty_cluster,
        sentence("Your function fails on examples in which several clusters have no points."),
        "all the empty clusters but the first are left out",
    ),
    "unused": (
        variants.no_unused_color,
        sentence("Your function is right only when the picture uses every colour of the palette."),
        "the colours that are not used are left out",
    ),
    "empty": (
        variants.no_empty_cluster,
        sentence(
            "Your function fails on examples in which a cluster has no points, so that its number "
            "is not in use."
        ),
        "the empty clusters are left out, and the others are numbered 0, 1, 2 and so on",
    ),
    "order": (
        variants.sorted_centers,
        sentence("Your function is right only when the centres are already in sorted order."),
        "the clusters are renumbered in the order of their centres' first feature",
    ),
    "constant": (
        variants.no_constant_column,
        sentence("Your function fails on a column whose values are all equal."),
        "such columns are left out",
    ),
    "hard": (
        variants.hard_responsibilities,
        sentence("Your function is right when `R` holds only 0 and 1, but not for fractions."),
        "each point is given wholly to one cluster",
    ),
    "diagonal": (
        variants.no_tilt,
        sentence("Your function is right only when the covariance matrices are diagonal."),
        "the entries off their diagonals are 0",
    ),
    "beta": (
        variants.small_beta,
        sentence(
            "Your function fails when `beta` times a squared distance is large. The exponents "
            "are then too far from 0 for `np.exp`, unless each row's largest is subtracted."
        ),
        "`beta` is small",
    ),
    "wide": (
        variants.wide_components,
        sentence(
            "Your function fails when a point is very far from a component. The exponents are "
            "then too far from 0 for `np.exp`, unless each row's largest is subtracted."
        ),
        "the covariances are made large",
    ),
    "full blocks": (
        variants.full_blocks,
        sentence("Your function is right when every block is full, but not if the last is short."),
        "points are added to fill the last block",
    ),
    "block": (
        variants.one_block,
        sentence("Your function is right for one block, but not when `X` is cut into several."),
        "`block_size` equals the number of points",
    ),
    "pass": (
        variants.one_pass,
        sentence(
            "Your first pass is right, but a later one is not. Each pass goes on from the "
            "centres and the counts that the pass before it left."
        ),
        "`n_passes` is 1",
    ),
    "reg_covar": (
        variants.no_reg_covar,
        sentence("Your function is right when `reg_covar` is 0. Check every line that uses it."),
        "`reg_covar` is 0",
    ),
    "max_iter": (
        variants.no_limit,
        sentence(
            "Your function is right when the run ends by itself, but not when `max_iter` ends it."
        ),
        "`max_iter` is large",
    ),
    "ks": (
        variants.ks_from_one,
        sentence(
            "Your function is right when `ks` counts 1, 2, 3. "
            "It can hold any values of k, in any order."
        ),
        "`ks` is 1, 2, 3 and so on",
    ),
    "square": (
        variants.square_image,
        sentence(
            "Your function is right for a square picture, but not if height and width differ."
        ),
        "the picture is made square",
    ),
    "positive": (
        variants.positive_values,
        sentence("Your function fails on examples that hold a negative value."),
        "the data is moved so that every value is positive",
    ),
    "repeats": (
        variants.no_repeated_point,
        sentence("Your function fails when two points are equal."),
        "the repeated points are left out",
    ),
    "one point": (
        variants.two_points,
        sentence("Your function fails when there is only one point."),
        "that point is given twice",
    ),
    "alone": (
        variants.no_lone_point,
        sentence("Your function fails when a cluster has exactly one point."),
        "each such point is given twice",
    ),
    "two features": (
        variants.two_features,
        sentence(
            "Your function is right for two features, but the data can have any number of them."
        ),
        "the data has exactly two columns",
    ),
    "nearest": (
        variants.nearest_labels,
        sentence(
            "Your function is right when each point is labelled with its nearest centre. The "
            "labels and the centres that you are given need not fit each other like that."
        ),
        "each point gets the label of its nearest centre",
    ),
    "means": (
        variants.centers_at_the_means,
        sentence(
            "Your function is right only when each centre is the mean of its cluster. The centres "
            "that you are given can be anywhere."
        ),
        "the centres are moved to those means",
    ),
    "sizes": (
        variants.equal_sizes,
        sentence(
            "Your function is right only when all the clusters have the same number of points."
        ),
        "points are repeated until the clusters are equally large",
    ),
    "one feature": (
        variants.one_feature,
        sentence(
            "Your function is right for one feature, but not for several. Check the step that "
            "works across the columns."
        ),
        "only the first column is kept",
    ),
}
# The reverse changes, for the tamings whose examples are special in other ways too.
CONTROLS: dict[str, Change] = {"with repeats": variants.first_point_twice}
# These leave every point in its place among the others, so they do not help by accident.
_EXACT = ("index", "uint8", "floats", "scale", "origin", "sorted")
# This renumbers the clusters too.
SAME_DATA = (*_EXACT, "empty")
MOST_TRIED = 7
# These make the task so much simpler that many a mistake does no harm.
BLUNT = ("reg_covar", "order", "square", "sizes", "one feature")


def hidden_assumption(trial: Trial) -> Cause | None:
    """Find one change of input after which every failed example passes."""
    return _tamed_by_one(trial, trial.failed, _fine_changes(trial))


def sure_assumption(trial: Trial) -> Cause | None:
    """Do the same, where the answer copes with no example that needs that change."""
    coped = {name for number, name in trial.visible.variants if number not in trial.failed}
    names = (name for name in _fine_changes(trial) if name in _EXACT or name not in coped)
    return _tamed_by_one(trial, trial.failed, names)


def _fine_changes(trial: Trial) -> list[str]:
    # A tilt that matters would spoil more than one example.
    unfit = (*BLUNT, "diagonal") if len(trial.failed) == 1 else BLUNT
    return [name for name in TAMINGS if name not in unfit]


def simpler_task(trial: Trial) -> Cause | None:
    """Find one among the blunt changes."""
    return _tamed_by_one(trial, trial.failed, BLUNT) if len(trial.failed) > 1 else None


def first_assumption(trial: Trial) -> Cause | None:
    """Find one for the first failed example alone, where others pass as they are."""
    if len(trial.failed) == len(trial.visible.examples):
        return None
    return _tamed_by_one(trial, trial.failed[:1], SAME_DATA)


def _tamed_by_one(trial: Trial, numbers: Sequence[int], names: Iterable[str]) -> Cause | None:
    for name in names:
        change, cause, words = TAMINGS[name]
        untamed = {number for number, other in trial.visible.variants if other == name}
        # If the answer copes with most such data as it is, the change has helped by accident.
        is_refuted = name not in _EXACT and len(untamed - set(trial.failed)) > len(numbers)
        # A large example has no stored result. One that is tame already speaks against the cause.
        large = (trial.visible.examples[number].case for number in set(numbers) - untamed)
        tried = [number for number in numbers if number in untamed]
        is_enough = numbers[0] in untamed and len(tried) >= len(numbers) / 2
        if is_enough and not is_refuted and all(variants.changed(case, change) for case in large):
            tamed = (
                trial.variant(number, name, change)
                for number in tried[:: -(-len(tried) // MOST_TRIED)]
            )
            if all(one and trial.passes(one) for one in tamed) and not _copes(trial, name):
                error = crash(trial)
                evidence = (
                    f"The example below passes when {words}.\n{error.evidence if error else ''}"
                )
                return Cause(cause, evidence.strip())
    return None


def _copes(trial: Trial, name: str) -> bool:
    """Whether the answer is right on an ordinary example that is made wild in just that way."""
    control = f"with {name}"
    wild = (0, control) in trial.visible.variants and trial.variant(0, control, CONTROLS[control])
    return bool(wild and trial.passes(wild))
