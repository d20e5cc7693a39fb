"""A signature as InkML, with explicit values."""

import numpy as np

from paraph.formats.limits import MAX_STROKES, check
from paraph.signature import Floats, Signature

_DOCUMENT = """\
<?xml version="1.0" encoding="UTF-8"?>
<ink xmlns="http://www.w3.org/2003/InkML">
  <traceFormat>
{channels}  </traceFormat>
{traces}</ink>
"""


def write(signature: Signature) -> bytes:
    check(len(signature.strokes), MAX_STROKES, "strokes")
    scale, length = (signature.units_per_mm, "mm") if signature.units_per_mm else (1, "dev")
    t = signature.t
    recorded = {
        ("X", length): signature.x / scale,
        ("Y", length): (0.0 - signature.y) / scale,
        ("T", "ms"): None if t is None else ((t - t[0]) * 1e3).round(3),
        ("F", "dev"): signature.pressure,
        ("OA", "deg"): signature.channels.get("azimuth"),
        ("OE", "deg"): signature.channels.get("altitude"),
    }
    columns = {key: _decimals(values) for key, values in recorded.items() if values is not None}
    points = [" ".join(row) for row in zip(*columns.values(), strict=True)]
    return _DOCUMENT.format(
        channels="".join(
            f'    <channel name="{name}" type="decimal" units="{unit}"/>\n'
            for name, unit in columns
        ),
        traces="".join(
            f"  <trace>{', '.join(points[part])}</trace>\n" for part in signature.strokes
        ),
    ).encode()


def _decimals(values: Floats) -> list[str]:
    return [np.format_float_positional(value, trim="-") for value in values]
