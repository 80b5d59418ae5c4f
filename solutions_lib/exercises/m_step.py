import numpy as np

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.mixtures import same_mixture
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import TINY, Array, leaving_out, points, sample, whole_points
from solutions_lib.partial_credit import judged_on_part
from solutions_lib.sentences import IN_FLOAT32, SMALL_NUMBER


def m_step(X: Array, R: Array, reg_covar: float = 0.0) -> tuple[Array, Array, Array]:
    X, R = np.asarray(X, float), np.asarray(R, float)
    fractions = R / R.sum(axis=0)
    centers = fractions.T @ X
    offsets = X[:, None] - centers
    covariances = np.einsum("ij,ija,ijb->jab", fractions, offsets, offsets)
    return R.mean(axis=0), centers, covariances + reg_covar * np.eye(X.shape[1])


def shares(seed: int, n: int, k: int) -> Array:
    """Return responsibilities (n, k) with two decimals."""
    rng = np.random.default_rng(seed)
    return rng.multinomial(100, rng.dirichlet(np.ones(k), size=n)) / 100


def case(name: str, X: Array, R: Array, reg_covar: float = 0.0, **settings: Array) -> Case:
    args = {"X": np.array(X), "R": np.array(R, float), "reg_covar": reg_covar}
    return Case(name, args, **settings)


exercise = Exercise(
    m_step,
    hints=[
        "Begin with `sizes = R.sum(axis=0)`, the k values of n_j. The weights and the centres "
        "need no loop. Make the covariance matrices one at a time.",
        "With `offsets = X - centers[j]`, the outer product for point i is "
        "`np.outer(offsets[i], offsets[i])`. It counts `R[i, j]` times, and the sum is divided "
        "by `sizes[j]`.",
        "`(R[:, j] * offsets.T) @ offsets` is that weighted sum for all the points at once. "
        "After the division, add `reg_covar * np.eye(d)`.",
    ],
    examples=[
        case(
            "four points and three components",
            [[0.0, 1], [2, 0], [3, 4], [-1, 2]],
            [[0.7, 0.2, 0.1], [0.1, 0.8, 0.1], [0, 0.5, 0.5], [0.6, 0, 0.4]],
        ),
        case("whole numbers, on a line", [[0], [3], [10]], [[1, 0], [0.8, 0.2], [0.3, 0.7]]),
        case(
            "a component with one point, and a reg_covar",
            [[1.0, 2], [4, 0], [2, 1], [9, 9]],
            [[1, 0], [1, 0], [1, 0], [0, 1]],
            0.5,
        ),
        case("one component", [[1.0, 2, 0], [4, 0, 1], [0, 0, 7]], [[1], [1], [1]]),
        case("a repeated point with different shares", [[2.0], [7], [2]], shares(3, 3, 2)),
        case("tiny responsibilities", [[1.0], [5]], [[1, 3e-200], [1, 1e-200]]),
        case("tiny values", [[1e-24], [2e-24], [6e-24]], shares(1, 3, 2)),
        case("far from the origin", [[10000.1], [10001.3], [10002.7]], shares(2, 3, 2)),
        case("many points and components", sample(3, 13, 2), shares(4, 13, 11), 0.01),
        leaving_out(1, case("reg_covar is left out, so it is 0", [[1e-24], [5e-24]], [[1], [1]])),
        case("many features", sample(5, 2, 11), [[1], [1]], 0.5),
        case(
            "shares that add up to 1 for each component", [[1.0], [5]], [[0.75, 0.25], [0.25, 0.75]]
        ),
    ],
    cases=[
        case("five points in the plane", sample(5, 5, 2), shares(6, 5, 3), secret=False),
        judged_on_part(0, case("the weights alone", points(7, 7, 2), shares(8, 7, 4)), weight=2),
        judged_on_part(1, case("the centres alone", points(9, 7, 2), shares(10, 7, 4)), weight=3),
        case("more components and more features", points(11, 9, 4), shares(12, 9, 6)),
        case("as many points as components, one feature", points(13, 4, 1), shares(14, 4, 4)),
        case("one component", points(15, 6, 3), np.ones((6, 1)), weight=0.5),
        case(
            "integer data, with repeats",
            whole_points(16, 6, 3)[[*range(6), 1, 1]],
            shares(17, 8, 2),
        ),
        case("a reg_covar", points(18, 6, 3), shares(19, 6, 2), 0.3, weight=2),
        case("a component with one point", points(20, 4, 2), np.eye(2)[[1, 0, 1, 1]], 0.02),
        case("tiny responsibilities", points(21, 5, 2), np.c_[shares(22, 5, 2), [1e-150] * 5]),
        case("tiny values", points(23, 6, 2, TINY), shares(24, 6, 3), 1e-49),
        case("far from the origin", points(25, 6, 2, 50, 1e4), shares(26, 6, 3)),
        leaving_out(
            1, case("reg_covar is left out", points(27, 3, 1, TINY), shares(28, 3, 2), weight=0.25)
        ),
        case("many features", points(31, 3, 11), shares(31, 3, 1), 0.25, weight=0.25),
        case("a total share of 1", [[2.0, 1], [-4, 3]], [[0.5, 0.5]] * 2, weight=0.25),
    ],
    judge=same_mixture,
)


@exercise.right
def with_matrix_products(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.right
def with_outer_products(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    (n, d), k = X.shape, R.shape[1]
    weights, centers, covariances = np.zeros(k), np.zeros((k, d)), np.zeros((k, d, d))
    for j in range(k):
        size = sum(R[:, j])
        weights[j] = size / n
        centers[j] = sum(R[i, j] * X[i] for i in range(n)) / size
        for i in range(n):
            covariances[j] += R[i, j] / size * np.outer(X[i] - centers[j], X[i] - centers[j])
        covariances[j][np.diag_indices(d)] += reg_covar
    return weights, centers, covariances


@exercise.right
def with_np_cov(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    extra = np.diag([reg_covar] * X.shape[1])
    centers = [column @ X / column.sum() for column in R.T]
    covariances = [np.cov(X.T, aweights=column, bias=True) + extra for column in R.T]
    return [R.mean(axis=0), centers, covariances]


@exercise.right
def with_the_expanded_form(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    fractions = (R / R.sum(axis=0)).T
    centers = fractions @ X
    squares = np.tensordot(fractions, X[:, :, None] * X[:, None, :], axes=1)
    covariances = squares - centers[:, :, None] * centers[:, None, :]
    return R.sum(axis=0) / R.sum(), centers, covariances + reg_covar * np.identity(X.shape[1])


@exercise.mistake(
    "Your weights add up to the number of points. Divide them by n, so that they add up to 1."
)
def returns_the_sizes(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes, centers, np.array(covariances)


@exercise.mistake(
    "Your weights are all equal, as in soft k-means. A component's weight is the sum of its "
    "responsibilities, divided by n."
)
def keeps_the_weights_equal(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return np.full(len(sizes), 1 / len(sizes)), centers, np.array(covariances)


@exercise.mistake(
    "The weighted sums of the points are divided by n. A weighted mean divides by the sum of "
    "that component's responsibilities."
)
def divides_the_centers_by_n(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / len(X)
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "The covariance matrices are divided by n. Like the centres, they are weighted means: "
    "divide by the sum of that component's responsibilities."
)
def divides_the_covariances_by_n(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / len(X)
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "The covariance matrices are weighted sums. Divide each by the sum of that component's "
    "responsibilities."
)
def does_not_divide_the_covariances(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "The covariance matrices are divided by n_j - 1. The highest likelihood comes from dividing "
    "by n_j itself."
)
def subtracts_one(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / (sizes[j] - 1)
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "`np.cov` divides by less than the sum of the weights, unless you pass `bias=True`. The M "
    "step divides by the sum itself.",
    code=r"\.cov\(",
)
def lets_np_cov_correct(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        covariance = np.cov(X.T, aweights=R[:, j])
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "Each responsibility counts squared in the covariance matrices. It should count once: multiply "
    "only one of the two offsets by it."
)
def squares_the_responsibilities(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = R[:, [j]] * (X - centers[j])
        covariance = offsets.T @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "Every point counts fully in every covariance matrix. Multiply each point's outer product "
    "by its responsibility."
)
def does_not_weigh_the_offsets(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = offsets.T @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "The covariance matrices are measured from the origin. Subtract the component's new centre "
    "from the points first."
)
def does_not_center(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        covariance = (R[:, j] * X.T) @ X / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "The offsets are measured from the mean of all the data. Each component measures them from "
    "its own new centre."
)
def centers_on_all_the_data(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - X.mean(axis=0)
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "The variances are right, but the entries off the diagonal are 0. They tilt the component: "
    "use the whole outer product of each offset with itself."
)
def keeps_the_diagonal(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = np.diag(R[:, j] @ offsets**2) / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "All the entries of a covariance matrix get the same sum. For a vector `v`, `v @ v.T` is "
    "one number, because `.T` does nothing to it. The outer product is `np.outer(v, v)`.",
    code=r"@|dot",
)
def takes_the_inner_product(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = sum(r * (v @ v.T) for r, v in zip(R[:, j], offsets, strict=True)) / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "`reg_covar` makes no difference to your result. Add it to the diagonal of every covariance "
    "matrix."
)
def ignores_reg_covar(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance)
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "`reg_covar` is added to every entry. It belongs on the diagonal only: add `reg_covar * "
    "np.eye(d)`."
)
def adds_reg_covar_everywhere(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar)
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake("`reg_covar` is divided by n_j with the rest. Add it after the division.")
def adds_reg_covar_before_dividing(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar / sizes[j] * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "A component with tiny responsibilities is pulled towards the origin. Do not add a small "
    "number to the divisor: any sum above 0 gives a weighted mean.",
    code=SMALL_NUMBER,
)
def guards_the_division(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0) + 1e-12
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake("The parts are in the wrong order. Return `(weights, centers, covariances)`.")
def puts_the_centers_first(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return centers, sizes / len(X), np.array(covariances)


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    X = X.astype(np.float32)
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    covariances = []
    for j in range(len(sizes)):
        offsets = X - centers[j]
        covariance = (R[:, j] * offsets.T) @ offsets / sizes[j]
        covariances.append(covariance + reg_covar * np.eye(X.shape[1]))
    return sizes / len(X), centers, np.array(covariances)


@exercise.mistake(
    "`reg_covar` acts as a floor in your result: only the variances below it change. It should be "
    "added to every variance, large or small."
)
def takes_reg_covar_for_a_floor(X: Array, R: Array, reg_covar: float = 0.0) -> Array:
    sizes = R.sum(axis=0)
    centers = R.T @ X / sizes[:, None]
    offsets = X[:, None] - centers
    covariances = np.einsum("ij,ija,ijb->jab", R / sizes, offsets, offsets)
    for covariance in covariances:
        np.fill_diagonal(covariance, covariance.diagonal().clip(min=reg_covar))
    return sizes / len(X), centers, covariances
