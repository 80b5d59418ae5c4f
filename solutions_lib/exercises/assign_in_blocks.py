import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.assigning import either_side_of_a_tie
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.exercises.squared_distances import squared_distances
from solutions_lib.inputs import TINY, Array, far, labels_using_all, points
from solutions_lib.sentences import ABSOLUTE, IN_FLOAT32, INT16, ZERO_AS_UNSET

# In the memory cases, the whole (n, k) table or all the differences take 0.5 MB. A block
# takes under 0.05 MB, but a loop that uses pandas holds about 0.2 MB of small objects.
MEMORY_LIMIT = 420_000
GIVEN_FIT = "kmeans_course.given.fit_kmeans"


def assign_in_blocks(X: Array, centers: Array, block_size: int = 4096) -> Array:
    blocks = np.split(np.asarray(X), range(block_size, len(X), block_size))
    return np.concatenate([squared_distances(block, centers).argmin(axis=1) for block in blocks])


def colors(seed: int, *shape: int) -> Array:
    """Random uint8 colours: `shape`, then the three channels."""
    return np.random.default_rng(seed).integers(256, size=(*shape, 3), dtype=np.uint8)


def case(name: str, X: Array, centers: Array, block_size: int, **settings: Array) -> Case:
    return Case(name, {"X": X, "centers": centers, "block_size": block_size}, **settings)


def wide(seed: int, weight: float = 1) -> Case:
    """Many features make too large a block show, on a table that is quick to loop over."""
    X, centers = points(seed, 40, 32).round(2), points(seed + 1, 48, 32).round(2)
    name = "memory: 40 points with 32 features, in blocks of one"
    return case(name, X, centers, 1, weight=weight, memory_limit=MEMORY_LIMIT)


def tall(seed: int, weight: float = 1) -> Case:
    """Far more points than centres show a number of blocks that does not grow with n."""
    X, centers = points(seed, 900, 1, 100).round(2), np.linspace(-310, 310, 63)[:, None] + 0.005
    name = "memory: 900 points and 63 centres, in blocks of 64"
    return case(name, X, centers, 64, weight=weight, memory_limit=MEMORY_LIMIT, seconds=15)


def nearly_two_blocks(seed: int, weight: float = 1) -> Case:
    """Answers differ in their temporary arrays, so each is measured against itself.

    One block of all the rows would need 0.29 MB more for each array of differences.
    """
    rng = np.random.default_rng(seed)
    centers = rng.integers(10, size=(6, 320))
    X = centers[rng.integers(6, size=38)] ^ rng.integers(2, size=(38, 320))
    name = "memory: 38 points need hardly more in blocks of 20 than in blocks of 19"
    limits = {"memory_limit": 200_000, "memory_baseline": {"block_size": 19}}
    return case(name, X, centers, 20, weight=weight, **limits)


grid = np.indices((16, 16)).reshape(2, -1).T * 10.0

exercise = Exercise(
    assign_in_blocks,
    hints=[
        "`range(0, n, block_size)` gives the first row of each block. A slice that runs past "
        "the end of an array is just shorter, so the last block needs no special care.",
        "Inside the loop, do for `X[start:start + block_size]` what `assign_clusters` did for "
        "all of `X`. Keep the block's labels, and let its distances go.",
        "Convert with `.astype(float)` before you subtract. `block[:, None, :] - centers` has "
        "shape (rows, k, d): square it, sum over the last axis, and take `argmin` along axis 1.",
    ],
    examples=[
        case(
            "seven points in blocks of four",
            np.array([[0.5, 0], [2.9, 0.5], [0, 3.5], [2, 2.5], [0.9, 0.9], [4, 1], [1.9, 3.9]]),
            np.array([[3.0, 0], [1.9, 1.8], [0, 4.9]]),
            4,
        ),
        case(
            "uint8 colours, in a block larger than the data",
            np.array(
                [[250, 250, 240], [10, 20, 5], [200, 60, 30], [30, 100, 140], [190, 170, 220]],
                np.uint8,
            ),
            np.array([[0, 10, 20], [255, 240, 250]], np.uint8),
            8,
        ),
        case(
            "huge values", np.array([[3e12], [-1e12], [8e12]]), np.array([[0], [9e12], [4e12]]), 2
        ),
        case("far from the origin", far(0.51, 0.53, 3), far(0.02, 1.02), 2),
        case("a point on a centre", np.array([[4], [-3]]), np.array([[-4], [4], [1]]), 2),
        case(
            "tiny values, and four features",
            np.array([[1, 0, 2, 9], [3, 1, 0, 1], [0, 2, 2, 2]]) * TINY,
            np.array([[0, 0, 1, 0], [3, 1, 0, 8]]) * TINY,
            2,
        ),
        case("one centre", np.array([[1, 2], [5, 3], [4, 4]]), np.array([[2, 2]]), 1),
        case(
            "a tie: label 1 or 2 is right for point 1",
            np.array([[0, 6], [3, 3], [6, 0]]),
            np.array([[9, 9], [1, 5], [5, 1]]),
            2,
            judge=either_side_of_a_tie,
        ),
        case(
            "uint8 points, and more than 256 centres",
            np.array([[129]], np.uint8),
            np.c_[:260] / 2,
            2,
        ),
        case(
            "memory: 216 points and 300 centres, in blocks of twelve",
            np.arange(94, 310)[::-1, None] * 3,
            np.arange(300)[:, None] * 3 + 1,
            12,
            memory_limit=MEMORY_LIMIT,
        ),
        *twinned(wide(30), tall(50), nearly_two_blocks(60)),
    ],
    cases=[
        case(
            "a last block that is not full",
            points(21, 8, 2).round(1),
            points(2, 3, 2).round(1),
            5,
            secret=False,
        ),
        case("blocks that divide n exactly", points(22, 24, 5), points(4, 7, 5), 6),
        case("blocks of one row, with one feature", points(5, 11, 1), points(6, 4, 1), 1),
        case("a block larger than the data", points(7, 17, 3), points(8, 5, 3), 100),
        case("one centre", points(9, 7, 2), points(10, 1, 2), 3, weight=0.5),
        case("uint8 pixels and float centres", colors(11, 20), colors(12, 5) * 0.9, 8),
        case("uint8 pixels and uint8 centres", colors(13, 41), colors(14, 6), 16, weight=4),
        case("tiny values", points(15, 14, 2, TINY), points(16, 3, 2, TINY), 4, weight=0.5),
        case("huge values", points(17, 7, 2, 1e12), points(18, 4, 2, 1e12), 5, weight=0.5),
        case("far from the origin", far(2.78, -1, 2.76, 0.9), far(3.27, -0.5, 2.27), 3),
        case("points on centres", points(23, 5, 2), points(23, 3, 2), 2, weight=0.5),
        case(
            "centres that tie for nearest",
            np.array([[2, 2], [4, 0], [8, 9]]),
            np.array([[9, 9], [4, 0], [0, 4], [4, 0]]),
            2,
            weight=0.5,
            judge=either_side_of_a_tie,
        ),
        case(
            "uint8 points, and more than 256 centres",
            np.array([[149], [7], [128]], np.uint8),
            np.c_[:300] / 2,
            2,
        ),
        case(
            "memory stays small",
            grid[labels_using_all(19, 256, 256)[:240]] + points(20, 240, 2),
            grid,
            12,
            weight=7,
            memory_limit=MEMORY_LIMIT,
        ),
        wide(40, weight=3),
        tall(51, weight=0.25),
        nearly_two_blocks(61),
    ],
    may_call=[GIVEN_FIT],
    has_corners=True,
)


@exercise.right
def with_slices(X: Array, centers: Array, block_size: int = 4096) -> Array:
    labels = np.zeros(len(X), dtype=int)
    for start in range(0, len(X), block_size):
        block = X[start : start + block_size].astype(float)
        distances = ((block[:, None, :] - centers) ** 2).sum(axis=2)
        labels[start : start + block_size] = distances.argmin(axis=1)
    return labels


@exercise.right
def with_the_expanded_form(X: Array, centers: Array, block_size: int = 4096) -> Array:
    X, centers = X.astype(float), centers.astype(float)
    blocks = np.array_split(X, -(-len(X) // block_size))
    lengths = (centers**2).sum(axis=1)
    return np.hstack([(lengths - 2 * block @ centers.T).argmin(axis=1) for block in blocks])


@exercise.right
def with_lists(X: Array, centers: Array, block_size: int = 4096) -> Array:
    import math

    rows, labels = centers.tolist(), []
    for point in X.tolist():
        distances = [math.dist(point, center) for center in rows]
        labels.append(distances.index(min(distances)))
    return labels


@exercise.right
def with_a_running_minimum(X: Array, centers: Array, block_size: int = 4096) -> Array:
    labels, least = np.zeros(len(X)), np.full(len(X), np.inf)
    for j, center in enumerate(centers.astype(float)):
        distances = np.linalg.norm(X - center, axis=1)
        labels[distances < least] = j
        least = np.minimum(least, distances)
    return pd.Series(labels)


@exercise.right
def with_pandas(X: Array, centers: Array, block_size: int = 4096) -> Array:
    labels = []
    for start in range(0, len(X), block_size):
        differences = X[start : start + block_size, None] * 1.0 - centers
        labels.append(pd.DataFrame((differences**2).sum(axis=2)).idxmin(axis=1))
    return np.concatenate(labels)


@exercise.mistake(
    "The labels are right, but too many distances were in memory at once. Work on `block_size` "
    "rows at a time, and keep only their labels, not their distances."
)
def all_at_once(X: Array, centers: Array, block_size: int = 4096) -> Array:
    return ((X[:, None].astype(float) - centers) ** 2).sum(axis=2).argmin(axis=1)


@exercise.mistake(
    "Arithmetic on uint8 wraps round: 10 - 20 gives 246, and 20 squared gives 144. "
    "Convert to floats before you subtract."
)
def stays_in_uint8(X: Array, centers: Array, block_size: int = 4096) -> Array:
    blocks = [X[start : start + block_size] for start in range(0, len(X), block_size)]
    return np.hstack([((b[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1) for b in blocks])


@exercise.mistake(
    "The subtraction was done in uint8, where 10 - 20 gives 246. Convert to floats before you "
    "subtract, not after."
)
def converts_too_late(X: Array, centers: Array, block_size: int = 4096) -> Array:
    blocks = [X[start : start + block_size] for start in range(0, len(X), block_size)]
    return np.hstack([np.linalg.norm(b[:, None] - centers, axis=2).argmin(axis=1) for b in blocks])


@exercise.mistake(
    "The values lost their decimals. Not all data is whole numbers: convert to floats, "
    "not to integers."
)
def converts_to_integers(X: Array, centers: Array, block_size: int = 4096) -> Array:
    X, centers = X.astype(int), centers.astype(int)
    return np.array([((point - centers) ** 2).sum(axis=1).argmin() for point in X])


@exercise.mistake(
    "The rows after the last full block have no label. "
    "When `block_size` does not divide n, a shorter block is left at the end."
)
def drops_the_last_block(X: Array, centers: Array, block_size: int = 4096) -> Array:
    labels: list[int] = []
    for number in range(len(X) // block_size):
        block = X[number * block_size : (number + 1) * block_size].astype(float)
        labels.extend(((block[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1))
    return np.array(labels)


@exercise.mistake(
    "The rows after the last full block all have the label 0, as if they were never visited. "
    "When `block_size` does not divide n, a shorter block is left at the end."
)
def skips_the_last_block(X: Array, centers: Array, block_size: int = 4096) -> Array:
    labels = np.zeros(len(X), dtype=int)
    for number in range(len(X) // block_size):
        rows = slice(number * block_size, (number + 1) * block_size)
        labels[rows] = ((X[rows, None].astype(float) - centers) ** 2).sum(axis=2).argmin(axis=1)
    return labels


@exercise.mistake(
    "Only the last block's labels came back. Does each turn of the loop replace those of the turn "
    "before? Collect them all."
)
def keeps_the_last_block(X: Array, centers: Array, block_size: int = 4096) -> Array:
    for start in range(0, len(X), block_size):
        block = X[start : start + block_size].astype(float)
        labels = ((block[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)
    return labels


@exercise.mistake("The labels are still in one piece per block. Join them into one array of n.")
def leaves_the_pieces(X: Array, centers: Array, block_size: int = 4096) -> Array:
    blocks = [X[start : start + block_size] * 1.0 for start in range(0, len(X), block_size)]
    return [((b[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1) for b in blocks]


@exercise.mistake(
    "Labels above 255 do not fit in uint8, and there can be more than 256 centres. "
    "Keep the labels in ordinary integers."
)
def stores_labels_in_uint8(X: Array, centers: Array, block_size: int = 4096) -> Array:
    labels = [((point.astype(float) - centers) ** 2).sum(axis=1).argmin() for point in X]
    return np.array(labels).astype(np.uint8)


@exercise.mistake(
    "These centres are nearest by the sum of absolute differences. "
    "k-means uses the sum of squared differences.",
    code=ABSOLUTE,
)
def adds_absolute_differences(X: Array, centers: Array, block_size: int = 4096) -> Array:
    return np.array([np.abs(point.astype(float) - centers).sum(axis=1).argmin() for point in X])


@exercise.mistake(
    "int16 holds the differences between colours but not their squares: it stops at 32,767, and "
    "255 squared is 65,025. Use floats.",
    code=INT16,
)
def squares_in_int16(X: Array, centers: Array, block_size: int = 4096) -> Array:
    X = X.astype(np.int16) if X.dtype == np.uint8 else X
    return np.array([((point - centers) ** 2).sum(axis=1).argmin() for point in X])


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, centers: Array, block_size: int = 4096) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    blocks = [X[start : start + block_size] for start in range(0, len(X), block_size)]
    return np.hstack([((b[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1) for b in blocks])


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(X: Array, centers: Array, block_size: int = 4096) -> Array:
    centers = centers.astype(float)
    labels = np.zeros(len(X), dtype=int)
    for i, point in enumerate(X):
        best = None
        for j, distance in enumerate(((point - centers) ** 2).sum(axis=1)):
            if not best or distance < best:
                best, labels[i] = distance, j
    return labels


@exercise.mistake(
    "The labels are right, but you use as much memory as a value for every point and every centre "
    "takes. Is a block too large, or do you keep its distances? A slice keeps its whole table."
)
def keeps_every_table(X: Array, centers: Array, block_size: int = 4096) -> Array:
    blocks = [X[start : start + block_size] * 1.0 for start in range(0, len(X), block_size)]
    tables = [((block[:, None] - centers) ** 2).sum(axis=2) for block in blocks]
    return np.vstack(tables).argmin(axis=1)


@exercise.mistake(
    "Your blocks are too large. `np.array_split` takes the number of blocks, and not their size.",
    code=r"array_split\([^\n/]*, *(min\()?block_size",
)
def splits_by_count(X: Array, centers: Array, block_size: int = 4096) -> Array:
    blocks = np.array_split(X * 1.0, block_size)
    return np.hstack([((one[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1) for one in blocks])


@exercise.mistake(
    "The labels are right, but a block can have more than `block_size` rows. When `block_size` "
    "does not divide n, the rows that are left over need a block of their own."
)
def rounds_the_count_down(X: Array, centers: Array, block_size: int = 4096) -> Array:
    blocks = np.array_split(X * 1.0, max(1, len(X) // block_size))
    return np.hstack([((one[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1) for one in blocks])


@exercise.mistake(
    "When `block_size` divides n, every row is labelled twice. No rows are left over then: what "
    "does a slice such as `X[-rest:]` hold when `rest` is 0?"
)
def takes_a_rest_of_zero(X: Array, centers: Array, block_size: int = 4096) -> Array:
    rest = len(X) % block_size
    blocks = [X[start : start + block_size] for start in range(0, len(X) - rest, block_size)]
    tables = (((one[:, None] * 1.0 - centers) ** 2).sum(axis=2) for one in [*blocks, X[-rest:]])
    return np.hstack([table.argmin(axis=1) for table in tables])


@exercise.mistake(
    "The labels of later blocks land at the start of your result, and the rest is 0. A row's "
    "position in its block is not its position in `X`."
)
def forgets_the_offset(X: Array, centers: Array, block_size: int = 4096) -> Array:
    labels = np.zeros(len(X), int)
    for start in range(0, len(X), block_size):
        block = X[start : start + block_size] * 1.0
        labels[: len(block)] = ((block[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)
    return labels
