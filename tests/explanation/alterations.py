"""Changes to one passage of a signature. Each returns it, and the passage's new place in time."""

import numpy as np

from paraph.signature import Signature, steady_clock


def passage(signature, start, length=0.16):
    return slice(int(start * len(signature)), int((start + length) * len(signature)))


def _result(signature, part, **changes):
    fields = {name: getattr(signature, name) for name in ("x", "y", "t", "pressure", "stroke")}
    altered = Signature(**fields | changes)
    return altered, tuple(steady_clock(altered)[[part.start, part.stop - 1]])


def looped(signature, part):
    """The pen circles where it should not."""
    along = np.linspace(0, 1, part.stop - part.start)
    loops = np.zeros(len(signature), complex)
    radius = 0.8 * min(signature.x.std(), signature.y.std())
    loops[part] = radius * np.sin(np.pi * along) ** 0.5 * np.exp(2j * np.pi * 3 * along)
    return _result(signature, part, x=signature.x + loops.real, y=signature.y + loops.imag)


def slowed(signature, part):
    """The same ink, drawn at a quarter of the speed."""
    count = 4 * (part.stop - part.start)
    inside = np.linspace(part.start, part.stop - 1, count)
    at = np.concatenate((np.arange(part.start), inside, np.arange(part.stop, len(signature))))
    lifted = signature.stroke[np.floor(at).astype(int)] != signature.stroke[np.ceil(at).astype(int)]
    at, count = at[~lifted], count - lifted.sum()
    steps = np.diff(signature.t, prepend=signature.t[0])
    steps[part] *= 4
    fields = {"x": signature.x, "y": signature.y, "t": steps.cumsum()}
    fields |= {} if signature.pressure is None else {"pressure": signature.pressure}
    changes = {name: np.interp(at, np.arange(len(steps)), each) for name, each in fields.items()}
    stroke = signature.stroke[at.astype(int)]
    return _result(signature, slice(part.start, part.start + count), stroke=stroke, **changes)


def skipped(signature, part):
    """The passage is left out, with the time that it took."""
    steps = np.diff(signature.t, prepend=signature.t[0])
    fields = {"x": signature.x, "y": signature.y, "t": steps}
    fields |= {"stroke": signature.stroke + (np.arange(len(steps)) >= part.stop)}
    fields |= {} if signature.pressure is None else {"pressure": signature.pressure}
    changes = {name: np.delete(each, part) for name, each in fields.items()}
    changes["t"] = changes["t"].cumsum()
    return _result(signature, slice(part.start - 1, part.start + 1), **changes)


def highlighted(explanation, span):
    """Tell whether the worst passage is centred in the span or, for a cut, reaches it."""
    room = 0.04 * steady_clock(explanation.probe)[-1]
    return any(
        span[0] - room <= worst.middle <= span[1] + room
        or worst.probe[0] - room <= span[0] <= span[1] <= worst.probe[1] + room
        for worst in explanation.passages[:1]
    )
