"""The shapes that points take in JSON, each reduced to a table.

Points grouped into strokes come from screens, so y grows downwards. Others are a plain table.
"""

from itertools import chain, groupby
from typing import Any

import numpy as np

from paraph.errors import FormatError
from paraph.formats import dialects, headers, native, table
from paraph.formats.cells import Column
from paraph.formats.limits import MAX_COLUMNS, MAX_LINES, MAX_STROKES, check, check_points, several
from paraph.formats.source import Source
from paraph.signature import Signature

_POSITIONS = ("location", "position", "offset", "point")  # Keys that hold a point's x and y.
_PAD_KEYS = {"penColor", "color"}

Arrays = dict[str, list[Any]]


def is_ink(value: Any, bare: bool) -> bool:
    if isinstance(value, dict):
        return _is_arrays(value) or _is_split(value)
    return _is_points(value, bare) or _is_strokes(value, bare)


def is_ranges(ink: Any) -> bool:
    """Tell metadata such as {"x": [0, 1024], "y": [0, 768]} from points."""
    return isinstance(ink, dict) and all(isinstance(v, list) and len(v) == 2 for v in ink.values())


def read_ink(ink: Any, source: Source) -> Signature:
    dialect = dialects.PLAIN
    if isinstance(ink, dict):
        arrays = _from_rows([ink["columns"], *ink["data"]]) if _is_split(ink) else _from_arrays(ink)
    elif not _is_points(ink, bare=True):
        arrays = _from_strokes(ink, guess=not source.columns)
        first = _first(ink)
        from_pad = any(
            isinstance(each, dict) and _PAD_KEYS & each.keys() for each in (first, _first(first))
        )
        dialect = dialects.SIGNATURE_PAD if from_pad and "time" in arrays else dialects.SCREEN
    elif "lx" in _first(ink):
        arrays, dialect = _from_segments(ink), dialects.SCREEN
    elif None in ink:  # Flutter apps put null between strokes.
        strokes = [list(run) for lifted, run in groupby(ink, lambda p: p is None) if not lifted]
        arrays, dialect = _from_strokes(strokes, guess=False), dialects.SCREEN
    else:
        arrays = _from_points(ink)
    names = source.columns
    if names and "stroke" in arrays and len(names) == len(arrays) - 1:
        names = [*names, "stroke"]
    columns = [Column(name, cells) for name, cells in arrays.items()]
    return table.read_columns(columns, Source("", None, source.format, source.rate, names), dialect)


def from_quick_draw(strokes: list[Any]) -> list[Any]:
    """Name the arrays of each stroke: x, y, and perhaps milliseconds."""
    if not all(isinstance(stroke, list) and isinstance(_first(stroke), list) for stroke in strokes):
        return strokes
    return [dict(zip(("x", "y", "t_ms"), stroke, strict=False)) for stroke in strokes]


def _first(items: Any) -> Any:
    if not isinstance(items, list):
        return None
    return next((item for item in items if item is not None and item != []), None)


def _has_axes(names: Any) -> bool:
    return len(names) <= MAX_COLUMNS and headers.has_axes([str(name) for name in names])


def _is_arrays(value: dict[str, Any]) -> bool:
    return _has_axes([key for key, cells in value.items() if _as_array(cells) is not None])


def _as_array(cells: Any) -> list[Any] | None:
    if isinstance(cells, dict) and cells and next(iter(cells)).isdigit():  # pandas, with an index.
        return list(cells.values())
    return cells if isinstance(cells, list) else None


def _is_split(value: dict[str, Any]) -> bool:
    names, rows = value.get("columns"), value.get("data")
    return isinstance(names, list) and isinstance(rows, list) and _has_axes(names)


def _is_points(value: Any, bare: bool) -> bool:
    point = _first(value)
    if isinstance(point, dict):
        check(len(point), MAX_LINES, "keys in a JSON object")
        scalars = [key for key, cell in _flat(point).items() if not isinstance(cell, list | dict)]
        return _has_axes(scalars) or {"lx", "ly", "mx", "my"} <= point.keys()
    row = isinstance(point, list) and len(point) > 1
    return bare and row and all(isinstance(cell, int | float | str | None) for cell in point)


def _is_strokes(value: Any, bare: bool) -> bool:
    strokes = value if isinstance(value, list) else []
    stroke = _first(strokes)
    if isinstance(stroke, dict) and not native.claims(stroke):
        return any(map(_points_of, strokes[:10]))
    return _is_points(stroke, bare)


def _points_of(stroke: Any) -> Any:
    if not isinstance(stroke, dict):
        return stroke
    if _is_arrays(stroke):
        return stroke
    return next((v for key, v in stroke.items() if _is_points(v, key.lower() == "points")), None)


def _flat(point: dict[str, Any]) -> dict[str, Any]:
    for key in _POSITIONS:
        if isinstance(inner := point.get(key), list):
            inner = dict(zip("xy", inner, strict=False))
        if isinstance(inner, dict):
            return {name: cell for name, cell in point.items() if name != key} | inner
    return point


def _from_arrays(value: dict[str, Any]) -> Arrays:
    arrays = {key: cells for key in value if (cells := _as_array(value[key])) is not None}
    points = max(len(cells) for key, cells in arrays.items() if headers.parse(key).role == "x")
    check_points(points)
    return arrays | {
        key: [value[key]] * points for key in value.keys() & {"pointerType"} - set(arrays)
    }


def _from_points(points: list[Any]) -> Arrays:
    check_points(len(points) - 1)
    if isinstance(_first(points), list):
        return _from_rows(points)
    for number, point in enumerate(points, 1):
        if not isinstance(point, dict):
            raise FormatError(f"point {number}: is not an object like the others")
    if not _first(points).keys().isdisjoint(_POSITIONS):
        points = [_flat(point) for point in points]
    names = dict.fromkeys(chain.from_iterable(points))
    check(len(names), MAX_COLUMNS, "columns")
    return {name: [point.get(name) for point in points] for name in names}


def _from_rows(rows: list[Any]) -> Arrays:
    rows = [row for row in rows if row != []]
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(rows[0]):
            raise FormatError(f"row {number}: is not an array as long as the first")
    if _has_axes(rows[0]):
        if len(set(map(str, rows[0]))) < len(rows[0]):
            raise several("two columns have one name")
        return {str(name): cells for name, *cells in zip(*rows, strict=True)}
    check(len(rows[0]), MAX_COLUMNS, "columns")
    return {f"column {n}": list(cells) for n, cells in enumerate(zip(*rows, strict=True), 1)}


def _from_strokes(strokes: list[Any], guess: bool) -> Arrays:
    check(len(strokes), MAX_STROKES, "strokes")
    parts: list[Arrays] = []
    total = 0
    for number, stroke in enumerate(strokes, 1):
        points = _points_of(stroke)
        if isinstance(points, dict) or _is_points(points, bare=True):
            part = _from_arrays(points) if isinstance(points, dict) else _from_points(points)
        elif not points and not (isinstance(stroke, dict) and _has_axes(stroke)):
            continue
        else:
            raise FormatError(f"stroke {number}: is not a list of points")
        size = max(len(cells) for cells in part.values())
        check_points(total := total + size)
        parts.append(_with_stroke(part, size, stroke if isinstance(stroke, dict) else {}, number))
    names = dict.fromkeys(chain.from_iterable(parts))
    check(len(names), MAX_COLUMNS, "columns")
    arrays = {
        name: [cell for part in parts for cell in part.get(name, [None] * len(part["stroke"]))]
        for name in names
    }
    return _guessed(arrays) if guess and "column 1" in arrays else arrays


def _with_stroke(part: Arrays, size: int, stroke: dict[str, Any], number: int) -> Arrays:
    """Add to a stroke's points its number, and what it says about all of them."""
    if stroke.get("compositeOperation") == "destination-out":
        raise FormatError(f"stroke {number}: erases ink, so ask for the signature again")
    for name, cells in part.items():
        role = headers.parse(name).role
        if role and len(cells) != size:
            raise FormatError(
                f"stroke {number}: {name[:40]} has {len(cells)} values for {size} points"
            )
        if role == "stroke" and len(set(map(str, cells))) > 1:
            raise several(f"item {number} has strokes of its own")
    part = {name: cells for name, cells in part.items() if len(cells) == size and name != "stroke"}
    if "creationDate" in stroke and "timeOffset" in part:  # PencilKit's, both in seconds.
        date = Column("creationDate", [stroke["creationDate"]])
        start = date.numbers() if (clock := date.times_of_day()) is None else clock
        part["t_s"] = (start + Column("timeOffset", part.pop("timeOffset")).numbers()).tolist()
    for key, value in stroke.items():
        header = headers.parse(key)
        if header.role in ("owner", "tool") and header.key not in ("id", "name"):
            part.setdefault(key, [value] * size)
    return part | {"stroke": [number] * size}


def _guessed(arrays: Arrays) -> Arrays:
    """Name the values of `[x, y]`, and of `[x, y, t]` or `[x, y, t, pressure]` if t does rise."""
    *values, stroke = arrays.values()
    if len(values) > 2:
        steps = np.diff(Column("value 3", values[2]).numbers())
        if len(values) > 4 or (steps < 0).sum() > (steps > 0).sum() / 10 or not steps.any():
            raise FormatError(table.NAME_THE_COLUMNS)
    return dict(zip(("x", "y", "t", "pressure"), values, strict=False)) | {"stroke": stroke}


def _from_segments(segments: list[Any]) -> Arrays:
    """Read jQuery Signature Pad's lines, each from (mx, my) to (lx, ly)."""
    arrays = _from_points(segments)
    if not arrays.keys() >= {"lx", "ly", "mx", "my"}:
        raise FormatError("segments need lx, ly, mx and my")
    lx, ly, mx, my = (Column(name, arrays[name]).numbers() for name in ("lx", "ly", "mx", "my"))
    lifts = (mx[1:] != lx[:-1]) | (my[1:] != ly[:-1])
    return {"x": lx.tolist(), "y": ly.tolist(), "stroke": [0, *lifts.cumsum().tolist()]}
