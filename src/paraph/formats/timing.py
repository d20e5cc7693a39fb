"""A table's column of time, in whatever unit or spelling, as seconds."""

import numpy as np

from paraph.errors import FormatError
from paraph.formats import headers
from paraph.formats.cells import Column
from paraph.formats.clock import usual_step
from paraph.signature import Floats

_FEW = 10  # Points. So few are no signature, and show nothing about a clock.
_STEPS = (0.0005, 0.25)  # Seconds between samples. The units' ranges are too narrow to overlap.
_UNITS = {"seconds": 1.0, "milliseconds": 1e-3, "microseconds": 1e-6, "nanoseconds": 1e-9}
_NAME_IT = "name its unit, as in 't (ms)' or --columns x,y,t_ms"


def seconds(column: Column, rate: float | None, notes: list[str], unit: str = "") -> Floats | None:
    """Return seconds from the first row, or None where `rate` must stand in for a useless clock."""
    header = headers.parse(column.name)
    unit = header.unit or unit
    if (stamps := column.times_of_day()) is not None:
        unit = "s"
    else:
        stamps = column.numbers()
    if header.role == "dt":
        stamps = stamps.cumsum()
    if unit and unit not in headers.SECONDS:
        raise FormatError(f"the unit of {column.name[:40]!r} is not s, ms, µs or ns")
    steps = np.diff(stamps)
    if len(steps) >= _FEW and (flaw := _flaw(steps, headers.SECONDS.get(unit))):
        if rate:
            return None
        raise FormatError(f"{column.name[:40]!r} {flaw}, or give --rate")
    elapsed: Floats = stamps - stamps[0]
    return elapsed * (headers.SECONDS[unit] if unit else infer_unit(stamps, notes))


def infer_unit(stamps: Floats, notes: list[str]) -> float:
    """Return seconds per count: the one unit in which a pen would be sampled at this pace."""
    steps = np.diff(stamps)
    if not (steps > 0).any():
        return 1.0
    step = usual_step(steps) * (steps != 0).mean()  # Stamps may come in bursts of equal ones.
    units = _UNITS
    if 20_000 < stamps[0] < 80_000 and step < 1e-5:
        units = {"a spreadsheet's days": 86_400.0}
    elif 1e17 < stamps[0] < 7e17:
        units = {"Windows' ticks of 100 ns": 1e-7}
    for name, unit in units.items():
        if _STEPS[0] <= step * unit <= _STEPS[1] or (len(steps) < _FEW and step * unit < 1):
            notes.append(f"time has no unit, and was taken as {name} from its steps")
            return unit
    raise FormatError(f"the steps of time fit no pen's rate in s, ms, µs or ns: {_NAME_IT}")


def _flaw(steps: Floats, unit: float | None) -> str | None:
    if unit is None and (steps == 1).all():
        return f"counts up by one, like a row number: {_NAME_IT}"
    if (steps == 0).mean() > 0.8 and steps.any() and usual_step(steps) * (unit or 1) == 1:
        return "ticks in whole seconds, too coarsely to time a pen: save its fractions"
    return None
