import numpy as np

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.assign_in_blocks import GIVEN_FIT, colors
from solutions_lib.inputs import Array
from solutions_lib.sentences import INT16


def psnr(original: Array, restored: Array) -> float:
    errors = np.subtract(original, restored, dtype=float).ravel()
    return (
        float(10 * np.log10(255**2 * errors.size / (errors @ errors))) if errors.any() else np.inf
    )


def case(name: str, original: Array, restored: Array, secret: bool = True) -> Case:
    pictures = {"original": np.array(original, np.uint8), "restored": np.array(restored, np.uint8)}
    return Case(name, pictures, secret=secret)


photo = colors(1, 6, 7)
nearly_photo = photo.copy()
nearly_photo[2, 3, 1] ^= 1

exercise = Exercise(
    psnr,
    hints=[
        "Find the mean squared error first: one mean over every pixel and every channel.",
        "Both pictures are uint8, where 10 - 20 gives 246. Convert before you subtract.",
        "If the error is 0, return `np.inf`. Otherwise put it into the formula, with `np.log10`.",
    ],
    examples=[
        case(
            "two pixels, a little darker", [[[10, 20, 30], [90, 9, 5]]], [[[8, 20, 27], [89, 9, 1]]]
        ),
        case(
            "errors that are large, and of both signs",
            [[[0, 200, 40]], [[255, 10, 90]]],
            [[[250, 180, 40]], [[5, 20, 99]]],
        ),
        case("the same picture twice", [[[5, 60, 7], [1, 2, 3]]], [[[5, 60, 7], [1, 2, 3]]]),
        case("a single value off by one", [[[5, 60, 7], [1, 2, 3]]], [[[5, 60, 7], [1, 2, 2]]]),
        case("every value off by one", [[[5, 60, 7]]], [[[6, 59, 8]]]),
        case("a larger picture", colors(5, 11, 12), colors(6, 11, 12)),
        case("black against white", [[[0, 0, 0]]], [[[254, 254, 254]]]),
        case(
            "the same pixels in another order", [[[5, 6, 7], [1, 2, 9]]], [[[1, 2, 9], [5, 6, 7]]]
        ),
        case("a nearly black picture", [[[0, 1, 1]]], [[[1, 1, 0]]]),
    ],
    cases=[
        case("small errors", colors(2, 2, 4), colors(2, 2, 4) // 8 * 8, secret=False),
        case("a dark picture", photo // 3, photo // 12 * 4),
        case("a single value off by one", nearly_photo | photo, nearly_photo & photo),
        case("a copy that is brighter than the original", photo, photo | 63),
        case("errors of both signs", photo, photo // 64 * 64 + 32),
        case("a picture and its mirror image", colors(3, 9, 4), colors(3, 9, 4)[:, ::-1]),
        case("black against white", np.zeros((1, 5, 3)), np.full((1, 5, 3), 254)),
        case("the same picture twice", photo, photo),
        case("a nearly black picture", photo % 2, photo // 128),
    ],
    may_call=[GIVEN_FIT],
)


@exercise.right
def with_the_formula(original: Array, restored: Array) -> Array:
    error = np.mean((original.astype(float) - restored) ** 2)
    return np.inf if error == 0 else 10 * np.log10(255**2 / error)


@exercise.right
def with_the_root(original: Array, restored: Array) -> Array:
    root = np.sqrt(np.square(original.astype(np.int32) - restored.astype(np.int32)).mean())
    with np.errstate(divide="ignore"):
        return 20 * np.log10(255 / root)


@exercise.right
def with_a_loop(original: Array, restored: Array) -> Array:
    import math

    total = 0
    for first, second in zip(original.flat, restored.flat, strict=True):
        total += (int(first) - int(second)) ** 2
    return 10 * math.log10(255**2 * original.size / total) if total else math.inf


@exercise.right
def on_a_scale_of_one(original: Array, restored: Array) -> Array:
    if np.array_equal(original, restored):
        return float("inf")
    return -10 * np.log10(((original / 255 - restored / 255) ** 2).mean())


@exercise.mistake(
    "Arithmetic on uint8 wraps round: 10 - 20 gives 246, and 20 squared gives 144. "
    "Convert to floats before you subtract."
)
def stays_in_uint8(original: Array, restored: Array) -> Array:
    return 10 * np.log10(255**2 / np.mean((original - restored) ** 2))


@exercise.mistake(
    "The subtraction was done in uint8, where 10 - 20 gives 246. Convert to floats before you "
    "subtract, not after."
)
def converts_too_late(original: Array, restored: Array) -> Array:
    return 10 * np.log10(255**2 / np.mean((original - restored).astype(float) ** 2))


@exercise.mistake(
    "int16 holds the differences but not their squares: it stops at 32,767, and 255 squared "
    "is 65,025. Use floats.",
    code=INT16,
)
def squares_in_int16(original: Array, restored: Array) -> Array:
    return 10 * np.log10(255**2 / np.mean((original.astype(np.int16) - restored) ** 2))


@exercise.mistake("The squared errors were added up. The formula needs their mean.")
def sums_the_errors(original: Array, restored: Array) -> Array:
    return 10 * np.log10(255**2 / np.sum((original.astype(float) - restored) ** 2))


@exercise.mistake(
    "The error was averaged over the pixels only, so it is three times too large. "
    "Average over the three channels too."
)
def averages_per_pixel(original: Array, restored: Array) -> Array:
    return 10 * np.log10(255**2 / ((original.astype(float) - restored) ** 2).sum(axis=2).mean())


@exercise.mistake("`log` is the natural logarithm. Decibels use the logarithm to base 10.")
def takes_the_natural_logarithm(original: Array, restored: Array) -> Array:
    return 10 * np.log(255**2 / np.mean((original.astype(float) - restored) ** 2))


@exercise.mistake("The peak was not squared. The error is a square, so compare it with 255 ** 2.")
def does_not_square_the_peak(original: Array, restored: Array) -> Array:
    return 10 * np.log10(255 / np.mean((original.astype(float) - restored) ** 2))


@exercise.mistake("The peak is always 255, however dark the picture is.")
def takes_the_peak_from_the_picture(original: Array, restored: Array) -> Array:
    error = np.mean((original.astype(float) - restored) ** 2)
    return 10 * np.log10(float(original.max()) ** 2 / error)


@exercise.mistake(
    "Two identical pictures have an error of 0, and your code fails on it. "
    "Return `np.inf` in that case."
)
def divides_by_zero(original: Array, restored: Array) -> Array:
    return 10 * np.log10(255**2 / float(np.mean((original.astype(float) - restored) ** 2)))


@exercise.mistake("A perfect copy scores infinity, `np.inf`, and not 100.")
def stops_at_one_hundred(original: Array, restored: Array) -> Array:
    error = np.mean((original.astype(float) - restored) ** 2)
    return 100 if error == 0 else 10 * np.log10(255**2 / error)


@exercise.mistake(
    "This is twice the PSNR. The factor 20 goes with 255 over the root of the error; with squares "
    "it is 10."
)
def doubles(original: Array, restored: Array) -> Array:
    return 20 * np.log10(255**2 / np.mean((original.astype(float) - restored) ** 2))


@exercise.mistake(
    "In Python `255 ^ 2` is 253, because `^` is not a power. Write `255 ** 2`.",
    code=r"\^",
)
def writes_the_power_with_a_caret(original: Array, restored: Array) -> Array:
    return 10 * np.log10((255 ^ 2) / np.mean((original.astype(float) - restored) ** 2))


@exercise.mistake("The peak is 255, the largest value that a uint8 holds, and not 256.")
def takes_256_as_the_peak(original: Array, restored: Array) -> Array:
    return 10 * np.log10(256**2 / np.mean((original.astype(float) - restored) ** 2))


@exercise.mistake(
    "Your function calls two different pictures identical. Do you compare totals, in which errors "
    "can cancel out? Ask whether the MSE is 0.",
    code=r"sum|mean|sort",
)
def compares_the_totals(original: Array, restored: Array) -> Array:
    errors = original.astype(float) - restored
    return 10 * np.log10(255**2 / np.mean(errors**2)) if errors.sum() else np.inf


@exercise.mistake(
    "You work out a PSNR for each channel, and average the three. Take one MSE, over all the "
    "pixels and channels together."
)
def averages_three_ratios(original: Array, restored: Array) -> float:
    errors = ((original - restored.astype(float)) ** 2).mean(axis=(0, 1))
    return float(np.mean([10 * np.log10(255**2 / one) if one else np.inf for one in errors]))
