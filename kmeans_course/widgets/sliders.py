"""Sliders that redraw a figure."""

from collections.abc import Callable, Iterable


def explore(draw: Callable[..., None], **sliders: Iterable | tuple[Iterable, object]) -> None:
    """Show one slider per keyword, and call `draw` with their values whenever one moves.

    A keyword gives a slider's values, `k=range(1, 9)`, or its values and the one to start from,
    `k=(range(1, 9), 3)`. `draw` takes the same keywords and shows a figure, or prints.

    Before a lecture is committed, the widget's view is deleted from the cell's saved output.
    That leaves a line of text, where a view without a kernel would show an error.
    """
    import ipywidgets
    from IPython.display import display
    from IPython.utils.capture import capture_output

    controls = {}
    for name, setting in sliders.items():
        values, start = setting if isinstance(setting, tuple) else (setting, None)
        controls[name] = ipywidgets.SelectionSlider(
            options=list(values),
            description=name.replace("_", " "),
            continuous_update=False,
            layout={"width": "28em"},
            style={"description_width": "7em"},
            **({} if start is None else {"value": start}),
        )
    screen = ipywidgets.Output()

    def redraw(_change: object = None) -> None:
        # Swapping finished outputs in does not flicker, and keeps them out of the cell's own.
        with capture_output(stderr=False) as drawn:
            draw(**{name: control.value for name, control in controls.items()})
        outputs = [
            {"output_type": "display_data", "data": shown.data, "metadata": shown.metadata}
            for shown in drawn.outputs
        ]
        if drawn.stdout:
            outputs.append({"output_type": "stream", "name": "stdout", "text": drawn.stdout})
        screen.outputs = tuple(outputs)

    for control in controls.values():
        control.observe(redraw, "value")
    redraw()
    box = ipywidgets.VBox([*controls.values(), screen])
    # A saved notebook, GitHub and exports show this line in the controls' place.
    notice = f"Run this cell in JupyterLab to move: {', '.join(sliders).replace('_', ' ')}."
    display({**box._repr_mimebundle_(), "text/plain": notice}, raw=True)
