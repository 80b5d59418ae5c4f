import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import Array


def tf_idf(counts: Array) -> Array:
    documents = np.count_nonzero(counts, axis=0)
    weighted = counts * np.log(len(counts) / np.maximum(documents, 1))
    lengths = np.linalg.norm(weighted, axis=1, keepdims=True)
    return weighted / np.where(lengths > 0, lengths, 1)


def word_counts(seed: int, n: int, d: int) -> Array:
    """Counts in which every word is used, and every document has a word that some other lacks."""
    rng = np.random.default_rng(seed)
    counts = rng.integers(1, 7, size=(n, d)) * (rng.random((n, d)) < 0.5)
    turn = np.arange(max(n, d))
    counts[turn % n, turn % d] += 1
    return counts


def case(name: str, counts: Array, weight: float = 1, secret: bool = True) -> Case:
    return Case(name, {"counts": np.array(counts)}, weight, secret)


exercise = Exercise(
    tf_idf,
    hints=[
        "`counts > 0` says which documents contain which words. Sum it over the documents.",
        "Multiply each column by its word's weight. After that, find the length of each row: "
        "`np.linalg.norm(weighted, axis=1, keepdims=True)`.",
        "Two divisors can be 0: a word's number of documents, and a row's length. In both cases "
        "the numbers concerned are all 0, so you may replace that divisor by 1.",
    ],
    examples=[
        case("four documents and three words", [[2, 1, 0], [0, 3, 1], [0, 1, 0], [0, 0, 4]]),
        case("a word that is in no document", [[1, 0, 2], [3, 0, 0], [0, 0, 1]]),
        case("a document with only a word that is everywhere", [[5, 1, 0], [2, 0, 0], [1, 2, 3]]),
        case("an empty document, and counts as floats", [[1.0, 2], [0, 0], [3, 0]]),
        case(
            "two equal documents, and a count above 255",
            [[1, 2, 0], [300, 0, 7], [1, 2, 0], [0, 1, 0]],
        ),
        case("the last document is empty", [[1, 2], [4, 0], [0, 0]]),
        case("one document", [[2, 1]]),
        case("one word", [[2], [0], [1]]),
        case("many documents and words", word_counts(1, 11, 13)),
    ],
    cases=[
        case("five documents", word_counts(2, 5, 4), secret=False),
        case("more words than documents", word_counts(3, 7, 30), weight=2),
        case("as many words as documents", word_counts(4, 6, 6)),
        case(
            "counts as floats, and equal documents", word_counts(5, 12, 6)[[*range(12), 4, 4]] * 1.0
        ),
        case("documents of very different lengths", word_counts(6, 4, 7) * [[1], [900], [1], [40]]),
        case("a word that is in no document", np.insert(word_counts(7, 6, 5), 2, 0, axis=1)),
        case("a word that is in every document", np.insert(word_counts(8, 5, 7), 0, 3, axis=1)),
        case("an empty document", np.insert(word_counts(9, 5, 4), 1, 0, axis=0)),
        case("a document with only words that are everywhere", [[1, 4, 0], [2, 1, 0], [7, 1, 2]]),
        case("the last document is empty", [[0, 5], [3, 1], [2, 0], [0, 0]], weight=0.25),
        case("one document", [[3, 0, 1]], weight=0.5),
        case("one word", [[0], [4], [1], [1]], weight=0.5),
    ],
)


@exercise.right
def with_masks(counts: Array) -> Array:
    documents = (counts > 0).sum(axis=0)
    weights = np.zeros(counts.shape[1])
    weights[documents > 0] = np.log(len(counts) / documents[documents > 0])
    weighted = counts * weights
    lengths = np.sqrt((weighted**2).sum(axis=1))
    weighted[lengths > 0] /= lengths[lengths > 0, None]
    return weighted


@exercise.right
def with_plain_python(counts: Array) -> Array:
    import math

    rows, result = counts.tolist(), []
    documents = [sum(count > 0 for count in column) for column in zip(*rows, strict=True)]
    for row in rows:
        pairs = zip(row, documents, strict=True)
        weighted = [count * math.log2(len(rows) / used) if count else 0 for count, used in pairs]
        length = math.hypot(*weighted) or 1
        result.append([value / length for value in weighted])
    return result


@exercise.right
def with_pandas(counts: Array) -> Array:
    table = pd.DataFrame(counts)
    weighted = (table * np.log(len(table) / table.gt(0).sum())).fillna(0)
    return weighted.div(np.linalg.norm(weighted, axis=1), axis=0).fillna(0)


@exercise.right
def with_frequencies(counts: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        frequencies = counts / counts.sum(axis=1, keepdims=True)
        weighted = np.nan_to_num(frequencies * -np.log10((counts != 0).mean(axis=0)))
        return np.nan_to_num(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))


@exercise.mistake(
    "The weights are right, but the rows do not have length 1. Divide each by its length."
)
def does_not_normalize(counts: Array) -> Array:
    return counts * np.log(len(counts) / np.maximum((counts > 0).sum(axis=0), 1))


@exercise.mistake(
    "The rows have length 1, but every word has the same weight. Multiply each column by its "
    "word's weight first."
)
def does_not_weight(counts: Array) -> Array:
    return np.nan_to_num(counts / np.linalg.norm(counts, axis=1, keepdims=True))


@exercise.mistake(
    "You counted how often each word is used in all. The weight needs the number of documents "
    "that contain it: sum `counts > 0`."
)
def counts_every_use(counts: Array) -> Array:
    weighted = counts * np.log(len(counts) / np.maximum(counts.sum(axis=0), 1))
    return np.nan_to_num(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))


@exercise.mistake(
    "Your rows add up to 1. Their length should be 1: divide by the square root of the sum of "
    "the squares."
)
def divides_by_the_sum(counts: Array) -> Array:
    weighted = counts * np.log(len(counts) / np.maximum((counts > 0).sum(axis=0), 1))
    return np.nan_to_num(weighted / weighted.sum(axis=1, keepdims=True))


@exercise.mistake(
    "You divided by the length of the raw counts. The weights change a row's length, so measure "
    "it after weighting."
)
def normalizes_first(counts: Array) -> Array:
    unit = np.nan_to_num(counts / np.linalg.norm(counts, axis=1, keepdims=True))
    return unit * np.log(len(counts) / np.maximum((counts > 0).sum(axis=0), 1))


@exercise.mistake("Your columns have length 1. Each document is a row: use `axis=1`.")
def normalizes_the_columns(counts: Array) -> Array:
    weighted = counts * np.log(len(counts) / np.maximum((counts > 0).sum(axis=0), 1))
    return np.nan_to_num(weighted / np.linalg.norm(weighted, axis=0))


@exercise.mistake(
    "A word that is in no document gave NaN, as 0 times an infinite weight does. Its column "
    "should be zeros, and should not affect the others."
)
def divides_by_no_documents(counts: Array) -> Array:
    weighted = counts * np.log(len(counts) / (counts > 0).sum(axis=0))
    lengths = np.linalg.norm(weighted, axis=1, keepdims=True)
    return weighted / np.where(lengths == 0, 1, lengths)


@exercise.mistake(
    "A row whose weighted counts are all 0 became NaN, as it does when divided by its length of "
    "0. Such a row should stay zeros."
)
def divides_by_no_length(counts: Array) -> Array:
    weighted = counts * np.log(len(counts) / np.maximum((counts > 0).sum(axis=0), 1))
    return weighted / np.linalg.norm(weighted, axis=1, keepdims=True)


@exercise.mistake(
    "Two divisions by 0 spoil your result. A word can be in no document, and a row can have length "
    "0. Both should give zeros, not NaN."
)
def has_no_guard(counts: Array) -> Array:
    weighted = counts * np.log(len(counts) / (counts > 0).sum(axis=0))
    return weighted / np.linalg.norm(weighted, axis=1, keepdims=True)


@exercise.mistake(
    "These are scikit-learn's weights, which add 1 in three places. Use the formula of this "
    "exercise, in which a word that is in every document has the weight 0."
)
def smooths_as_the_library_does(counts: Array) -> Array:
    weighted = counts * (1 + np.log((1 + len(counts)) / (1 + (counts > 0).sum(axis=0))))
    return np.nan_to_num(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))


@exercise.mistake(
    "Adding 1 to every word's number of documents changes all the weights. Treat only the words "
    "that are in no document separately."
)
def adds_one_document(counts: Array) -> Array:
    weighted = counts * np.log(len(counts) / (1 + (counts > 0).sum(axis=0)))
    return np.nan_to_num(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))


@exercise.mistake(
    "The logarithm is missing from the weights, or it covers only the top of the fraction."
)
def has_no_logarithm(counts: Array) -> Array:
    weighted = counts * len(counts) / np.maximum((counts > 0).sum(axis=0), 1)
    return np.nan_to_num(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))


@exercise.mistake(
    "The signs are reversed. Is the fraction in the logarithm upside down? The number of all the "
    "documents goes on top."
)
def is_upside_down(counts: Array) -> Array:
    weighted = counts * np.log(np.maximum((counts > 0).sum(axis=0), 1) / len(counts))
    return np.nan_to_num(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))


@exercise.mistake(
    "Your table has length 1 as a whole, as when `np.linalg.norm` is given no axis. Each document "
    "needs its own length."
)
def normalizes_the_whole_table(counts: Array) -> Array:
    weighted = counts * np.log(len(counts) / np.maximum((counts > 0).sum(axis=0), 1))
    return weighted / (np.linalg.norm(weighted) or 1)
