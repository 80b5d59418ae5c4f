"""A result that follows from the right one by a simple rule, on example after example."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from kmeans_course.checking.causes.results import SIZES, Pair, parts, wrong_parts
from kmeans_course.checking.causes.trial import Cause, Trial, sentence
from kmeans_course.checking.values import alike, is_pandas

Rule = Callable[[Pair], bool]

LAYOUT = sentence("Your result has the right values, but not in the right shape.")
PART = sentence("Your result lacks some of the right values.")
ZEROS = sentence(
    "Your result leaves out zeros. A 0 can be a real value, as well as an unused place."
)
EXTRA = sentence("Your result holds the right values, and more that do not belong there.")
ORDER = sentence("Your result has the right values in the wrong order.")
SHIFTED = sentence("Your result is off by a fixed amount. Check what you add or subtract.")
SCALED = sentence("Your result is off by a factor. Check what you divide or multiply by.")
STEP = sentence("Your result is one step away from the right one.")
ROUNDED = sentence("Your result has lost its decimals, as it does with `//` or with integers.")
INEXACT = sentence("Your result is rounded, and has to stay exact.")
DIRECTION = sentence("Your result adds up to 1 in the wrong direction.")
WRAPPED = sentence("Your values wrap around at 256, as they do in uint8. Use a wider type.")
UNCHANGED = sentence("Your function returns one of its arguments unchanged.")
LOOKED_UP = sentence("Your function returns rows, where it should return their numbers.")
RENUMBERED = sentence("Your clusters do not have the right numbers.")
CONSTANT = sentence("Your result is one and the same value, where the right results differ.")
PARTS_SWAPPED = sentence("Your result has the right parts, in the wrong order.")


def _is(change: Callable[[np.ndarray], Any]) -> Rule:
    def rule(pair: Pair) -> bool:
        # Any tiny values are close to zeros.
        changed = np.asarray(change(pair.right), float)
        return alike(changed, pair.found) and changed.any() == pair.found.any()

    return rule


def _holds(change: Callable[[np.ndarray], Any]) -> Rule:
    return lambda pair: pair.right.size > 0 and alike(pair.right, change(pair.found))


def _sorted_rows(array: np.ndarray) -> np.ndarray:
    return array[np.lexsort(array.reshape(len(array), -1).T)]


def _leaves_rows_out(whole: np.ndarray, part: np.ndarray) -> bool:
    rows = iter(whole)
    is_shorter = whole.ndim == 2 and 0 < len(part) < len(whole)
    return is_shorter and all(any(alike(row, kept) for row in rows) for kept in part)


def _adds_up_to_one(array: np.ndarray, axis: int) -> bool:
    return array.ndim == 2 and (array % 1).any() and np.allclose(array.sum(axis=axis), 1)


def _renumbered(pair: Pair) -> bool:
    matched = set(zip(pair.right.tolist(), pair.found.tolist(), strict=True))
    is_labels = len(matched) < len(pair.right) == pair.sizes["n"] and all(
        a % 1 == b % 1 == 0 for a, b in matched
    )
    return is_labels and len(matched) == len(set(pair.right)) == len(set(pair.found))


def _is_scrambled(pair: Pair) -> bool:
    layouts = map(pair.right.transpose, itertools.permutations(range(pair.right.ndim)))
    return any(alike(layout.reshape(pair.right.shape), pair.found) for layout in layouts)


def _is_looked_up(pair: Pair, table: Any) -> bool:
    numbers = pair.right.astype(int)
    is_plain = (
        np.ndim(table) == 2
        and (numbers == pair.right).all()
        and 0 <= numbers.min() <= numbers.max() < len(table)
    )
    return bool(is_plain) and alike(np.asarray(table, float)[numbers], pair.found)


def _by_row(pair: Pair, factors: np.ndarray) -> bool:
    return alike((pair.right.T * factors).T, pair.found)


def _is_even(axis: int, compare: Callable[..., np.ndarray], pair: Pair) -> bool:
    """Whether the results compare in the same way all along an axis."""
    if pair.right.ndim != 2 or pair.right.shape != pair.found.shape:
        return False
    gaps = compare(*(np.moveaxis(side, axis, 0) for side in (pair.found, pair.right)))
    if compare is np.divide and not gaps.all():
        return False
    return len(gaps) > 1 and np.isfinite(gaps).all() and alike(gaps[:1].repeat(len(gaps), 0), gaps)


def _standard_gaps(found: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Return 1 throughout if the two differ only in their means and their spreads."""
    first, second = ((side - side.mean(axis=0)) / side.std(axis=0) for side in (found, right))
    return 1 + first - second if len(found) > 2 else np.empty(0)


def _is_sum_over_one_number(pair: Pair) -> bool:
    sizes = np.bincount(pair.labels, minlength=len(pair.right))
    sums = (pair.right.T * sizes).T
    largest = np.abs(sums).argmax()
    return pair.sizes.get("k") == len(sums) and _by_row(
        pair, sizes * pair.found.flat[largest] / sums.flat[largest]
    )


# The rule, the cause, and what "{}", the wrong part, is said to be.
RELATIONS: list[tuple[Rule, str, str]] = [
    (lambda p: any(alike(p.found, arg) for arg in p.args.values() if p.found.size > 1), UNCHANGED,
     "{} equals what was passed in"),
    (lambda p: any(_is_looked_up(p, given) for given in p.args.values()), LOOKED_UP,
     "{} holds the rows that the right numbers point to"),
    (lambda p: p.right.ndim == 3 and p.right.shape != p.found.shape
     and alike(p.right, np.moveaxis(p.found, -1, 0)), LAYOUT,
     "{} has last the axis that should come first"),
    (_is(np.transpose), LAYOUT, "{} is transposed: its rows and columns are swapped"),
    (_is(np.ravel), LAYOUT, "{} is flat: all its values stand in one row"),
    (_is(np.squeeze), LAYOUT, "{} has lost an axis of length 1"),
    (lambda p: p.found.ndim > p.right.ndim and alike(p.right.squeeze(), p.found.squeeze()), LAYOUT,
     "{} has an extra axis of length 1"),
    (lambda p: p.found.shape != p.right.shape and alike(p.right.ravel(), p.found.ravel()), LAYOUT,
     "{} needs only to be reshaped"),
    (lambda p: p.found.ndim == p.right.ndim + 1 and p.found.shape[-1] > 1
     and alike(p.right[..., None].repeat(p.found.shape[-1], -1), p.found), LAYOUT,
     "{} has one axis too many, along which each right value is repeated"),
    (lambda p: p.right.ndim == 1 and np.array_equal(np.trim_zeros(p.right, "b"), p.found), ZEROS,
     "{} lacks the zeros at its end"),
    (_is(lambda right: right[:-1]), PART, "{} lacks its last entry"),
    (_is(lambda right: right[1:]), PART, "{} lacks its first entry"),
    (lambda p: alike(p.right[0].ravel(), p.found.ravel()), PART, "{} holds only the first entry"),
    (lambda p: alike(p.right[-1].ravel(), p.found.ravel()), PART, "{} holds only the last entry"),
    (lambda p: 0 < len(p.found) < len(p.right) and alike(p.right[: len(p.found)], p.found), PART,
     "{} begins rightly, but ends too soon"),
    (lambda p: alike(p.right[:, : p.found.shape[1]], p.found), PART, "{} lacks its last columns"),
    (lambda p: _leaves_rows_out(p.right, p.found), PART, "{} lacks some of its rows"),
    (_holds(lambda found: found[1:]), EXTRA, "{} has one entry too many, at the start"),
    (_holds(lambda found: found[:-1]), EXTRA, "{} has one entry too many, at the end"),
    (lambda p: alike(p.right, p.found[: len(p.right)]), EXTRA,
     "{} begins rightly, but goes on for too long"),
    (_holds(lambda found: found[:, :-1]), EXTRA, "{} has one column too many, at the end"),
    (lambda p: _leaves_rows_out(p.found, p.right), EXTRA, "{} has some rows too many"),
    (_is(lambda right: right + 1), SHIFTED, "{} is too large by 1"),
    (_is(lambda right: right - 1), SHIFTED, "{} is too small by 1"),
    (_is(lambda right: right[::-1]), ORDER, "{} is in reverse order"),
    (lambda p: p.right.ndim == 1 and alike(np.sort(p.right), p.found), ORDER,
     "{} is sorted by its own values, and should not be"),
    (_is(lambda right: np.sort(right, axis=0)), ORDER,
     "each column of {} is sorted by itself, and should not be"),
    (lambda p: alike(_sorted_rows(p.right), _sorted_rows(p.found)), ORDER,
     "the rows of {} are right, but stand in other places"),
    (lambda p: p.right.ndim == 2 and alike(_sorted_rows(p.right.T), _sorted_rows(p.found.T)), ORDER,
     "the columns of {} are right, but stand in other places"),
    (lambda p: p.right.ndim == 3 and p.right.shape == p.found.shape
     and alike(*(_sorted_rows(np.concatenate(side)) for side in (p.right, p.found))), ORDER,
     "{} has the right pixels, but in other places"),
    (_is_scrambled, ORDER, "{} is scrambled, as when `reshape` is used to swap two axes"),
    (_is(np.negative), STEP, "{} has the wrong sign"),
    (_is(np.abs), STEP, "{} has lost its minus signs"),
    (_is(np.square), STEP, "{} is the square of the right one"),
    (_is(np.sqrt), STEP, "{} is the square root of the right one"),
    (_is(np.reciprocal), STEP, "{} is 1 divided by the right one"),
    (_is(lambda right: 1 - right), STEP, "{} is 1 minus the right one"),
    (_is(lambda right: right.clip(0)), STEP, "{} holds 0 in place of each negative value"),
    (_is(lambda right: right.cumsum(axis=0)), STEP,
     "each entry of {} includes all the entries before it"),
    *((_holds(functools.partial(total, axis=axis)), STEP, f"{{}} still has to be {done}")
      for total, done in ((np.sum, "added up"), (np.mean, "averaged")) for axis in (None, -1)),
    (lambda p: p.found.ndim == 1 < p.found.size and alike(p.right, p.found / p.found.sum()), STEP,
     "{} still has to be divided by its sum, so that it adds up to 1"),
    (_holds(lambda found: found / found.sum(axis=1, keepdims=True)), STEP,
     "each row of {} still has to be divided by its own sum, so that it adds up to 1"),
    *((_is(total), STEP, f"{{}} is the {name} of the right values, and not the values themselves")
      for total, name in ((np.sum, "sum"), (np.mean, "mean"), (np.min, "smallest"))),
    (_is(np.trunc), ROUNDED, "{} is the right one with its decimals cut off"),
    (_is(np.floor), ROUNDED, "{} is the right one rounded down"),
    (_is(np.round), ROUNDED, "{} is the right one rounded to whole numbers"),
    *((_is(functools.partial(np.round, decimals=n)), INEXACT, f"{{}} is rounded to {n} decimals")
      for n in range(1, 6)),
    (lambda p: p.found.shape == p.right.shape and np.allclose(p.found, 100 * p.right, 0.01, 0)
     and p.right.max() <= 1,
     SCALED, "{} is a percentage: 100 times the right one"),
    (_is(lambda right: right % 256), WRAPPED, "{} is the remainder of the right one, by 256"),
    (lambda p: _by_row(p, np.bincount(p.labels, minlength=len(p.right))), SCALED,
     "each entry of {} is multiplied by the number of points in its cluster"),
    (lambda p: _by_row(p, 1 / np.bincount(p.labels, minlength=len(p.right))), SCALED,
     "each entry of {} is divided once too often by the number of points in its cluster"),
    (_is_sum_over_one_number, SCALED,
     "{} divides each cluster's sum by the same number, and not by that cluster's own size"),
    *((functools.partial(_is_even, axis, compare), cause, f"each {line} of {{}} is {words}")
      for axis, line in enumerate(("column", "row"))
      for compare, cause, words in (
          (np.subtract, SHIFTED, f"off by an amount that is the same all through that {line}"),
          (np.divide, SCALED, f"off by a factor that is the same all through that {line}"),
      )),
    (functools.partial(_is_even, 0, _standard_gaps), STEP,
     "each column of {} is right but for its mean and its spread"),
    (_renumbered, RENUMBERED, "{} groups the points rightly, but gives the groups other numbers"),
    (lambda p: _adds_up_to_one(p.right, 1) and _adds_up_to_one(p.found, 0), DIRECTION,
     "the columns of {} add up to 1, where its rows should"),
]  # fmt: skip

FACTORS: dict[str, Callable[..., float]] = {
    "n": lambda n, **_: n,
    "k": lambda k, **_: k,
    "d": lambda d, **_: d,
    "n × d": lambda n, d, **_: n * d,
    "n / k": lambda n, k, **_: n / k,
    "n / d": lambda n, d, **_: n / d,
    "n / (n - 1)": lambda n, **_: n / (n - 1),
    "the square root of n": lambda n, **_: n**0.5,
    "the square root of n / (n - 1)": lambda n, **_: (n / (n - 1)) ** 0.5,
}


_OF_A_PART = {
    cause: sentence(cause.replace("Your result", "One part of your result"))
    for cause in (CONSTANT, *(cause for _, cause, _ in RELATIONS))
}


def related_result(trial: Trial) -> Cause | None:
    """Find a rule that holds on every failed example, or on all but a few."""
    return _swapped_parts(trial) or _reordered_table(trial) or _related(trial, share=0.8)


def mostly_related(trial: Trial) -> Cause | None:
    """Find one that holds on the first and on half the others, which may show a second mistake."""
    return _related(trial, share=0.5)


def _related(trial: Trial, share: float) -> Cause | None:
    if not (pairs := wrong_parts(trial)) or not (found := relation_among(pairs, share)):
        return None
    cause, words, count = found
    if len(parts(trial.first)) > 1:
        # Nothing has been shown of the other parts.
        cause = _OF_A_PART[cause]
    where = f"On {count} examples, including the one" if count > 1 else "On the example"
    return Cause(cause, f"{where} below, {words}.")


def relation_among(pairs: list[Pair], share: float) -> tuple[str, str, int] | None:
    """Return a cause, its rule in words, and on how many pairs it holds, the first among them."""
    first, values = pairs[0], np.concatenate([pair.found.ravel() for pair in pairs])
    # Zeros, or one value on every example, follow from the right results by many a rule.
    is_flat = not first.found.any() or (len(pairs) > 1 and len(np.unique(values)) == 1)
    for rule, cause, words in itertools.chain(RELATIONS, _fitted(first)):
        if (is_flat and cause not in (CONSTANT, UNCHANGED, ZEROS)) or not _test(rule, first):
            continue
        count = sum(_test(rule, pair) for pair in pairs)
        # Small examples can fit a rule by chance, above all one that looks at a few values only.
        if count < len(pairs):
            is_enough = count >= max(3, share * len(pairs)) and cause not in (PART, EXTRA, CONSTANT)
        else:
            is_varied = len(np.unique(first.found)) >= 3
            is_enough = count >= 2 + (cause == CONSTANT) or is_varied or cause == ZEROS
        if is_enough:
            return cause, words.format(first.name), count
    return None


def _fitted(first: Pair) -> Iterator[tuple[Rule, str, str]]:
    """Yield the rules that have a size or a constant in them."""
    for name, factor in FACTORS.items():
        letters = [f"{letter} is the number of {SIZES[letter]}" for letter in name.split()
                   if letter in SIZES]  # fmt: skip
        for power, verb in ((1, "multiplied"), (-1, "divided")):
            rule = functools.partial(_is_scaled, factor, power)
            yield rule, SCALED, f"{{}} is the right one {verb} by {name} ({'; '.join(letters)})"
    if first.found.shape == first.right.shape and first.right.size:
        largest = np.abs(first.right).argmax()
        right, found = first.right.flat[largest], first.found.flat[largest]
        yield _is(lambda r: np.full_like(r, found)), CONSTANT, f"{{}} holds only {found:.4g}"
        if not np.isfinite([right, found]).all():
            return
        if right and found:
            times = f"multiplied by {found / right:.4g}"
            words = times if abs(found) > abs(right) else f"divided by {right / found:.4g}"
            yield _is(lambda r: r * (found / right)), SCALED, f"{{}} is the right one {words}"
        for letter, size in first.sizes.items() if right and found else ():
            fixed = right * size / found
            words = f"{{}} was divided by {fixed:.4g}, and not by the number of {SIZES[letter]}"
            yield functools.partial(_is_divided_by, fixed, letter), SCALED, words
        words = f"too {'large' if found > right else 'small'} by {abs(found - right):.4g}"
        yield _is(lambda r: r + (found - right)), SHIFTED, f"{{}} is {words}"


def _is_scaled(factor: Callable[..., float], power: int, pair: Pair) -> bool:
    return alike(pair.right * float(factor(**pair.sizes)) ** power, pair.found)


def _is_divided_by(fixed: float, letter: str, pair: Pair) -> bool:
    return alike(pair.right * pair.sizes[letter] / fixed, pair.found)


def _test(rule: Rule, pair: Pair) -> bool:
    """A rule does not hold where it cannot be applied, nor where it would prove it by NaN."""
    try:
        with np.errstate(all="ignore"):
            return bool(not (pair.found.size and np.isnan(pair.found).all()) and rule(pair))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return False


def _swapped_parts(trial: Trial) -> Cause | None:
    every = parts(trial.first) if isinstance(trial.first.example.expected.value, tuple) else []
    for order in list(itertools.permutations(every))[1:]:
        pairs = [(place[1], part[2]) for place, part in zip(every, order, strict=True)]
        # One part in another's place shows the swap, though the other has a mistake of its own.
        is_moved = any(
            alike(*pair) and not alike(*own[1:]) for pair, own in zip(pairs, every, strict=True)
        )
        fits = all(np.shape(right) == np.shape(found) for right, found in pairs)
        if is_moved and fits and (all(alike(*pair) for pair in pairs) or len(every) == 2):
            return Cause(PARTS_SWAPPED, f"Return {', '.join(name for name, *_ in every)}.")
    return None


def _reordered_table(trial: Trial) -> Cause | None:
    """Find a table, which may hold text, whose rows are right but for their order."""
    right, found = trial.first.example.expected.value, trial.first.outcome.value
    if not (is_pandas(right) and is_pandas(found) and right.ndim == found.ndim == 2):
        return None
    rows = [table.reindex(columns=right.columns).to_numpy().tolist() for table in (right, found)]
    if rows[0] == rows[1] or Counter(map(tuple, rows[0])) != Counter(map(tuple, rows[1])):
        return None
    return Cause(ORDER, "On the example below, your rows are right, but stand in other places.")
