import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.standardize import standardize
from solutions_lib.inputs import FAR, Array, far, points
from solutions_lib.sentences import IN_FLOAT32

ELEVEN = list("abcdefghijk")


def scale_features(features: Array, skewed: list[str]) -> Array:
    values = features.to_numpy(float, copy=True)
    np.log1p(values, out=values, where=[name in skewed for name in features.columns])
    return standardize(values)


def case(
    name: str, columns: dict[str, Array], skewed: list[str], index: Array = None, **settings: Array
) -> Case:
    return Case(name, {"features": pd.DataFrame(columns, index), "skewed": skewed}, **settings)


def amounts(seed: int, n: int) -> Array:
    return np.exp(points(seed, n, 1, scale=1.5, offset=2)[:, 0]).round(2)


exercise = Exercise(
    scale_features,
    hints=[
        "Work on a copy in floats: `table = features.astype(float)`. `np.log1p(x)` is log(1 + x).",
        "`table[skewed]` selects the named columns, and you can assign to it.",
        "Replace the skewed columns by their logarithms. Then subtract each column's mean, and "
        "divide by its standard deviation with `ddof=0`.",
    ],
    examples=[
        case(
            "one skewed column of two",
            {"share": [0.1, 0.4, 0.2, 0.3], "paid": [1.0, 9, 99, 4]},
            ["paid"],
        ),
        case(
            "whole numbers with a zero, and the names in another order",
            {"trips": [1, 30, 4], "change": [-5, 2, 0], "days": [0, 3, 60]},
            ["days", "trips"],
            index=[18, 6, 12],
        ),
        case(
            "no skewed column, tiny values, and values far from the origin",
            {"share": [1e-9, 4e-9, 2e-9], "total": far(0.03, 2.28, 0.53)[:, 0]},
            [],
        ),
        case("no skewed column", {"paid": [1.0, 9, 4]}, []),
        case(
            "one name inside another",
            {"paid": [1.0, 9, 4], "paid ($)": [7.0, 2, 30], "paid ($) a day": [5.0, 0, 1]},
            ["paid ($)"],
        ),
        case("many columns", {name: amounts(ord(name), 3) for name in ELEVEN}, ELEVEN),
        case("many rows", {"paid": amounts(9, 12)}, ["paid"]),
    ],
    cases=[
        case(
            "five rows",
            {"paid": amounts(1, 5), "hour": [9.5, 18, 12, 20, 11]},
            ["paid"],
            secret=False,
        ),
        case(
            "no skewed column",
            {
                "paid": points(2, 7, 1, offset=FAR)[:, 0],
                "share": amounts(3, 7) / 1e12,
                "trips": amounts(4, 7),
            },
            [],
            weight=2,
        ),
        case(
            "only skewed columns",
            {name: amounts(ord(name), 12) for name in ELEVEN},
            ELEVEN,
            weight=2,
        ),
        case(
            "whole numbers with zeros and negative values",
            {"change": [4, -7, 0, -1, 12], "days": [0, 45, 2, 0, 9]},
            ["days"],
        ),
        case(
            "the names in another order, and a shuffled index",
            {"trips": amounts(6, 4), "share": amounts(7, 4), "paid": amounts(8, 4)},
            ["paid", "trips"],
            index=[24, 6, 18, 12],
        ),
        case(
            "one name inside another",
            {name: amounts(len(name), 4) for name in ("day", "days", "days_away")},
            ["days"],
        ),
    ],
)


@exercise.right
def with_pandas(features: Array, skewed: list[str]) -> Array:
    table = features.astype(float)
    table[skewed] = np.log1p(table[skewed])
    return (table - table.mean()) / table.std(ddof=0)


@exercise.right
def column_by_column(features: Array, skewed: list[str]) -> Array:
    columns = []
    for name in features:
        values = features[name].to_numpy()
        if name in skewed:
            values = np.log(1 + values)
        columns.append((values - values.mean()) / values.std())
    return np.column_stack(columns)


@exercise.right
def in_base_ten(features: Array, skewed: list[str]) -> Array:
    X = features.assign(**{name: np.log10(features[name] + 1) for name in skewed}).to_numpy()
    return (X - X.mean(axis=0)) / X.std(axis=0)


@exercise.right
def with_where(features: Array, skewed: list[str]) -> Array:
    X = np.where(features.columns.isin(skewed), np.log1p(features.abs()), features)
    X = X - X.mean(axis=0)
    return (X / np.sqrt((X**2).mean(axis=0))).tolist()


@exercise.mistake(
    "These are the original columns, standardised. Replace each column in `skewed` by log(1 + x), "
    "and standardise that table."
)
def takes_no_logarithm(features: Array, skewed: list[str]) -> Array:
    return (features - features.mean()) / features.std(ddof=0)


@exercise.mistake("Every column got the logarithm. Only those named in `skewed` should.")
def takes_every_logarithm(features: Array, skewed: list[str]) -> Array:
    table = np.log1p(features)
    return (table - table.mean()) / table.std(ddof=0)


@exercise.mistake("This is log(x), which is minus infinity at 0. Take log(1 + x).")
def forgets_the_one(features: Array, skewed: list[str]) -> Array:
    table = features.astype(float)
    table[skewed] = np.log(table[skewed])
    return (table - table.mean()) / table.std(ddof=0)


@exercise.mistake(
    "The logarithm was taken after standardising, when many values are negative. Take it first."
)
def standardises_first(features: Array, skewed: list[str]) -> Array:
    table = (features - features.mean()) / features.std(ddof=0)
    table[skewed] = np.log1p(table[skewed])
    return table


@exercise.mistake(
    "The mean and the standard deviation are those of the original columns. Compute them after "
    "taking the logarithm."
)
def uses_the_old_statistics(features: Array, skewed: list[str]) -> Array:
    table = features.astype(float)
    table[skewed] = np.log1p(table[skewed])
    return (table - features.mean()) / features.std(ddof=0)


@exercise.mistake(
    "The standard deviation divides by n - 1, as pandas does unless you give it `ddof=0`. It "
    "should divide by n."
)
def divides_by_one_less(features: Array, skewed: list[str]) -> Array:
    table = features.astype(float)
    table[skewed] = np.log1p(table[skewed])
    return (table - table.mean()) / table.std()


@exercise.mistake(
    "One mean and one standard deviation were used for the whole table. Each column needs its "
    "own: `axis=0`."
)
def pools_the_columns(features: Array, skewed: list[str]) -> Array:
    X = features.assign(**{name: np.log1p(features[name]) for name in skewed}).to_numpy()
    return (X - X.mean()) / X.std()


@exercise.mistake(
    "The logarithms are right, but the result is not standardised. Do that next, and return it."
)
def does_not_standardise(features: Array, skewed: list[str]) -> Array:
    return features.assign(**{name: np.log1p(features[name]) for name in skewed})


@exercise.mistake(
    "The logarithms were written into the caller's table, whose original units you will need for "
    "the profiles. Work on a copy.",
    code=r"(?s)\A(?!.*skewed\.(pop|remove|clear))",
)
def overwrites_the_features(features: Array, skewed: list[str]) -> Array:
    for name in skewed:
        features[name] = np.log1p(features[name])
    return (features - features.mean()) / features.std(ddof=0)


@exercise.mistake(
    "The logarithms were stored in an array of integers, which cut off their decimals. Convert to "
    "`float` first."
)
def truncates(features: Array, skewed: list[str]) -> Array:
    X, chosen = features.to_numpy(copy=True), features.columns.isin(skewed)
    X[:, chosen] = np.log1p(X[:, chosen])
    return (X - X.mean(axis=0)) / X.std(axis=0)


@exercise.mistake(IN_FLOAT32)
def in_float32(features: Array, skewed: list[str]) -> Array:
    table = features.astype(np.float32)
    table[skewed] = np.log1p(table[skewed])
    return (table - table.mean()) / table.std(ddof=0)


@exercise.mistake(
    "The columns in `skewed` are right, but the others are still in their own units. Only the "
    "logarithm is for the skewed ones: every column is standardised."
)
def standardises_only_the_skewed(features: Array, skewed: list[str]) -> Array:
    table = features.astype(float)
    logarithms = np.log1p(table[skewed])
    table[skewed] = (logarithms - logarithms.mean()) / logarithms.std(ddof=0)
    return table
