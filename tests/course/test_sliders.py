import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from ipywidgets.widgets.widget import _instances
from traitlets.config import Config

from kmeans_course import plots
from kmeans_course.widgets.sliders import explore


@pytest.fixture
def shell():
    yield InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    InteractiveShell.clear_instance()


def test_moving_a_slider_replaces_the_figure_and_leaves_the_cell_one_line(shell):
    def draw(k, step_size):
        plots.show_curve([k, step_size], alt=f"{k} and {step_size}")
        print("k is", k)

    with capture_output() as cell:
        explore(draw, k=(range(1, 5), 3), step_size=[0.5, 2])
    (output,) = cell.outputs
    assert output.data["text/plain"] == "Run this cell in JupyterLab to move: k, step size."

    box = _instances[output.data["application/vnd.jupyter.widget-view+json"]["model_id"]]
    k, _, screen = box.children
    assert screen.outputs[0]["data"]["text/plain"] == "3 and 0.5"
    k.value = 4
    figure, _, printed = screen.outputs
    assert figure["data"]["text/plain"] == "4 and 0.5"
    assert printed["text"] == "k is 4\n"
