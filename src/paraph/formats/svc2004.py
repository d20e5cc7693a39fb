"""SVC2004: a count, then `x y ms button`, and in Task 2 `azimuth altitude pressure` too."""

from paraph.formats.rows import assemble
from paraph.formats.source import Source
from paraph.signature import Signature


def read(source: Source) -> Signature:
    x, y, ms, button, *pen = source.sheet.numbers
    return assemble(
        x,
        y,
        ms / 1e3,
        pen[2] if pen else None,
        stroke=(button == 0).cumsum(),  # 0 marks a stroke's first point, not a point in the air.
        channels={"azimuth": pen[0] / 10, "altitude": pen[1] / 10} if pen else None,
    )
