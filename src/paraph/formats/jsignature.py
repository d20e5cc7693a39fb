"""jSignature's base30 text. Its native form is JSON strokes, which `documents` reads."""

import re

import numpy as np

from paraph.errors import FormatError
from paraph.formats.limits import MAX_STROKES, check, check_points, several
from paraph.formats.rows import assemble, numbered
from paraph.formats.source import Source
from paraph.signature import Floats, Signature

PREFIX = "image/jsignature;base30"
_FIRST = "0123456789abcdefghijklmnopqrst"
_FURTHER = "uvwxyzABCDEFGHIJKLMNOPQRSTUVWX"
_AS_FIRST = str.maketrans(_FURTHER, _FIRST)
_NUMBER = re.compile(f"([YZ]?)([{_FIRST}][{_FURTHER}]{{0,5}})")


def read(source: Source) -> Signature:
    return decode(source.text)


def decode(text: str) -> Signature:
    if text.count(PREFIX) > 1:
        raise several("there is more than one base30 string")
    code = text.rpartition(",")[2].strip().strip('"')
    check_points(sum(map(code.count, _FIRST)) // 2)
    check(code.count("_") // 2, MAX_STROKES, "strokes")
    if "\n" in code and all("_" in line for line in code.split("\n", 2)[:2]):
        raise several("there is one on each line, unless one was wrapped")
    runs = [_run(run, n // 2 + 1) for n, run in enumerate("".join(code.split()).split("_"))]
    lengths = [len(run) for run in runs[::2]]
    if lengths != [len(run) for run in runs[1::2]]:
        raise FormatError("is cut short or damaged: a stroke's x and y differ in length")
    x, y = np.concatenate(runs[::2]), np.concatenate(runs[1::2])
    return assemble(x, y, stroke=numbered(lengths), y_down=True)


def _run(run: str, stroke: int) -> Floats:
    """Sum differences, whose sign holds until the next Y (plus) or Z (minus)."""
    sign, steps, end = 1, [], 0
    while match := _NUMBER.match(run, end):
        sign = {"Y": 1, "Z": -1}.get(match[1], sign)
        steps.append(sign * int(match[2].translate(_AS_FIRST), 30))
        end = match.end()
    if end < len(run):
        raise FormatError(f"stroke {stroke}: is not jSignature's base30")
    return np.cumsum(steps, dtype=np.float64)
