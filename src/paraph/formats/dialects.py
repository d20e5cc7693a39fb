"""Devices and corpora whose tables are known by the names of their columns."""

from collections.abc import Set
from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    """What a table's origin settles. `y_down` is None where nothing does."""

    y_down: bool | None = None
    time_unit: str = ""
    units_per_mm: float | None = None


PLAIN = Dialect()
SCREEN = Dialect(y_down=True)
SIGNATURE_PAD = Dialect(y_down=True, time_unit="ms")
MOBISIG = Dialect(y_down=True, time_unit="ms")
SUSIG = Dialect(y_down=False, time_unit="ms")
STU = Dialect(y_down=True, time_unit="ms", units_per_mm=100.0)

_NAMED = {"mobisig": MOBISIG, "susig": SUSIG, "stu": STU}
_TELLTALES = {
    MOBISIG: ["fingerarea velocityx velocityy"],
    SUSIG: ["tstamp endpts"],
    STU: ["sw rdy", "sw timecount", "sw sequence", "sw seq", "contact seq"],
    SCREEN: [
        *["clientx", "offsetx", "pagex", "screenx", "locationx", "touchx", "splinex"],
        *["pointertype", "pointerid", "buttons tiltx"],
    ],
}


def recognize(keys: Set[str], format: str | None, default: Dialect) -> Dialect:
    if format in _NAMED:
        return _NAMED[format]
    for dialect, telltales in _TELLTALES.items():
        if any(keys >= set(telltale.split()) for telltale in telltales):
            return default if dialect is SCREEN and default.y_down else dialect
    return default
