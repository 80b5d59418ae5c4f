"""Judges for results that are a tuple of arrays, each called what its exercise calls it."""

from typing import Any

from kmeans_course.checking.cases import Case
from kmeans_course.checking.values import require_parts
from kmeans_course.checking.wording import naming_parts

CLUSTERING = ("centers", "labels")
BEST_RUN = ("centers", "labels", "distortions")
SIZES = ("chart", "shares", "misfits")
COMPRESSED = ("palette", "indices")
ONLINE_STATE = ("centers", "counts")


@naming_parts(*CLUSTERING)
def same_clustering(case: Case, expected: Any, received: Any) -> None:
    require_parts(expected, received, CLUSTERING)


@naming_parts(*BEST_RUN)
def same_best_run(case: Case, expected: Any, received: Any) -> None:
    require_parts(expected, received, BEST_RUN)


@naming_parts(*SIZES)
def same_sizes(case: Case, expected: Any, received: Any) -> None:
    require_parts(expected, received, SIZES)


@naming_parts(*COMPRESSED)
def same_compressed(case: Case, expected: Any, received: Any) -> None:
    require_parts(expected, received, COMPRESSED)


@naming_parts(*ONLINE_STATE)
def same_online_state(case: Case, expected: Any, received: Any) -> None:
    require_parts(expected, received, ONLINE_STATE)
