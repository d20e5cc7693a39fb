"""What a column's name says that it holds, and in which unit."""

import re
from functools import lru_cache
from typing import NamedTuple

SECONDS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"], 1e-3),
    **dict.fromkeys(["us", "usec", "micros", "microsecond", "microseconds"], 1e-6),
    **dict.fromkeys(["ns", "nsec", "nanos", "nanosecond", "nanoseconds"], 1e-9),
    "min": 60.0,
}
MILLIMETERS = {"mm": 1.0, "cm": 10.0, "m": 1e3, "in": 25.4, "inch": 25.4, "himetric": 0.01}
DEGREES = {
    **dict.fromkeys(["deg", "degree", "degrees"], 1.0),
    **dict.fromkeys(["rad", "radian", "radians"], 57.29577951308232),
}
_UNITS = {*SECONDS, *MILLIMETERS, *DEGREES, "px", "pixel", "pixels", "pt", "n", "raw", "norm"}

_AXIS = (
    "? pos? ?pos position? ?position coord? ?coord coordinate? ?coordinate ?axis pen? point? "
    "offset? client? page? screen? spline? location? touch?"
)
# Names without case, spaces or unit. Where a table has two for one role, the earlier one wins.
_NAMES = {
    "x": _AXIS.replace("?", "x"),
    "y": _AXIS.replace("?", "y"),
    "t": "t time timestamp tstamp ts timecount sensortimestamp elapsed elapsedtime timeelapsed "
    "timeoffset eventtime epoch unixtime datetime",
    "dt": "dt deltat deltatime timedelta",
    "pressure": "pressure p press pres penpressure sensorpressure normalpressure force f",
    "contact": "buttons pendown ispendown isdown down penstatus penstate contact touching touch "
    "sw tip tipswitch onsurface buttonstatus button pen status state",
    "lifted": "penup ispenup up inair hover hovering",
    "event": "event eventtype action phase type",
    "stroke": "stroke strokeid strokeindex strokeidx strokenumber strokenum strokeno strokenr "
    "segment trace traceid",
    "starts": "newstroke strokestart startofstroke",
    "ends": "endpts strokeend endofstroke eos",
    "azimuth": "azimuth azimuthangle sensorazimuth az",
    "altitude": "altitude altitudeangle sensoraltitude elevation alt tilt",
    "tiltx": "tiltx xtilt",
    "tilty": "tilty ytilt",
    "pointer": "pointerid touchid",
    "tool": "pointertype tooltype",
    "owner": "signature signatureid signatureno sigid sampleid sample writer writerid user userid "
    "subject subjectid signer person participant name attempt trial session sitting file filename "
    "id",
}
_ROLES = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}


class Header(NamedTuple):
    key: str
    unit: str
    role: str | None
    rank: int


@lru_cache(maxsize=1024)
def parse(name: str) -> Header:
    """Read a name such as `Time (ms)`, `time_ms` or `timeMs`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).casefold().replace("\u03bc", "u")
    plain, *bracketed = re.split(r"[(\[]", spaced, maxsplit=1)
    words, unit = re.findall(r"\w+", plain.replace("_", " ")), squeeze("".join(bracketed))
    if "".join(words) not in _ROLES and words and words[-1] in _UNITS and not unit:
        unit = words.pop()
        if words[-1:] == ["in"]:
            words.pop()
        if not words and unit in SECONDS and len(unit) > 1 and unit != "min":
            words = ["time"]
    key = "".join(words)
    return Header(key, unit, *_ROLES.get(key, (None, 0)))


def squeeze(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def has_axes(names: list[str]) -> bool:
    return {"x", "y"} <= {parse(name).role for name in names}
