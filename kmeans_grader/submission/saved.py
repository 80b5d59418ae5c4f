"""What a cell showed on the student's machine. It may be stale or forged, so it earns no mark."""

import base64
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any


@dataclass(frozen=True, eq=False)
class Saved:
    # As they stand in the file, which may be anything.
    raw_outputs: Any = None
    count: int | None = None

    @cached_property
    def outputs(self) -> list[dict[str, Any]]:
        """In the form in which a student's process sends them; none if they cannot be read."""
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            return [_convert(output) for output in self.raw_outputs]
        return []

    @property
    def text(self) -> str:
        return "".join(output.get("text", "") for output in self.outputs)


def _convert(output: Any) -> dict[str, Any]:
    if output["output_type"] == "error":
        return {"error": _text(output["ename"]), "text": _text(output["evalue"])}
    if output["output_type"] == "stream":
        return {"name": _text(output["name"]), "text": _text(output["text"])}
    data = output["data"]
    plain = _text(data.get("text/plain", ""))
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return {"image": base64.b64decode(_text(data[kind])), "kind": kind, "alt": plain}
    if "text/html" in data:
        return {"html": _text(data["text/html"])}
    return {"name": "stdout", "text": plain + "\n"}


def _text(lines: Any) -> str:
    # JSON can spell half a character, which no file can then be written with.
    return "".join(lines).encode(errors="replace").decode()
