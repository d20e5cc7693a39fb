"""Topaz SigString: hex text of an unencrypted signature in compression mode 0 or 1."""

import re

import numpy as np

from paraph.errors import FormatError
from paraph.formats.limits import check_points, several
from paraph.formats.rows import assemble, numbered
from paraph.formats.source import Source
from paraph.signature import Floats, Integers, Signature

_COUNTS = re.compile(rb"(\d{1,9})\r?\n(\d{1,9})\r?\n")
_UNKNOWN = (
    "is a Topaz SigString that is damaged, encrypted or in a lossy mode: "
    "export it with SigCompressionMode 0 and EncryptionMode 0"
)


def read(source: Source) -> Signature:
    content = source.text.strip().strip('"').encode(errors="replace")
    if not _COUNTS.match(content):  # A .sig file holds mode 0 without the hex.
        try:
            content = bytes.fromhex(content.translate(None, b" \t\r\n").decode())
        except ValueError:
            raise FormatError(_UNKNOWN) from None
    counts = _COUNTS.match(content)
    points, stroke = _mode_0(content, counts) if counts else _mode_1(content)
    return assemble(points[:, 0], points[:, 1], stroke=stroke, y_down=True)


def _mode_0(content: bytes, counts: re.Match[bytes]) -> tuple[Floats, Integers]:
    count, strokes = map(int, counts.groups())
    check_points(max(count, strokes))
    lines = content[counts.end() :].split(b"\n", count + strokes)
    if re.search(rb"(?m)^\d+ -?\d+\r?\n\d+ -?\d+\r?$", b"".join(lines[count + strokes :])):
        raise several("more points follow the last stroke")
    try:
        pairs = [line.split(None, 2) for line in lines[:count]]
        points = np.array(pairs, np.int64).reshape(count, 2)
        bounds = np.array(lines[count : count + strokes], np.int64).reshape(strokes)
    except (ValueError, OverflowError):
        raise FormatError(_UNKNOWN) from None
    if (np.diff(bounds, prepend=0, append=count) < 0).any():
        raise FormatError(_UNKNOWN)
    if strokes and bounds[0] and bounds[-1] == count - 1:  # Strokes' last points, not their first.
        bounds += 1
    return points.astype(np.float64), np.searchsorted(bounds, np.arange(count), side="right")


def _mode_1(content: bytes) -> tuple[Floats, Integers]:
    """How a long step is coded is not known, so the lengths must add up exactly."""
    strokes, offset, total = [], 2, 0
    for _ in range(int.from_bytes(content[:2], "little")):
        count = int.from_bytes(content[offset : offset + 2], "little")
        end = offset + 4 + 2 * count
        if count == 0 or end > len(content):
            raise FormatError(_UNKNOWN)
        check_points(total := total + count)
        start = np.frombuffer(content, "<u2", 2, offset + 2)
        steps = np.frombuffer(content[offset + 6 : end], np.int8)
        strokes.append(np.append(start, steps).reshape(-1, 2).cumsum(axis=0, dtype=np.float64))
        offset = end
    if offset != len(content) or not strokes:
        raise FormatError(_UNKNOWN)
    return np.concatenate(strokes), numbered([len(stroke) for stroke in strokes])
