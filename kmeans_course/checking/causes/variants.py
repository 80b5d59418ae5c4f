"""Changes to an example's arguments. `release` stores the right result after each of them."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case
from kmeans_course.checking.values import identical, is_pandas

Args = dict[str, Any]
# Returns the arguments that it changes.
Change = Callable[[Args], Args]

# An argument's name says what it holds, in every exercise.
POINTS = ("X", "x", "data", "table", "image", "original", "restored")
CENTERS = ("centers", "centroids", "starts")
LABELS = ("labels", "group_labels", "true_labels", "labels_a", "labels_b", "other")
MEASUREMENTS = (*POINTS, *CENTERS, "normal")
# Data is far from the origin when it lies this many times its own range away.
FAR = 50
SHIFT = 10


def changed(case: Case, change: Change) -> Case | None:
    """Return `case` after `change`, or None if the change has nothing to do there."""
    try:
        new = change(case.args)
    except (LookupError, ValueError):
        return None
    if all(identical(case.args[name], value) for name, value in new.items()):
        return None
    return replace(case, args=case.args | new)


def named(args: Args, names: Iterable[str]) -> list[str]:
    return [name for name in args if name in names]


def _each(args: Args, names: Iterable[str], change: Callable[[np.ndarray], Any]) -> Args:
    """Apply `change` to the values of some arguments, and keep each in its container."""

    def apply(value: Any) -> Any:
        if isinstance(value, list):
            return [apply(item) for item in value]
        new = change(np.asarray(value))
        if not is_pandas(value):
            return new
        columns = [*value.columns, "another"][: new.shape[1]]
        return type(value)(new, value.index, columns)

    return {name: apply(args[name]) for name in named(args, names)}


def _values(args: Args) -> np.ndarray:
    return np.concatenate([np.ravel(args[n]).astype(float) for n in named(args, MEASUREMENTS)])


def _rows(args: Args, rows: Any) -> Args:
    """Take these rows of every argument that has one for each point."""
    return {
        name: args[name].iloc[rows] if is_pandas(args[name]) else args[name][rows]
        for name in named(args, ("X", "data", "table", "R", *LABELS))
    }


def _points(args: Args) -> np.ndarray:
    return np.asarray(args[named(args, ("X", "data", "table"))[0]], float)


def _labels(args: Args) -> np.ndarray:
    return args[named(args, LABELS)[0]]


def _centers(args: Args) -> str:
    return named(args, ("centers", "centroids"))[0]


def _as_floats(kind: str, args: Args) -> Args:
    # A table of floats and integers reads as floats, and would be changed whatever `kind` is.
    names = [n for n in named(args, MEASUREMENTS) if kind == "i" or not is_pandas(args[n])]
    return _each(args, names, lambda a: a.astype(float) if a.dtype.kind == kind else a)


floats_for_uint8 = functools.partial(_as_floats, "u")
floats_for_integers = functools.partial(_as_floats, "i")


def default_index(args: Args) -> Args:
    return {name: value.reset_index(drop=True) for name, value in args.items() if is_pandas(value)}


def unit_scale(args: Args) -> Args:
    if "distortions" in args:
        size = np.abs(args["distortions"]).max() / 10
        scaled = {name: args[name] / size for name in ("distortions", "price")}
        return {} if 1e-4 < size < 1e4 else scaled
    values = _values(args)
    size = (np.ptp(values) or np.abs(values).max() or 10) / 10
    if 1e-4 < size < 1e4:
        return {}
    beta = {"beta": args["beta"] * size**2} if "beta" in args else {}
    squares = {name: args[name] / size**2 for name in named(args, ("covariances", "reg_covar"))}
    return _each(args, MEASUREMENTS, lambda a: a / size) | beta | squares


def near_the_origin(args: Args) -> Args:
    values = _values(args)
    if not np.abs(values).min() > FAR * np.ptp(values) > 0:
        return {}
    return _each(args, MEASUREMENTS, lambda a: a - values.min().astype(a.dtype))


def positive_values(args: Args) -> Args:
    lowest = _values(args).min()
    if lowest >= 0:
        return {}
    return _each(args, MEASUREMENTS, lambda a: a - 2 * lowest)


def sorted_labels(args: Args) -> Args:
    return _rows(args, np.argsort(_labels(args), kind="stable"))


def no_empty_cluster(args: Args) -> Args:
    """Leave out the centres that have no points, and number the others from 0."""
    if "R" in args:
        used = args["R"].any(axis=0)
        return {"R": args["R"][:, used], "centers": args["centers"][used]}
    new = _each(args, LABELS, lambda labels: np.unique(labels, return_inverse=True)[1])
    used = np.unique(_labels(args))
    count = {"k": len(used)} if "k" in args else {}
    return new | count | _each(args, CENTERS, lambda centers: centers[used])


def one_empty_cluster(args: Args) -> Args:
    labels, name = _labels(args), _centers(args)
    kept = np.union1d(labels, np.setdiff1d(np.arange(len(args[name])), labels)[:1])
    return {name: args[name][kept], named(args, LABELS)[0]: kept.searchsorted(labels)}


def no_unused_color(args: Args) -> Args:
    used = np.unique(args["indices"])
    return {"palette": args["palette"][used], "indices": used.searchsorted(args["indices"])}


def no_lone_point(args: Args) -> Args:
    """Repeat each point that is alone in its cluster."""
    labels = _labels(args)
    alone = np.flatnonzero(np.bincount(labels)[labels] == 1)
    return _rows(args, np.r_[np.arange(len(labels)), alone])


def equal_sizes(args: Args) -> Args:
    labels = _labels(args)
    most = np.bincount(labels).max()
    rows = [np.resize(np.flatnonzero(labels == j), most) for j in np.unique(labels)]
    return _rows(args, np.sort(np.concatenate(rows)))


def no_repeated_point(args: Args) -> Args:
    return _rows(args, np.sort(np.unique(_points(args), axis=0, return_index=True)[1]))


def two_points(args: Args) -> Args:
    return _rows(args, [0, 0]) if len(_points(args)) == 1 else {}


def two_features(args: Args) -> Args:
    if named(args, ("image", "original")):
        return {}
    return _each(args, MEASUREMENTS, lambda a: a[..., [0, min(1, a.shape[-1] - 1)]])


def one_feature(args: Args) -> Args:
    return {} if named(args, ("image", "original")) else _each(args, MEASUREMENTS, _first_column)


def _first_column(values: np.ndarray) -> np.ndarray:
    return values[..., :1]


def centers_at_the_means(args: Args) -> Args:
    X, labels, name = _points(args), _labels(args), _centers(args)
    moved = args[name].astype(float)
    sums = np.zeros(moved.shape)
    np.add.at(sums, labels, X)
    moved[labels] = (sums / np.bincount(labels, minlength=len(sums)).clip(1)[:, None])[labels]
    return {name: moved}


def nearest_labels(args: Args) -> Args:
    from kmeans_course.given import assign_clusters

    labels = assign_clusters(_points(args), args[_centers(args)])
    return {named(args, LABELS)[0]: labels}


def sorted_centers(args: Args) -> Args:
    name = _centers(args)
    if len(set(_labels(args))) < len(args[name]):
        return {}
    order = args[name][:, 0].argsort()
    return {name: args[name][order], named(args, LABELS)[0]: order.argsort()[_labels(args)]}


def no_constant_column(args: Args) -> Args:
    varies = np.ptp(_points(args), axis=0) > 0
    return _each(args, POINTS, lambda a: a[:, varies]) if varies.any() and len(args) == 1 else {}


def hard_responsibilities(args: Args) -> Args:
    R = args["R"]
    return {"R": np.eye(R.shape[1], dtype=R.dtype)[R.argmax(axis=1)]}


def no_tilt(args: Args) -> Args:
    return {"covariances": args["covariances"] * np.eye(args["covariances"].shape[-1], dtype=int)}


def small_beta(args: Args) -> Args:
    reach = np.ptp(_values(args)) ** 2
    return {"beta": 1 / reach} if args["beta"] * reach > 100 else {}


def wide_components(args: Args) -> Args:
    excess = np.ptp(_values(args)) ** 2 / np.abs(args["covariances"]).max()
    return {"covariances": args["covariances"] * excess} if excess > 1000 else {}


def full_blocks(args: Args) -> Args:
    n, size = len(args["X"]), args["block_size"]
    return _rows(args, np.arange(n + -n % size) % n)


def one_block(args: Args) -> Args:
    return {"block_size": len(args["X"])} if "block_size" in args else {}


def one_pass(args: Args) -> Args:
    return {"n_passes": 1} if "n_passes" in args else {}


def no_reg_covar(args: Args) -> Args:
    return {"reg_covar": 0.0} if args["reg_covar"] else {}


def no_limit(args: Args) -> Args:
    return {"max_iter": 100} if args["max_iter"] < 10 else {}


def ks_from_one(args: Args) -> Args:
    return {"ks": list(range(1, len(args["ks"]) + 1))}


def square_image(args: Args) -> Args:
    def square(image: np.ndarray) -> np.ndarray:
        side = np.arange(max(image.shape[:2]))
        return image.take(side, 0, mode="wrap").take(side, 1, mode="wrap")

    return _each(args, ("image", "original", "restored", "indices"), square)


def reversed_rows(args: Args) -> Args:
    return _rows(args, slice(None, None, -1))


def reversed_columns(args: Args) -> Args:
    return {} if "covariances" in args else _each(args, MEASUREMENTS, lambda a: a[..., ::-1])


def swapped_numbers(args: Args) -> Args:
    """Exchange the numbers of the first two clusters."""
    name = named(args, LABELS)[0]
    order = np.r_[1, 0, 2:1000]
    return {name: order[args[name]]} | _each(args, CENTERS, lambda a: a[order[: len(a)]])


def first_point_twice(args: Args) -> Args:
    return _rows(args, np.r_[0, : len(_points(args))])


def every_point_twice(args: Args) -> Args:
    return _rows(args, np.tile(np.arange(len(_points(args))), 2))


def moved(args: Args) -> Args:
    return _each(args, MEASUREMENTS, lambda a: a.astype(float) + SHIFT)


def moved_centers(args: Args) -> Args:
    is_update = named(args, (*LABELS, "R")) and named(args, POINTS)
    return _each(args, CENTERS, lambda a: a.astype(float) + SHIFT) if is_update else {}


def doubled(args: Args) -> Args:
    return _each(args, MEASUREMENTS, lambda a: 2 * a.astype(float))


def other_values(seed: int, args: Args) -> Args:
    """Move the data about. Equal values stay equal and 0 stays 0, so an example keeps its point."""
    if "n_pixels" in args:
        return {"n_pixels": args["n_pixels"] + 7 * seed}
    if "distortions" in args:
        return {name: args[name] * (1 + seed) for name in ("distortions", "price")}
    if not named(args, MEASUREMENTS):
        return _rows(args, np.arange(len(_labels(args)) + seed) % len(_labels(args)))
    values = _values(args)
    width = np.ptp(values) or 1
    origin = values.min() if np.abs(values).min() > FAR * width else 0

    def nudged(array: np.ndarray) -> np.ndarray:
        # A zigzag through 0. Unlike a sine, it is the same to the last bit on every machine.
        phase = (2.3 + 1.37 * seed) * (array - origin) / width + 1.5
        new = array + width / 2 * (np.abs(phase % 2 - 1) - 0.5)
        if array.dtype.kind == "f":
            return new
        return (new.clip(0, 255) if array.dtype == np.uint8 else new).round().astype(array.dtype)

    return _each(args, MEASUREMENTS, nudged)
