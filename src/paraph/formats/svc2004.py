"""SVC2004: a count, then `x y ms button`, and in Task 2 `azimuth altitude pressure` too.

SCUT-MMSIG has the same columns with no count, and on its tablet no time either.
"""

from paraph.formats.rows import Y_WAS_ASSUMED, assemble
from paraph.formats.source import Source
from paraph.signature import Signature


def read(source: Source) -> Signature:
    x, y, *rest = source.sheet.numbers(3, 4, 7)
    t = rest.pop(0) / 1e3 if len(rest) > 1 else None
    button, *pen = rest
    notes = source.sheet.miscount()
    if source.sheet.count is None:
        notes.append(Y_WAS_ASSUMED)
    return assemble(
        x,
        y,
        t,
        pen[2] if pen else None,
        stroke=(button == 0).cumsum(),  # 0 marks a stroke's first point, not a point in the air.
        channels={"azimuth": pen[0] / 10, "altitude": pen[1] / 10} if pen else None,
        repairs=notes,
        source=source.name,
    )
