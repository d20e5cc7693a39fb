"""What was read from a file, as plain values."""

from typing import Any

import numpy as np

from paraph.errors import ParaphError
from paraph.formats.clock import usual_step
from paraph.methods.events import Events
from paraph.signature import Signature


def describe(signature: Signature) -> dict[str, Any]:
    recorded = {"t": signature.t, "pressure": signature.pressure, **signature.channels}
    return {
        "source": signature.source,
        "points": len(signature),
        "strokes": len(signature.strokes),
        "duration": signature.duration,
        "rate": _rate(signature),
        "channels": ["x", "y", *(name for name, each in recorded.items() if each is not None)],
        "device": signature.device,
        "recorded_at": signature.recorded_at and signature.recorded_at.isoformat(),
        "repairs": signature.repairs,
        "events": _events(signature),
    }


def _rate(signature: Signature) -> float | None:
    if signature.t is None or not signature.duration:
        return None
    return round(1 / max(usual_step(np.diff(signature.t)), 1e-6), 1)


def _events(signature: Signature) -> str:
    try:
        return str(Events().encode(signature))
    except ParaphError as error:
        return f"none: {error}"
