"""Judging silhouettes, which lie between -1 and 1 whatever the data's scale."""

from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case
from kmeans_course.checking.values import as_array, require_close

# The expanded form of a distance puts a point about 1e-8 of its coordinates away from itself,
# so the tolerance grows with the data's distance from the origin, between these two.
FINEST, COARSEST = 1e-5, 1e-3


def same_scores(case: Case, expected: Any, received: Any) -> None:
    X = case.args["X"]
    tolerance = np.clip(FINEST * np.abs(X).max() / np.ptp(X), FINEST, COARSEST)
    if not np.allclose(as_array(received, expected.shape), expected, rtol=0, atol=tolerance):
        require_close(expected, received)
