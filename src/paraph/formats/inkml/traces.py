"""The text of an InkML trace: points split by commas, whose values may be differences."""

import re
from contextlib import suppress

import numpy as np

from paraph.errors import FormatError
from paraph.formats.cells import MAX_MAGNITUDE
from paraph.signature import Floats

_VALUE = re.compile(
    r"""\s*([!'"]?)\s*(-?\s?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|-?#[0-9A-F]{1,15}|[TF*?])""",
    re.ASCII,
)
_MAX_POINT = 2_000  # Characters.


def decode(text: str, regular: int, width: int) -> Floats:
    """Return a row for each point, with `regular` values and perhaps more, up to `width`."""
    points = [point.strip() for point in text.strip().rstrip(",").split(",")]
    if max(map(len, points)) > _MAX_POINT:
        raise FormatError("has a point with too many values")
    grid = None
    if all(points):
        with suppress(ValueError):
            grid = np.array([point.split(None, width) for point in points], dtype=np.float64)
    if grid is None or grid.shape[1] != width:
        rows = [_values(point, number, regular, width) for number, point in enumerate(points, 1)]
        grid = np.array([_channel(values) for values in zip(*rows, strict=True)]).T
    if not (np.abs(grid) <= MAX_MAGNITUDE).all():
        raise FormatError("has a value out of range")
    return grid


def _values(point: str, number: int, regular: int, width: int) -> list[tuple[str, str]]:
    values, end = [], 0
    while match := _VALUE.match(point, end):
        values.append((match[1], match[2]))
        end = match.end()
    if end < len(point) or not regular <= len(values) <= width:
        raise FormatError(f"point {number}: does not hold a value for each of {regular} channels")
    return values + [("", "?")] * (width - len(values))


def _channel(values: tuple[tuple[str, str], ...]) -> list[float]:
    """Each channel remembers its own mode: explicit (!), difference (') or second one (")."""
    decoded = []
    mode, value, step, number = "!", 0.0, 0.0, 0.0
    for prefix, token in values:
        mode = prefix or mode
        if token != "?":
            number = number if token == "*" else _number(token)
            step = number - value if mode == "!" else number if mode == "'" else step + number
            value = number if mode == "!" else value + step
        decoded.append(value)
    return decoded


def _number(token: str) -> float:
    if token in "TF":
        return float(token == "T")
    return int(token.replace("#", ""), 16) if "#" in token else float("".join(token.split()))
