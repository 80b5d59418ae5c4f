from dataclasses import replace

import numpy as np

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import Array
from solutions_lib.mixtures import CASES, EXAMPLES, UNDERFLOWS, case, generated
from solutions_lib.sentences import IN_FLOAT32, SMALL_NUMBER


def log_densities(X: Array, centers: Array, covariances: Array) -> Array:
    X, centers = np.asarray(X, float), np.asarray(centers, float)
    roots = np.linalg.cholesky(np.asarray(covariances, float))
    whitened = np.linalg.solve(roots, X.T - centers[:, :, None])
    widths = np.sqrt(2 * np.pi) * roots.diagonal(axis1=1, axis2=2)
    return -(whitened**2).sum(axis=1).T / 2 - np.log(widths).sum(axis=1)


def without_weights(*cases: Case) -> list[Case]:
    names = ("X", "centers", "covariances")
    return [replace(one, args={name: one.args[name] for name in names}) for one in cases]


exercise = Exercise(
    log_densities,
    hints=[
        "Make one column at a time, in a loop over the components. Only the last of the three "
        "terms differs from point to point.",
        "With `offsets = X - centers[j]`, the squared Mahalanobis distance of row i is "
        "`offsets[i] @ inverse @ offsets[i]`, where `inverse` is "
        "`np.linalg.inv(covariances[j])`.",
        "For all the rows at once, multiply `offsets @ inverse` by `offsets` with `*`, and sum "
        "each row. `np.linalg.slogdet` returns a sign and a logarithm: you need the second.",
    ],
    examples=without_weights(
        *(example for example in EXAMPLES if example.name != "a tiny weight"),
        case(
            "a determinant that is too small for a float",
            ([[1e-100, 0]], [1.0], [[0.0, 0]], [[[2e-200, 0], [0, 3e-200]]]),
        ),
    ),
    cases=without_weights(
        *CASES,
        *UNDERFLOWS,
        case("no underflow in the determinant", generated(11, 4, 9, 2, 1e-20)),
    ),
    has_corners=True,
)


@exercise.right
def with_the_inverse(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.right
def point_by_point(X: Array, centers: Array, covariances: Array) -> Array:
    n, d = X.shape
    table = np.zeros((n, len(centers)))
    for j in range(len(centers)):
        inverse = np.linalg.inv(covariances[j])
        _, log_det = np.linalg.slogdet(covariances[j])
        for i in range(n):
            offset = X[i] - centers[j]
            table[i, j] = -0.5 * (d * np.log(2 * np.pi) + log_det + offset @ inverse @ offset)
    return table.tolist()


@exercise.right
def with_einsum(X: Array, centers: Array, covariances: Array) -> Array:
    offsets = X[:, None] - centers
    squared = np.einsum("ija,jab,ijb->ij", offsets, np.linalg.inv(covariances), offsets)
    return -0.5 * (squared + np.linalg.slogdet(2 * np.pi * covariances)[1])


@exercise.right
def along_the_axes_of_the_ellipse(X: Array, centers: Array, covariances: Array) -> Array:
    rows = []
    for j in range(len(centers)):
        variances, directions = np.linalg.eigh(covariances[j])
        along = X @ directions - centers[j] @ directions
        rows.append(-0.5 * (along**2 / variances + np.log(2 * np.pi * variances)).sum(axis=1))
    return np.array(rows).T


@exercise.mistake(
    "These are the densities. Return their logarithms, which do not underflow: leave out the "
    "exponential.",
    code=r"exp",
)
def returns_densities(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.exp(np.column_stack(columns))


@exercise.mistake(
    "A far point's density underflows to 0, and the logarithm of 0 is `-inf`. Never compute the "
    "density itself: add up the three terms of its logarithm.",
    code=r"exp",
)
def takes_the_logarithm_last(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.log(np.exp(np.column_stack(columns)))


@exercise.mistake(
    "Both the density and the determinant can underflow to 0. Never compute either: add up the "
    "three terms of the logarithm, and take the second from `np.linalg.slogdet`.",
    code=r"exp",
)
def takes_the_logarithm_last_of_all(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        volume = np.sqrt((2 * np.pi) ** X.shape[1] * np.linalg.det(covariance))
        columns.append(np.log(np.exp(-squared / 2) / volume))
    return np.column_stack(columns)


@exercise.mistake(
    "The determinant underflows to 0 before you take its logarithm. "
    "`np.linalg.slogdet(covariance)[1]` gives the logarithm directly."
)
def lets_the_determinant_underflow(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.log(np.linalg.det(covariance))
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "`np.linalg.slogdet` returns the sign first, and the logarithm second. You used the sign, "
    "which is always 1 here.",
    code=r"slogdet",
)
def takes_the_sign(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[0]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "The second term is the determinant itself. It should be the logarithm of the determinant."
)
def uses_the_determinant_itself(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.det(covariance)
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "Your result lacks the term with the determinant. A wider component must be lower, so that its "
    "density still has the total 1."
)
def leaves_out_the_determinant(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "Every entry is too high by d ln(2π) / 2. That constant cancels in the responsibilities, "
    "but it is part of the density."
)
def leaves_out_the_constant(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "Your result is right only for one feature. The term ln(2π) counts once for each of the d "
    "features."
)
def counts_the_constant_once(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "You multiply ln(2π) by the number of points. It should be the number of features, "
    "`X.shape[1]`."
)
def counts_the_points(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(len(X) * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "The offsets are multiplied by the covariance matrix. The Mahalanobis distance uses its "
    "inverse, so that a wide direction counts less."
)
def does_not_invert(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ covariance * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "Your distances use only the variances on the diagonal. The other entries tilt the "
    "component: use the inverse of the whole matrix."
)
def ignores_the_tilt(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets**2 / np.diag(covariance)).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "Dividing by a matrix, or raising it to the power -1, works entry by entry. The inverse of "
    "the matrix is `np.linalg.inv(covariance)`.",
    code=r"/ *cov|\*\* *\(?-1",
)
def inverts_each_entry(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ (1 / covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "The last term is the ordinary squared distance. The Mahalanobis distance has the inverse "
    "of the covariance matrix between the two offsets."
)
def measures_plain_distances(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets**2).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "Your distances pair every point with every other, as `offsets @ inverse @ offsets.T` does. "
    "Multiply `offsets @ inverse` by `offsets` with `*`, and sum each row."
)
def mixes_the_points(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) @ offsets.T).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(
    "The squared distance counts twice as much as it should. The factor -1/2 applies to all "
    "three terms."
)
def does_not_halve_the_distance(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det) / 2 - squared)
    return np.column_stack(columns)


@exercise.mistake(
    "The factor -1/2 multiplies only your first term. Put all three terms in one bracket."
)
def halves_the_first_term_only(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-X.shape[1] * np.log(2 * np.pi) / 2 + log_det + squared)
    return np.column_stack(columns)


@exercise.mistake(
    "`np.linalg.slogdet` already gives the logarithm of the determinant. Do not take `np.log` "
    "of it again.",
    code=r"slogdet",
)
def takes_the_logarithm_twice(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + np.log(log_det) + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake("The right values are in a (k, n) table. The result has one row per point.")
def transposes(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.array(columns)


@exercise.mistake(
    "A small number is added to the covariance matrices, and it hides tiny variances. Use them "
    "as they are given.",
    code=SMALL_NUMBER,
)
def widens_the_components(X: Array, centers: Array, covariances: Array) -> Array:
    columns = []
    for center, covariance in zip(centers, covariances + 1e-6 * np.eye(X.shape[1]), strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, centers: Array, covariances: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    columns = []
    for center, covariance in zip(centers, covariances, strict=True):
        offsets = X - center
        squared = (offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1)
        log_det = np.linalg.slogdet(covariance)[1]
        columns.append(-(X.shape[1] * np.log(2 * np.pi) + log_det + squared) / 2)
    return np.column_stack(columns)
