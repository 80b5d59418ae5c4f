import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.named_parts import same_compressed
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.assign_in_blocks import GIVEN_FIT, assign_in_blocks, colors
from solutions_lib.inputs import Array
from solutions_lib.partial_credit import judged_on_part
from solutions_lib.sentences import ZERO_AS_UNSET


def compress_image(image: Array, centers: Array) -> tuple[Array, Array]:
    palette = np.rint(np.asarray(centers, float)).astype(np.uint8)
    indices = assign_in_blocks(np.reshape(image, (-1, 3)), palette)
    return palette, indices.reshape(np.shape(image)[:2])


def case(name: str, image: Array, centers: Array, **settings: Array) -> Case:
    args = {"image": np.asarray(image, np.uint8), "centers": np.asarray(centers, float)}
    return Case(name, args, **settings)


def fractional(seed: int, k: int) -> Array:
    """Centres with no value half-way between two whole numbers, which could round either way."""
    decimals = np.random.default_rng(k).choice([0.1, 0.3, 0.6, 0.9], size=(k, 3))
    return colors(seed, k).clip(max=254) + decimals


# Different colours with equal sums, or with equal codes in base 255.
PURE = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255], [1, 0, 0], [0, 1, 0]])

exercise = Exercise(
    compress_image,
    hints=[
        "There are three steps: make the palette, list the pixels as points, and put their "
        "labels back into the shape of the picture.",
        "`.astype(np.uint8)` cuts the decimals off, so round first. `image.reshape(-1, 3)` has "
        "one row per pixel.",
        "Give those rows and the palette to `assign_in_blocks`, then reshape its labels to "
        "`image.shape[:2]`. Return the palette first.",
    ],
    examples=[
        case(
            "two rows of four pixels",
            [
                [[250, 10, 0], [240, 30, 20], [0, 20, 200], [255, 0, 9]],
                [[20, 0, 255], [5, 5, 180], [30, 40, 220], [180, 0, 60]],
            ],
            [[10.2, 15.7, 210.9], [230.6, 9.1, 20.3]],
        ),
        case(
            "rounding changes which colour is nearest, and one colour is not used",
            [[[20, 20, 20]], [[9, 20, 20]]],
            [[200, 90, 90], [22.4, 20, 20], [18.4, 20.6, 20], [0, 0, 255]],
        ),
        case("one colour", [[[0, 0, 0], [9, 200, 31]]], [[4.2, 99.8, 15.6]]),
        case("256 greys", [[[255] * 3, [7] * 3]], np.arange(256).repeat(3).reshape(-1, 3)),
        case("a larger picture", colors(17, 11, 12), fractional(18, 2)),
        case(
            "pure colours, and two centres that round to the same colour",
            [PURE],
            [[99.8] * 3, [100.1] * 3, *PURE[:4]],
        ),
        case("centres that are close to half-way", [[[9, 9, 9]]], [[1.4996, 2.5004, 101.4996]]),
        case("a nearly black palette", [[[0, 1, 0], [3, 1, 2]]], [[0.2, 0.9, 0], [1, 0.7, 0.8]]),
        case("three rows of pixels", colors(21, 3, 2), fractional(22, 3)),
    ],
    cases=[
        case("a small picture", colors(1, 2, 4), fractional(2, 3), secret=False),
        judged_on_part(0, case("the palette alone", colors(15, 3, 2), fractional(16, 6)), weight=2),
        case("a tall picture", colors(3, 9, 4), fractional(4, 7)),
        case("a square picture", colors(5, 5, 5), fractional(6, 4)),
        case("one row of pixels", colors(7, 1, 8), fractional(8, 5)),
        case("one colour", colors(9, 3, 5), fractional(10, 1), weight=0.5),
        case("centres that are whole numbers already", colors(11, 4, 6), colors(12, 5), weight=3),
        case("more colours than pixels", colors(13, 2, 1), fractional(14, 256)),
        case(
            "rounding changes which colour is nearest",
            [[[90, 140, 201], [90, 150, 201], [70, 140, 201]]],
            [[89.4, 138.4, 201], [90, 142.45, 201]],
            weight=1.5,
        ),
        case("pixels that have exactly a colour of the palette", colors(19, 2, 2), colors(19, 3)),
        case(
            "pure colours, and equal rows in the palette",
            PURE[::-1, None],
            [*PURE[1:], [200, 0.3, 0], [60.2] * 3, [59.9] * 3],
        ),
        case(
            "centres that are close to half-way",
            colors(20, 1, 2),
            [[7.4996, 30.5004, 200.5004]],
            weight=0.25,
        ),
        case(
            "a nearly black palette",
            [[[2, 1, 1]], [[0, 0, 0]]],
            [[0.9, 1, 0.6], [0.1, 0, 0.3]],
            weight=0.25,
        ),
    ],
    judge=same_compressed,
    may_call=[GIVEN_FIT],
)


@exercise.right
def with_reshape(image: Array, centers: Array) -> Array:
    palette = centers.round().astype(np.uint8)
    labels = assign_in_blocks(image.reshape(-1, 3), palette, 1000)
    return palette, np.reshape(labels, image.shape[:2])


@exercise.right
def row_by_row(image: Array, centers: Array) -> Array:
    palette = np.floor(centers + 0.5)
    return [palette, [assign_in_blocks(row, palette, len(row)) for row in image]]


@exercise.right
def with_loops(image: Array, centers: Array) -> Array:
    import math

    palette = [[round(value) for value in center] for center in centers]
    numbers = range(len(palette))
    indices = [
        [min(numbers, key=lambda j: math.dist(pixel, palette[j])) for pixel in row]
        for row in image.tolist()
    ]
    return palette, indices


@exercise.right
def with_broadcasting(image: Array, centers: Array) -> Array:
    palette = np.rint(centers).clip(0, 255)
    indices = np.linalg.norm(image[:, :, None] - palette, axis=3).argmin(axis=2)
    return pd.DataFrame(palette), indices.astype(np.uint8)


@exercise.mistake(
    "The palette's decimals were cut off, so 15.7 became 15. Round to the nearest whole number."
)
def truncates(image: Array, centers: Array) -> Array:
    palette = centers.astype(np.uint8)
    return palette, np.reshape(assign_in_blocks(image.reshape(-1, 3), palette), image.shape[:2])


@exercise.mistake(
    "Two things are wrong. The palette's decimals were cut off where they should be rounded, "
    "and the pixels were matched with the centres where they should be matched with the palette."
)
def truncates_afterwards(image: Array, centers: Array) -> Array:
    labels = assign_in_blocks(image.reshape(-1, 3), centers)
    return centers.astype(np.uint8), np.reshape(labels, image.shape[:2])


@exercise.mistake(
    "The palette still has decimals. A stored colour is three whole numbers: round the centres."
)
def does_not_round(image: Array, centers: Array) -> Array:
    return centers, np.reshape(assign_in_blocks(image.reshape(-1, 3), centers), image.shape[:2])


@exercise.mistake(
    "The pixels were matched with the centres before rounding. The picture will be drawn with "
    "the palette, so find each pixel's nearest colour there."
)
def assigns_before_rounding(image: Array, centers: Array) -> Array:
    labels = assign_in_blocks(image.reshape(-1, 3), centers)
    return centers.round().astype(np.uint8), np.reshape(labels, image.shape[:2])


@exercise.mistake(
    "The indices are one long row, so the picture's shape is lost. "
    "Give them the shape (height, width)."
)
def leaves_the_indices_flat(image: Array, centers: Array) -> Array:
    palette = centers.round().astype(np.uint8)
    return palette, assign_in_blocks(image.reshape(-1, 3), palette)


@exercise.mistake("Height and width are swapped. `image.shape` is (height, width, 3).")
def swaps_height_and_width(image: Array, centers: Array) -> Array:
    width, height, _ = image.shape
    palette = centers.round().astype(np.uint8)
    return palette, np.reshape(assign_in_blocks(image.reshape(-1, 3), palette), (height, width))


@exercise.mistake("The two parts are the wrong way round: return the palette, then the indices.")
def returns_the_indices_first(image: Array, centers: Array) -> Array:
    palette = centers.round().astype(np.uint8)
    return np.reshape(assign_in_blocks(image.reshape(-1, 3), palette), image.shape[:2]), palette


@exercise.mistake(
    "The second part holds each pixel's new colour, which takes as much room as the old one. "
    "Return that colour's row number in the palette."
)
def returns_colors(image: Array, centers: Array) -> Array:
    palette = centers.round().astype(np.uint8)
    labels = np.asarray(assign_in_blocks(image.reshape(-1, 3), palette), int)
    return palette, palette[labels].reshape(image.shape)


@exercise.mistake(
    "The distances were worked out in uint8, where arithmetic wraps round. "
    "Your `assign_in_blocks` takes care of that: call it.",
    code=r"(?s)\A(?!.*assign_in_blocks)",
)
def stays_in_uint8(image: Array, centers: Array) -> Array:
    palette = centers.round().astype(np.uint8)
    return palette, ((image[:, :, None] - palette) ** 2).sum(axis=3).argmin(axis=2)


@exercise.mistake(
    "Indices above 127 turned negative, as they do in int8. With up to 256 colours they need "
    "uint8, or ordinary integers."
)
def stores_indices_in_int8(image: Array, centers: Array) -> Array:
    palette = centers.round().astype(np.uint8)
    indices = np.reshape(assign_in_blocks(image.reshape(-1, 3), palette), image.shape[:2])
    return palette, indices.astype(np.int8)


@exercise.mistake(
    "The indices are right, but the first part is `centers`, decimals and all. Return the rounded "
    "palette."
)
def returns_the_centers(image: Array, centers: Array) -> Array:
    palette = centers.round().astype(np.uint8)
    indices = np.reshape(assign_in_blocks(image.reshape(-1, 3), palette), image.shape[:2])
    return centers, indices


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(image: Array, centers: Array) -> Array:
    palette, pixels = centers.round(), image.reshape(-1, 3)
    labels = np.zeros(len(pixels), dtype=int)
    for i, point in enumerate(pixels):
        best = None
        for j, distance in enumerate(((point - palette) ** 2).sum(axis=1)):
            if not best or distance < best:
                best, labels[i] = distance, j
    return palette, labels.reshape(image.shape[:2])
