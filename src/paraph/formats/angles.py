"""How the pen was held, as azimuth and altitude in degrees."""

from collections.abc import Mapping

import numpy as np

from paraph.formats import headers
from paraph.formats.cells import Column
from paraph.signature import Floats


def from_columns(roles: Mapping[str, Column]) -> dict[str, Floats]:
    if "azimuth" in roles and "altitude" in roles:
        azimuth, altitude = roles["azimuth"].numbers(0), roles["altitude"].numbers(0)
        unit = headers.DEGREES.get(headers.parse(roles["azimuth"].name).unit)
        return in_degrees(azimuth, altitude, unit)
    if "tiltx" in roles and "tilty" in roles:
        return _from_tilts(roles["tiltx"].numbers(0), roles["tilty"].numbers(0))
    return {}


def from_channels(values: Mapping[str, Floats], *names: str) -> dict[str, Floats]:
    """Read degrees, given a format's names for azimuth, altitude and the tilts along x and y."""
    azimuth, altitude, tilt_x, tilt_y = map(values.get, names)
    if azimuth is not None and altitude is not None:
        return in_degrees(azimuth, altitude, unit=1.0)
    return {} if tilt_x is None or tilt_y is None else _from_tilts(tilt_x, tilt_y)


def in_degrees(azimuth: Floats, altitude: Floats, unit: float | None = None) -> dict[str, Floats]:
    """Convert at `unit` degrees a count, or by what a right angle allows the altitude to be in."""
    if not (azimuth.any() or altitude.any()):
        return {}
    steepest = np.abs(altitude).max()
    if unit is None:
        unit = headers.DEGREES["rad"] if steepest < 1.6 else 1.0 if steepest <= 90 else 0.1
    return {"azimuth": (azimuth * unit).round(6), "altitude": (altitude * unit).round(6)}


def _from_tilts(tilt_x: Floats, tilt_y: Floats) -> dict[str, Floats]:
    """Convert the pen's lean along each axis, in degrees, as W3C Pointer Events does."""
    if not (tilt_x.any() or tilt_y.any()):
        return {}
    across, along = np.tan(np.radians(tilt_x)), np.tan(np.radians(tilt_y))
    return {
        "azimuth": np.degrees(np.arctan2(along, across)) % 360,
        "altitude": np.degrees(np.arctan2(1, np.hypot(across, along))),
    }
