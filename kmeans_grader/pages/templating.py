"""The templates, with escaping on, compiled once."""

import jinja2

from kmeans_grader.markup import render


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def lateness(seconds: float) -> str:
    hours = seconds / 3600
    return f"{hours:.1f} hours" if hours >= 1 else f"{max(1, round(seconds / 60))} min"


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("kmeans_grader.pages"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters |= {
    "number": number,
    "lateness": lateness,
    "prose": lambda text: render(text, html_as_text=True),
}
