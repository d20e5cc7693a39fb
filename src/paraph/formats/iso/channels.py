"""The standard's channels, and how their values become a signature."""

import math
from collections.abc import Mapping

import numpy as np

from paraph.errors import FormatError
from paraph.formats import angles, contact, timing
from paraph.formats.rows import assemble
from paraph.signature import Floats, Signature

MAGIC = b"SDI\0"
EDITION_2007 = b" 10\0"
EDITION_2014 = b"020\0"
# In the order of the inclusion mask's bits, highest first, which is also the order in a point.
NAMES = ("X", "Y", "Z", "VX", "VY", "AX", "AY", "T", "DT", "F", "S", "TX", "TY", "A", "E", "R")
SIGNED = ("X", "Y", "VX", "VY", "AX", "AY", "TX", "TY")
OFFSET = 32768  # Added to signed values.
HAS_SCALE = 0x80
CONSTANT = 0x04

_LEAST_PER_MM = 2.0  # A coarser scale is no real one: some writers put the pad's size there.


def point_type(names: list[str]) -> np.dtype[np.void]:
    return np.dtype([(name, "u1" if name == "S" else ">u2") for name in names])


def decode_scale(word: int) -> float:
    return math.ldexp(1 + (word & 0x7FF) / 2048, (word >> 11) - 16)


def encode_scale(scale: float) -> int:
    fraction, exponent = math.frexp(scale)
    return ((exponent + 15) << 11) + round((2 * fraction - 1) * 2048)


def to_signature(counts: Mapping[str, Floats], scales: Mapping[str, float], mm: float) -> Signature:
    """Divide counts by their scales. `mm` is the edition's unit of length, in millimetres."""
    if "X" not in counts or "Y" not in counts:
        raise FormatError("has no X or no Y channel")
    notes = ["y was taken to grow upwards, as the standard says; if it does not, give --flip-y"]
    values = {name: each / scales.get(name, 1.0) for name, each in counts.items()}
    x, y, per_mm = counts["X"], counts["Y"], None
    across, up = scales.get("X", 0) / mm, scales.get("Y", 0) / mm
    if min(across, up) >= (_LEAST_PER_MM if mm > 1 else 1e-3):
        y, per_mm = y * (across / up), across
    t = None
    if clock := next((name for name in ("T", "DT") if name in values), None):
        t = values["T"] if clock == "T" else values["DT"].cumsum()
        t = t if clock in scales else t * timing.infer_unit(t, notes)
    found = contact.from_switch(values.get("S"), values.get("F"))
    if t is not None and not found.known:
        found = contact.from_pauses(x, y, t, notes)
    return assemble(
        x,
        y,
        t,
        values.get("F"),
        **found._asdict(),
        channels=angles.from_channels(values, "A", "E", "TX", "TY"),
        units_per_mm=per_mm,
        repairs=notes,
    )
