import numpy as np

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.assign_in_blocks import GIVEN_FIT
from solutions_lib.inputs import Array


def compressed_bits(n_pixels: int, k: int) -> int:
    return int(n_pixels) * (int(k) - 1).bit_length() + 24 * int(k)


def case(name: str, n_pixels: int, k: int, secret: bool = True) -> Case:
    return Case(name, {"n_pixels": n_pixels, "k": k}, secret=secret)


exercise = Exercise(
    compressed_bits,
    hints=[
        "Two things are stored: one index per pixel, and the palette. Count them separately.",
        "b bits can tell 2 ** b colours apart, and b is a whole number. Five colours need as many "
        "bits per pixel as eight do.",
        "`np.log2` and `np.ceil` give the bits of one index. Each colour of the palette is three "
        "numbers of 8 bits.",
    ],
    examples=[
        case("100 pixels and 8 colours", 100, 8),
        case("5 colours, which is not a power of two", 100, 5),
        case("one colour", 10, 1),
        case("more than 256 colours", 1000, 257),
        case("more colours than pixels", 6, 16),
        case("a large photograph", 12_000_001, 2049),
        case("just over 4,096 colours", 10, 4097),
        case("a million colours", 3, 1_000_000),
    ],
    cases=[
        case("a small picture with 16 colours", 50, 16, secret=False),
        case("two colours", 77, 2),
        case("a large photograph with 256 colours", 12_000_000, 256),
        case("k just above a power of two", 3001, 33),
        case("k just below a power of two, and above n", 40, 63),
        case("one colour", 900, 1),
        case("more than 256 colours", 5_273_281, 1100),
        case("just over 65,536 colours", 30, 65537),
        Case("nearly a million colours", {"n_pixels": 7, "k": 999_983}, weight=0.25),
    ],
    may_call=[GIVEN_FIT],
)


@exercise.right
def with_numpy(n_pixels: int, k: int) -> Array:
    return n_pixels * np.ceil(np.log2(k)) + 24 * k


@exercise.right
def with_math(n_pixels: int, k: int) -> Array:
    import math

    return n_pixels * math.ceil(math.log(k, 2)) + k * 3 * 8


@exercise.right
def by_doubling(n_pixels: int, k: int) -> Array:
    bits = 0
    while 2**bits < k:
        bits += 1
    return n_pixels * bits + 24 * k


@exercise.right
def by_writing_the_largest_index(n_pixels: int, k: int) -> Array:
    return n_pixels * len(f"{k - 1:b}".lstrip("0")) + 24 * k


@exercise.mistake(
    "That counts the indices alone. Nobody can draw the picture without the palette, "
    "so its bits count too."
)
def forgets_the_palette(n_pixels: int, k: int) -> Array:
    return n_pixels * int(np.ceil(np.log2(k)))


@exercise.mistake("An index takes a whole number of bits. Round log2(k) up before you multiply.")
def allows_fractions_of_a_bit(n_pixels: int, k: int) -> Array:
    return n_pixels * np.log2(k) + 24 * k


@exercise.mistake(
    "Rounding came too late. Each pixel's index takes a whole number of bits, "
    "so round log2(k) up before you multiply."
)
def rounds_the_total(n_pixels: int, k: int) -> Array:
    return int(np.ceil(n_pixels * np.log2(k))) + 24 * k


@exercise.mistake(
    "log2(k) was rounded down. Two bits tell only four colours apart, so five colours need "
    "three: always round up."
)
def rounds_down(n_pixels: int, k: int) -> Array:
    return n_pixels * int(np.log2(k)) + 24 * k


@exercise.mistake(
    "That is one bit per pixel too many when k is a power of two. The indices run from 0 to "
    "k - 1, so eight colours fit in three bits."
)
def writes_k_itself(n_pixels: int, k: int) -> Array:
    return n_pixels * k.bit_length() + 24 * k


@exercise.mistake("`log` is the natural logarithm. Bits are counted with the logarithm to base 2.")
def takes_the_natural_logarithm(n_pixels: int, k: int) -> Array:
    return n_pixels * int(np.ceil(np.log(k))) + 24 * k


@exercise.mistake("A colour of the palette has three channels, and each takes 8 bits.")
def counts_one_channel(n_pixels: int, k: int) -> Array:
    return n_pixels * int(np.ceil(np.log2(k))) + 8 * k


@exercise.mistake("With one colour there is nothing to choose, so an index takes no bits at all.")
def spends_at_least_one_bit(n_pixels: int, k: int) -> Array:
    return n_pixels * max(1, int(np.ceil(np.log2(k)))) + 24 * k


@exercise.mistake("A pixel stores one index, not one for each of its three channels.")
def counts_three_indices(n_pixels: int, k: int) -> Array:
    return 3 * n_pixels * int(np.ceil(np.log2(k))) + 24 * k


@exercise.mistake("The palette is counted in bytes. Each of its values takes 8 bits.")
def counts_the_palette_in_bytes(n_pixels: int, k: int) -> Array:
    return n_pixels * int(np.ceil(np.log2(k))) + 3 * k
