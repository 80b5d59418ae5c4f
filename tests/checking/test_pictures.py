"""A failed check draws a picture only where the picture shows the fault."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from kmeans_course import plots
from kmeans_course.checking.axes import describe_axes
from kmeans_course.checking.student import try_examples
from solutions_lib import catalogue


def pictures_of(monkeypatch, name, answer):
    shown = []
    monkeypatch.setattr(
        plots, "show", lambda figure, alt: shown.append([describe_axes(a) for a in figure.axes])
    )
    catalogue.find(name).picture(try_examples(name, answer).finding, answer)
    return shown


def test_wrong_centres_are_drawn_beside_the_right_ones(monkeypatch):
    ((expected, received),) = pictures_of(monkeypatch, "update_centers", lambda X, _, old: old)
    assert [7, 1] in expected["positions"].tolist()
    assert [7, 1] not in received["positions"].tolist()
    assert [5, 4] in received["positions"].tolist()


@pytest.mark.parametrize(
    "result", [None, "text", np.zeros((5, 1)), np.full(5, 0.5), ([], [[1], 2])]
)
def test_what_is_not_labels_is_not_drawn(monkeypatch, result):
    assert pictures_of(monkeypatch, "assign_clusters", lambda X, centers: result) == []


def test_own_plot_shows_the_given_axes_and_leaves_no_figure_open(monkeypatch):
    def answer(X, labels, centers, ax):
        ax.scatter(4, 2)
        plt.scatter(8, 8)

    already_open = plt.get_fignums()
    ((drawn,),) = pictures_of(monkeypatch, "plot_clusters", answer)
    assert drawn["positions"].tolist() == [[4, 2]]
    assert plt.get_fignums() == already_open
