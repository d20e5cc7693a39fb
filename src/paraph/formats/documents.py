"""JSON of any shape, and where in it the ink is."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

from paraph.errors import FormatError, LimitExceeded
from paraph.formats import jsignature, native, shapes
from paraph.formats.limits import EXPORT_ADVICE, MAX_DEPTH, MAX_LINES, MAX_VALUES, check, several
from paraph.formats.source import Source
from paraph.signature import Signature

_MAX_SEARCHED = 50_000
_TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"
_INK_KEYS = {"strokes", "points", "paths", "lines", "drawing", "data", "rows", "ink", "signature"}


def read(source: Source) -> Signature:
    document = _parse(source.text)
    if isinstance(document, str) and document.lstrip().startswith(("[", "{")):  # Encoded twice.
        document = _parse(document)
    inks = list(_inks(document, count(1)))
    inks = [ink for ink in inks if not shapes.is_ranges(ink)] or inks
    if not inks:
        raise FormatError(f"is JSON, but holds no points with an x and a y: {EXPORT_ADVICE}")
    if len(inks) > 1:
        raise several(f"there are {len(inks)} sets of points")
    if native.claims(inks[0]):
        return native.from_document(inks[0])
    if isinstance(inks[0], str):
        return jsignature.decode(inks[0])
    return shapes.read_ink(inks[0], source)


def _parse(text: str) -> Any:
    # Counted first, since Python's objects take many times the room of their text.
    check(text.count("[") + text.count("{"), MAX_LINES, "JSON arrays and objects")
    check(text.count(","), MAX_VALUES, "JSON values")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text[error.pos] in "[{":
            return _json_lines(text, error.lineno)
        raise FormatError(f"line {error.lineno}, column {error.colno}: {error.msg}") from None
    except ValueError:
        raise FormatError("holds a number that is too long") from None
    except RecursionError:
        raise LimitExceeded(_TOO_DEEP) from None


def _json_lines(text: str, second: int) -> list[Any]:
    """Read a point from each line. Anything larger on each line is a signature of its own."""
    check(text.count("\n"), MAX_LINES, "lines")
    if text.count("[") or not text.strip().partition("\n")[0].rstrip().endswith("}"):
        raise several(f"another starts on line {second}")
    lines = (f"{line}," if line.strip() else "" for line in text.split("\n"))
    points: list[Any] = _parse("[" + "\n".join(lines).rstrip(",\n") + "]")
    return points


def _inks(value: Any, searched: Iterator[int], depth: int = 0, bare: bool = True) -> Iterator[Any]:
    """Yield whatever holds points. `bare` numbers count only under a key that promises ink."""
    if depth > MAX_DEPTH:
        raise LimitExceeded(_TOO_DEEP)
    check(next(searched), _MAX_SEARCHED, "JSON keys, arrays and objects outside its points")
    if isinstance(value, str):
        if jsignature.PREFIX in value[:40] and "," in value[:40]:
            yield value
    elif native.claims(value) or shapes.is_ink(value, bare):
        yield value
    elif isinstance(value, dict):
        for key, inner in value.items():
            if key == "drawing" and shapes.is_ink(inner, bare=True):
                yield shapes.from_quick_draw(inner)
            else:
                yield from _inks(inner, searched, depth + 1, key.lower() in _INK_KEYS)
    elif isinstance(value, list):
        if len(value) == 2 and isinstance(value[0], str) and value[0].endswith(jsignature.PREFIX):
            yield f"{value[0]},{value[1]}"
        for inner in value:
            if isinstance(inner, list | dict):
                yield from _inks(inner, searched, depth + 1, bare)
