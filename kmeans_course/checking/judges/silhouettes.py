"""Judging silhouettes, which lie between -1 and 1 whatever the data's scale."""

from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case
from kmeans_course.checking.values import as_array, require_close

# Far from the origin, the expanded form puts a point 1e-8 from itself, and the root makes it 1e-4.
TOLERANCE = 1e-3


def same_scores(case: Case, expected: Any, received: Any) -> None:
    if not np.allclose(as_array(received, expected.shape), expected, rtol=0, atol=TOLERANCE):
        require_close(expected, received)
