"""Write signature_pad's JSON, as its `fromData` takes it. `documents` reads it."""

import json

import numpy as np

from paraph.formats.limits import MAX_STROKES, check
from paraph.formats.native import listed
from paraph.signature import Signature

_STYLE = {"penColor": "black", "dotSize": 0, "minWidth": 0.5, "maxWidth": 2.5}
_WIDTH = 500  # Pixels, which a usual canvas holds.


def write(signature: Signature) -> bytes:
    check(len(signature.strokes), MAX_STROKES, "strokes")
    x, y = signature.x - signature.x.min(), signature.y.max() - signature.y
    zoom = _WIDTH / max(x.max(), y.max(), 1e-9)
    # A clock that stands still reads back as no time, and so claims none that was never recorded.
    t = np.zeros(len(x)) if signature.t is None else signature.t - signature.t[0]
    pressure = np.zeros(len(x)) if signature.pressure is None else signature.pressure
    columns = {
        "time": listed((t * 1e3).round(3)),
        "x": listed((x * zoom).round(6)),
        "y": listed((y * zoom).round(6)),
        "pressure": listed((pressure / max(1, pressure.max())).round(9)),
    }
    points = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    groups = [_STYLE | {"points": points[stroke]} for stroke in signature.strokes]
    return json.dumps(groups, separators=(",", ":")).encode() + b"\n"
