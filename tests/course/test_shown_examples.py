"""What `check` shows of an example is true to it, in the exercise's own words."""

import pytest

from kmeans_course.checking.student import try_examples
from kmeans_course.checking.wording import explain
from solutions_lib import catalogue


@pytest.mark.parametrize(
    ("name", "last_part"),
    [
        ("drop_empty_clusters", "labels"),
        ("best_of_restarts", "distortions"),
        ("size_chart", "misfits"),
        ("compress_image", "indices"),
        ("online_update", "counts"),
        ("online_kmeans", "counts"),
        ("cluster_table", "profile"),
    ],
)
def test_the_parts_of_a_result_have_their_names(name, last_part):
    mistakes = catalogue.find(name).mistakes.values()
    shown = "\n".join(explain(try_examples(name, answer).finding) for answer in mistakes)
    assert f"{last_part}:" in shown
    assert "part 1" not in shown.lower()


def test_a_tiny_share_is_not_shown_as_zero():
    def ignores_tiny_shares(X, R, centers):
        return catalogue.find("soft_update").reference(X, R * (R > 1e-12), centers)

    shown = explain(try_examples("soft_update", ignores_tiny_shares).finding)
    assert ["[", "1", "3e-200]"] in [line.split() for line in shown.splitlines()]
