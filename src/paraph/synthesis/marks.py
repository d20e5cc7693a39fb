"""Marks that are nobody's signature, and that a verifier must reject."""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from paraph.arguments import instance, number
from paraph.signature import NOMINAL_RATE, Floats, Signature, steady_clock
from paraph.synthesis.habits import rehearsed
from paraph.synthesis.movement import ARC, Plan, perform

_PAUSE = 0.2  # Seconds between a signature and an added scribble.


def scribble(rng: Generator, seconds: float = 2.0, *, rate: float = 100.0) -> Signature:
    """Return one stroke of aimless loops and zigzags."""
    instance("rng", rng, Generator)
    number("seconds", seconds, 0.1, 60)
    count = math.ceil(seconds / rng.uniform(0.09, 0.15)) + 1
    x = np.linspace(0, rng.uniform(10, 50), count) + rng.normal(0, 5, count)
    y = rng.uniform(1, 9, count) * (-1) ** np.arange(count)
    return perform(_plan(rng, x + 1j * y, rng.normal(rng.normal(), 1, count), seconds), rng, rate)


def line(rng: Generator) -> Signature:
    """Return a nearly straight, nearly level stroke."""
    instance("rng", rng, Generator)
    end = rng.uniform(30, 70) * np.exp(1j * rng.normal(0, 0.15))
    return perform(_plan(rng, [0, end], rng.normal(0, 0.08, 2), rng.uniform(0.5, 1.1)), rng)


def circle(rng: Generator) -> Signature:
    """Return a ring, drawn in quarters, that overshoots its start."""
    instance("rng", rng, Generator)
    quarter = rng.choice((-1, 1)) * np.pi / 2
    angles = rng.uniform(0, 2 * np.pi) + quarter * np.arange(6)
    targets = rng.uniform(8, 16) * rng.lognormal(0, 0.04, 6) * np.exp(1j * angles)
    plan = _plan(rng, targets, quarter, rng.uniform(0.7, 1.4))
    plan["blend"] = 0.45
    return perform(plan, rng)


def first_half(signature: Signature) -> Signature:
    """Return the first half of the points, as if the writer had been cut short."""
    instance("signature", signature, Signature)
    half = slice((len(signature) + 1) // 2)
    return signature.replace(
        x=signature.x[half],
        y=signature.y[half],
        t=None if signature.t is None else signature.t[half],
        pressure=None if signature.pressure is None else signature.pressure[half],
        stroke=signature.stroke[half],
        channels={name: values[half] for name, values in signature.channels.items()},
        air=None,
    )


def with_scribble(signature: Signature, rng: Generator) -> Signature:
    """Add a scribble, once to twice as long as the signature, over it and in its pressure range."""
    instance("signature", signature, Signature)
    instance("rng", rng, Generator)
    clock = steady_clock(signature)
    rate = 1 / np.median(np.diff(clock)) if len(signature) > 1 else NOMINAL_RATE
    seconds = np.clip(clock[-1] * rng.uniform(1, 2), 2, 30)
    extra = scribble(rng, seconds, rate=float(np.clip(rate, 10, 500)))

    def extended(own: Floats | None, added: Floats | None) -> Floats | None:
        if own is None or added is None:
            return None
        return np.append(own, own.min() + (added - added.min()) / np.ptp(added) * np.ptp(own))

    later = _PAUSE + steady_clock(extra)
    return signature.replace(
        x=extended(signature.x, extra.x),
        y=extended(signature.y, extra.y),
        t=None if signature.t is None else np.append(signature.t, signature.t[-1] + later),
        pressure=extended(signature.pressure, extra.pressure),
        stroke=np.append(signature.stroke, extra.stroke + signature.stroke[-1] + 1),
        channels=None,
        air=None,
    )


def _plan(rng: Generator, targets: ArrayLike, turns: ArrayLike, seconds: float) -> Plan:
    """Plan one stroke through the targets."""
    plan = np.zeros(np.size(targets), ARC)
    plan["target"], plan["turn"], plan["contact"][1:] = targets, turns, 1
    plan = rehearsed(plan, rng, scrawl=0.5)
    plan["seconds"] *= seconds / plan["seconds"][1:].sum()
    return plan
