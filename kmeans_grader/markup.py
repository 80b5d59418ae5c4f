"""Markdown and HTML that are safe in any page and complete offline."""

import html
import re
from collections.abc import Callable
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MATHML = """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder
    munderover mtable mtr mtd mstyle mpadded mphantom menclose""".split()  # noqa: SIM905
_TAGS = """a b blockquote br caption code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd
    li ol p pre s span strong sub summary sup table tbody td th thead tr u ul""".split()  # noqa: SIM905
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    **{
        tag: {"display", "mathvariant", "stretchy", "accent", "width", "linethickness"}
        for tag in _MATHML
    },
}
_EMBEDDED_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif);base64,[A-Za-z0-9+/=]*")
_LONGEST_FORMULA = 2000


def _keep_attribute(tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if _EMBEDDED_IMAGE.fullmatch(value) else None
    if name == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value


clean: Callable[[str], str] = nh3.Cleaner(
    tags={*_TAGS, *_MATHML},
    attributes=_ATTRIBUTES,
    attribute_filter=_keep_attribute,
    url_schemes={"data", "http", "https"},
).clean


def _mathml(formula: str, options: dict[str, Any]) -> str:
    try:
        if len(formula) <= _LONGEST_FORMULA:
            return convert(formula, display="block" if options["display_mode"] else "inline")
    except Exception:
        pass
    return f"<code>{html.escape(formula)}</code>"


def _renderer(with_html: bool) -> MarkdownIt:
    renderer = MarkdownIt("commonmark", {"html": with_html}).enable(["table", "strikethrough"])
    return renderer.use(dollarmath_plugin, renderer=_mathml, double_inline=True)


_WITH_HTML, _HTML_AS_TEXT = _renderer(True), _renderer(False)


def render(source: str, attachments: Any = None, *, html_as_text: bool = False) -> str:
    def embed(found: re.Match[str]) -> str:
        try:
            kind, content = next(iter(attachments[found[1].replace("%20", " ")].items()))
            return f"(data:{kind};base64,{''.join(''.join(content).split())})"
        except (AttributeError, KeyError, StopIteration, TypeError):
            return found[0]

    # Each picture once, or a short cell could repeat a large one without end.
    source = re.sub(r"\(attachment:([^)]+)\)", embed, source, count=len(attachments or {}) or 1)
    return clean((_HTML_AS_TEXT if html_as_text else _WITH_HTML).render(source))


def inert(markup: str) -> str:
    """Clean HTML as one block that neither a Markdown parser nor MathJax looks into again."""
    return f'<div class="tex2jax_ignore">{markup.strip()}</div>'.replace("\n", "&#10;")
