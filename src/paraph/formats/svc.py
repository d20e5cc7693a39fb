"""`.svc`: a count, then `x y time pen_status azimuth tilt pressure`, with hover rows."""

from paraph.formats import angles, timing
from paraph.formats.rows import assemble
from paraph.formats.source import Source
from paraph.signature import Signature


def read(source: Source) -> Signature:
    x, y, stamps, status, azimuth, altitude, pressure = source.sheet.numbers(7)
    notes = source.sheet.miscount()
    return assemble(
        x,
        y,
        (stamps - stamps[0]) * timing.infer_unit(stamps, notes),
        pressure,
        touching=status != 0,
        channels=angles.in_degrees(azimuth, altitude),
        repairs=notes,
    )
