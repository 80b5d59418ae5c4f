import numpy as np

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.assign_in_blocks import GIVEN_FIT, colors
from solutions_lib.inputs import Array


def decompress_image(palette: Array, indices: Array) -> Array:
    return np.take(np.asarray(palette), np.asarray(indices, int), axis=0)


def case(name: str, k: int, height: int, width: int, secret: bool = True) -> Case:
    indices = np.random.default_rng(height).integers(k, size=(height, width))
    return Case(name, {"palette": colors(k, k), "indices": indices}, secret=secret)


def confusing(palette: Array, indices: Array) -> Case:
    args = {"palette": np.array(palette, np.uint8), "indices": np.array(indices)}
    return Case("a colour that comes twice, and greys that equal an index", args)


exercise = Exercise(
    decompress_image,
    hints=[
        "The pixel in row `r` and column `c` takes the colour `palette[indices[r, c]]`.",
        "Two loops will do, filling an array of shape (height, width, 3).",
        "With no loop: NumPy accepts a whole array of row numbers between the square brackets, "
        "and puts the chosen row in the place of each number.",
    ],
    examples=[
        Case(
            "two rows of four pixels",
            {
                "palette": np.array([[250, 10, 0], [0, 20, 200]], np.uint8),
                "indices": np.array([[0, 0, 1, 0], [1, 1, 1, 0]]),
            },
        ),
        Case(
            "one row of pixels, and colours that are not used",
            {
                "palette": np.array([[9, 9, 9], [0, 80, 0], [255, 255, 0], [1, 2, 3]], np.uint8),
                "indices": np.array([[3, 1]]),
            },
        ),
        Case(
            "a larger picture, and 256 colours",
            {
                "palette": colors(1, 256),
                "indices": 255 - np.arange(132, dtype=np.uint8).reshape(11, 12),
            },
        ),
        confusing([[2, 2, 2], [70, 0, 9], [0, 0, 0], [70, 0, 9]], [[0, 3, 2, 1]]),
        case("three colours, and three rows of three pixels", 3, 3, 3),
        Case(
            "a nearly black picture",
            {"palette": np.eye(2, 3, dtype=np.uint8), "indices": np.array([[1, 0]])},
        ),
    ],
    cases=[
        case("a small picture", 3, 2, 4, secret=False),
        case("a tall picture", 7, 9, 4),
        case("a square picture", 4, 5, 5),
        case("one row of pixels", 2, 1, 8),
        case("one colour", 1, 3, 5),
        case("256 colours, most of them not used", 256, 6, 7),
        confusing([[8, 0, 255], [3, 3, 3], [8, 0, 255], [1, 1, 1]], [[2, 1], [0, 3]]),
        Case(
            "a nearly black picture",
            {"palette": np.tri(4, 3, dtype=np.uint8), "indices": np.array([[1], [3]])},
            0.25,
        ),
        Case(
            "indices that are uint8",
            {"palette": colors(2, 200), "indices": np.array([[199, 90]], np.uint8)},
            0.25,
        ),
    ],
    may_call=[GIVEN_FIT],
)


@exercise.right
def with_indexing(palette: Array, indices: Array) -> Array:
    return palette[indices]


@exercise.right
def with_lists(palette: Array, indices: Array) -> Array:
    return [[list(palette[index]) for index in row] for row in indices]


@exercise.right
def with_masks(palette: Array, indices: Array) -> Array:
    image = np.zeros((*indices.shape, 3))
    for j, color in enumerate(palette):
        image[indices == j] = color
    return image


@exercise.right
def channel_by_channel(palette: Array, indices: Array) -> Array:
    return np.dstack([channel[indices] for channel in palette.T])


@exercise.mistake(
    "The right colours are in one long list. A picture has the shape (height, width, 3)."
)
def leaves_the_pixels_flat(palette: Array, indices: Array) -> Array:
    return palette[indices.ravel()]


@exercise.mistake("Height and width are swapped. `indices.shape` is (height, width).")
def swaps_height_and_width(palette: Array, indices: Array) -> Array:
    width, height = indices.shape
    return palette[indices.ravel()].reshape(height, width, 3)


@exercise.mistake(
    "The three channels come first in your result. They belong on the last axis: "
    "(height, width, 3)."
)
def puts_channels_first(palette: Array, indices: Array) -> Array:
    return np.array([channel[indices] for channel in palette.T])


@exercise.mistake("The colours were divided by 255. Keep the palette's own values, 0 to 255.")
def rescales(palette: Array, indices: Array) -> Array:
    return palette[indices] / 255


@exercise.mistake(
    "Each pixel got one number, counted through the flattened palette. "
    "An index picks a whole row: red, green and blue."
)
def takes_without_an_axis(palette: Array, indices: Array) -> Array:
    return np.take(palette, indices)


@exercise.mistake("Each pixel has the colour before its own. Index 0 means row 0 of the palette.")
def counts_from_one(palette: Array, indices: Array) -> Array:
    return palette[indices - 1]


@exercise.mistake(
    "Some pixels were left black. The picture need not use every colour, so the number of "
    "different indices can be less than k: go through the whole palette."
)
def counts_the_colors_in_use(palette: Array, indices: Array) -> Array:
    image = np.zeros((*indices.shape, 3), np.uint8)
    for j in range(len(np.unique(indices))):
        image[indices == j] = palette[j]
    return image


@exercise.mistake(
    "The picture is mirrored in its diagonal. The first axis of `indices` is the row, as it is in "
    "the picture."
)
def transposes(palette: Array, indices: Array) -> Array:
    return palette[indices.T]
