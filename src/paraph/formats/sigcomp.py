"""SigComp `.hwr`: `x y pressure` at 200 Hz. The 2009 files add an id, a count and two angles."""

import numpy as np

from paraph.formats.rows import assemble
from paraph.formats.source import Source
from paraph.signature import Signature

_RATE = 200.0


def read(source: Source) -> Signature:
    x, y, pressure, *angles = source.sheet.numbers(3, 5)
    return assemble(
        x,
        y,
        np.arange(len(x)) / (source.rate or _RATE),
        pressure,
        touching=pressure > 0,
        channels={"azimuth": angles[0] / 10, "altitude": angles[1] / 10} if angles else None,
        units_per_mm=100.0 if angles else None,
        repairs=source.sheet.miscount(),
        source=source.name,
    )
