import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.elbow_curve import GIVEN_IN_07
from solutions_lib.inputs import TINY, Array
from solutions_lib.sentences import BIG_NUMBER, SMALL_NUMBER, ZERO_AS_UNSET


def best_size_count(ks: Array, distortions: Array, price: float) -> int:
    ks = np.asarray(ks, int)
    totals = np.asarray(distortions, float) + price * ks
    return int(ks[totals == totals.min()].min())


def case(name: str, ks: list[int], distortions: Array, price: float, secret: bool = True) -> Case:
    args = {"ks": ks, "distortions": np.array(distortions), "price": price}
    return Case(name, args, secret=secret)


def smooth(name: str, ks: list[int], price: float, scale: float = 1) -> Case:
    """A curve with no elbow, whose best k is near the square root of 360 / price."""
    return case(name, ks, scale * 360 / np.array(ks), scale * price)


exercise = Exercise(
    best_size_count,
    hints=[
        "Work out the total for every candidate before you choose.",
        "`ks` is a list, and `price * ks` does not multiply a list's items. Make it an array, or "
        "loop over `zip(ks, distortions)`.",
        "Find the lowest total, pick out the values of k that reach it, and return the smallest.",
    ],
    examples=[
        case("one to five sizes", [1, 2, 3, 4, 5], [100, 50, 30, 22, 21], 10.0),
        case("`ks` in no order, with gaps", [7, 3, 5, 4], [17, 40, 26, 33], 6.0),
        case("the total rises before it falls", [2, 3, 4, 5], [40, 38, 10, 9], 5.0),
        case("four candidates tie", [5, 2, 6, 3, 4], [10, 40, 5, 30, 20], 10.0),
        case("sizes cost nothing", [2, 4, 6], [9, 5, 4], 0.0),
        case("equal distortions, and a tie between 9, 10 and 14", [10, 9, 14], [4, 4, 4], 0.0),
        case("one candidate", [300], [12], 2.5),
        case("tiny values", [1, 2, 3], [9e-48, 4e-48, 3e-48], 2e-48),
        case("huge values", [1, 2, 3], [9e24, 4e24, 3e24], 2e24),
        case("a total of exactly 0", [2, 3, 4], [5, 0, 1], 0.0),
        case("many candidates", list(range(1, 21)), np.arange(40, 0, -2), 1.5),
        case("the total falls again, but not as far", [2, 3, 4, 5], [50, 20, 19, 12], 5.0),
        case("the best total wins narrowly", [2, 3, 4], [30, 24.996, 20], 5.0),
        case("whole distortions, and a price that is not", [2, 3, 4], [9, 8, 7], 0.9),
    ],
    cases=[
        case("one to six sizes", [1, 2, 3, 4, 5, 6], [90, 48, 31, 21, 17, 14], 6.5, secret=False),
        smooth("many candidates", list(range(1, 21)), 2.1),
        smooth("`ks` does not start at 1", list(range(4, 13)), 5.5),
        smooth("`ks` in no order, with gaps", [12, 3, 20, 7, 5, 16], 7.5),
        smooth("sizes are so dear that the fewest win", [2, 3, 4, 5], 150.0),
        smooth("sizes cost nothing", [3, 6, 9], 0.0),
        case("the total rises before it falls", [2, 3, 4, 5, 6, 7], [90, 60, 58, 55, 20, 19], 7.0),
        case("a tie", [10, 5, 3, 8], [4, 24, 50, 12], 4.0),
        smooth("one candidate", [311], 3.0),
        smooth("tiny values", list(range(1, 9)), 22.0, scale=TINY**2),
        smooth("huge values", list(range(1, 13)), 3.5, scale=1e24),
        case("a total of exactly 0", [3, 5, 6, 8], [7, 0, 0, 1], 0.0),
        case(
            "two dips in the total, nearly as deep", [1, 3, 4, 6, 8], [60, 41.995, 41, 30, 29], 4.0
        ),
        case("whole distortions, and a price that is not", [5, 6, 7], [30, 28, 26], 1.9),
    ],
    may_call=GIVEN_IN_07,
)


@exercise.right
def with_pairs(ks: Array, distortions: Array, price: float) -> Array:
    return min((J + price * k, k) for k, J in zip(ks, distortions, strict=True))[1]


@exercise.right
def with_a_running_best(ks: Array, distortions: Array, price: float) -> Array:
    lowest, best = np.inf, None
    for k, J in sorted(zip(ks, distortions, strict=True)):
        if J + price * k < lowest:
            lowest, best = J + price * k, k
    return best


@exercise.right
def with_a_series(ks: Array, distortions: Array, price: float) -> Array:
    curve = pd.Series(distortions, ks).sort_index()
    return (curve + price * curve.index).idxmin()


@exercise.right
def paying_for_extra_sizes_only(ks: Array, distortions: Array, price: float) -> Array:
    counts = np.array(ks, float)
    return counts[np.lexsort((counts, distortions + price * (counts - 1)))[0]]


@exercise.mistake("This is the position of the best total in `ks`. Return the k that is there.")
def returns_the_position(ks: Array, distortions: Array, price: float) -> Array:
    return np.argmin(distortions + price * np.array(ks))


@exercise.mistake(
    "This is the best position counted from 1, which is k only when `ks` is 1, 2, 3 and so on. "
    "Look the position up in `ks`."
)
def adds_one_to_the_position(ks: Array, distortions: Array, price: float) -> Array:
    return np.argmin(distortions + price * np.array(ks)) + 1


@exercise.mistake("This is the lowest total. Return the number of sizes that reaches it.")
def returns_the_total(ks: Array, distortions: Array, price: float) -> Array:
    return np.min(distortions + price * np.array(ks))


@exercise.mistake(
    "You chose the lowest distortion, whatever the price. Each of the k sizes should add `price` "
    "to the total."
)
def pays_once(ks: Array, distortions: Array, price: float) -> Array:
    return ks[np.argmin(distortions + price)]


@exercise.mistake("You chose the highest total. The total is a cost: choose the lowest.")
def takes_the_highest(ks: Array, distortions: Array, price: float) -> Array:
    return ks[np.argmax(distortions + price * np.array(ks))]


@exercise.mistake(
    "You charged for each candidate's position in the list. Charge for its number of sizes, k."
)
def pays_by_position(ks: Array, distortions: Array, price: float) -> Array:
    return ks[np.argmin(distortions + price * np.arange(len(ks)))]


@exercise.mistake(
    "In a tie you kept the candidate that comes first in `ks`. Keep the one with the fewest sizes."
)
def keeps_the_first_of_a_tie(ks: Array, distortions: Array, price: float) -> Array:
    return ks[np.argmin(distortions + price * np.array(ks))]


@exercise.mistake(
    "You chose the last k before the total first rises. A larger k can still have a lower total: "
    "compare them all."
)
def stops_at_the_first_rise(ks: Array, distortions: Array, price: float) -> Array:
    order = np.argsort(ks)
    rises = np.diff((distortions + price * np.array(ks))[order], append=np.inf) >= 0
    return ks[order[rises.argmax()]]


@exercise.mistake(
    "Your code fails only on huge values. If the lowest total so far starts as a large number, "
    "some data will exceed it: start from `np.inf`.",
    code=BIG_NUMBER,
)
def starts_from_a_finite_minimum(ks: Array, distortions: Array, price: float) -> Array:
    lowest, best = 1e9, None
    for k, J in sorted(zip(ks, distortions, strict=True)):
        if J + price * k < lowest:
            lowest, best = J + price * k, k
    return best


@exercise.mistake(
    "`ks` is a list, and a list cannot be multiplied by a price. Make it an array first.",
    code=r"\* *ks\b|\bks *\*",
)
def multiplies_a_list(ks: Array, distortions: Array, price: float) -> Array:
    return ks[np.argmin(distortions + price * ks)]


@exercise.mistake(
    "Your code fails on tiny values. A fixed tolerance, such as that of `np.isclose`, makes all "
    "tiny totals tie: only exactly equal ones do.",
    code=SMALL_NUMBER,
)
def takes_close_for_equal(ks: Array, distortions: Array, price: float) -> Array:
    totals = distortions + price * np.array(ks)
    return np.array(ks)[np.isclose(totals, totals.min())].min()


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(ks: Array, distortions: Array, price: float) -> Array:
    lowest = None
    for k, J in sorted(zip(ks, distortions, strict=True)):
        if not lowest or J + price * k < lowest:
            lowest, best = J + price * k, k
    return best


@exercise.mistake(
    "A smaller k that comes later in `ks` wins even when its total is higher. Fewer sizes should "
    "decide only between equal totals. Does your tie rule test for that?"
)
def prefers_any_smaller_k(ks: Array, distortions: Array, price: float) -> Array:
    lowest, best = np.inf, np.inf
    for k, J in zip(ks, distortions, strict=True):
        if J + price * k < lowest or k < best:
            lowest, best = J + price * k, k
    return best
