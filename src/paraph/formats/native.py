"""Our own JSON, which keeps everything that a `Signature` recorded. See docs/formats.md."""

import json
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.errors import FormatError
from paraph.signature import AirPath, Signature

VERSION = 1
_ARRAYS = ("x", "y", "t", "pressure", "stroke")
_AIR_ARRAYS = ("x", "y", "t", "before")
_FIELDS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(_ARRAYS, list),
    "format": str,
    "version": object,
    "channels": dict,
    "air": dict,
    "units_per_mm": (int, float),
    "device": str,
    "recorded_at": str,
}


def write(signature: Signature) -> bytes:
    return json.dumps(to_document(signature), separators=(",", ":")).encode() + b"\n"


def claims(document: Any) -> bool:
    return isinstance(document, dict) and document.get("format") == "paraph"


def to_document(signature: Signature) -> dict[str, Any]:
    """Return a signature as the plain values of its JSON."""
    document = {
        "format": "paraph",
        "version": VERSION,
        **_lists(signature, _ARRAYS),
        "channels": {name: listed(values) for name, values in signature.channels.items()} or None,
        "air": signature.air and _lists(signature.air, _AIR_ARRAYS),
        "units_per_mm": signature.units_per_mm and float(signature.units_per_mm),
        "device": signature.device,
        "recorded_at": signature.recorded_at and signature.recorded_at.isoformat(),
    }
    return {name: value for name, value in document.items() if value is not None}


def from_document(document: Any) -> Signature:
    """Return the signature in parsed JSON, exactly as written: nothing is guessed or repaired."""
    if not claims(document):
        raise FormatError('is not paraph JSON, which has "format": "paraph"')
    if document.get("version") not in (VERSION, str(VERSION)):
        raise FormatError(f'"version" must be {VERSION}: a later one needs a newer paraph')
    fields = {name: value for name, value in document.items() if value is not None}
    for name, value in fields.items():
        if name not in _FIELDS:
            raise FormatError(f"{name[:40]!r} is not a field of paraph JSON")
        if not isinstance(value, _FIELDS[name]):
            raise FormatError(f'"{name}" is of the wrong type')
    return Signature(
        fields.get("x", []),
        fields.get("y", []),
        fields.get("t"),
        fields.get("pressure"),
        fields.get("stroke"),
        channels=fields.get("channels"),
        air=_air(fields["air"]) if "air" in fields else None,
        units_per_mm=fields.get("units_per_mm"),
        device=fields.get("device"),
        recorded_at=_date(fields["recorded_at"]) if "recorded_at" in fields else None,
    )


def listed(values: NDArray[Any]) -> list[float]:
    """Return values for writing, as integers if all are whole: those are shorter and quicker."""
    whole = values.astype(np.int64)
    return (whole if (whole == values).all() else values).tolist()  # type: ignore[no-any-return]


def _lists(holder: object, names: tuple[str, ...]) -> dict[str, list[float]]:
    return {name: listed(each) for name in names if (each := getattr(holder, name)) is not None}


def _air(fields: dict[str, Any]) -> AirPath:
    return AirPath(
        fields.get("x", []), fields.get("y", []), fields.get("t"), fields.get("before", [])
    )


def _date(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise FormatError('"recorded_at" is not an ISO 8601 date') from None
