"""The sigma-lognormal model: a movement is a sum of arcs that overlap in time.

Each arc heads for a virtual target with a lognormal speed profile. The next one starts before it
arrives, which rounds corners and opens loops. Points are complex numbers, in millimetres.
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from paraph.arguments import number
from paraph.signature import Floats, Signature

ARC = np.dtype(
    [
        ("target", complex),
        ("turn", float),  # Radians, anticlockwise, from the arc's start to its end.
        ("contact", float),  # The pen is down if positive. Near zero, a lift comes and goes.
        ("need", float),  # The arc is made if positive. Near zero, it comes and goes.
        ("seconds", float),  # Until the next arc takes over.
        ("blend", float),  # Width of the speed profile, as a share of `seconds`.
        ("sigma", float),  # The lognormal's log response time, which skews the profile.
        ("pressure", float),  # Of the device's range.
    ]
)
Plan = NDArray[np.void]  # Arcs in writing order. The first only brings the pen to its start.

_RELEASE = 0.012  # Seconds in which pressure falls before a lift.
_SENSOR_NOISE = 0.02  # Millimetres.


def steps(plan: Plan) -> NDArray[np.complex128]:
    """Return the chord of each arc."""
    chords = np.zeros(len(plan), complex)
    chords[1:] = plan["target"][1:] - plan["target"][:-1]
    return chords


def check_rate(rate: float) -> None:
    number("rate", rate, 10, 1_000)  # Hz.


def perform(
    plan: Plan, rng: Generator, rate: float = 100.0, *, tremor: float = 0.02, landing: float = 0.04
) -> Signature:
    """Record a plan on a tablet. `tremor` is in mm; pressure builds up over `landing` seconds."""
    check_rate(rate)
    ends = plan["seconds"].cumsum()
    middles = ends - plan["seconds"] / 2
    down = plan["contact"] > 0
    edges = np.flatnonzero(np.diff(down, append=False))
    landings, lifts = ends[edges[::2]], ends[edges[1::2]]

    t = np.arange(landings[0], lifts[-1], 1 / rate)
    stroke = landings.searchsorted(t, "right") - 1
    on_paper = t < lifts[stroke]
    t, stroke = t[on_paper], stroke[on_paper]

    touch = rng.uniform(0.35, 0.8, len(landings))  # The share of pressure missing at first.
    shake = _oscillations(t, rng)
    ink = _position(plan, middles, t) + tremor * (shake[0] + 1j * shake[1])
    pressure = np.interp(t, middles[down], plan["pressure"][down]) * (1 + 0.015 * shake[2])
    pressure *= 1 - touch[stroke] * np.exp((landings[stroke] - t) / landing)
    pressure *= 1 - 0.85 * np.exp((t - lifts[stroke]) / _RELEASE)
    noise = rng.normal(0, _SENSOR_NOISE, (2, len(t)))
    x, y = ink.real + noise[0], ink.imag + noise[1]
    return Signature(x, y, t - t[0], pressure.clip(0.01, 1), stroke, units_per_mm=1.0)


def _position(plan: Plan, middles: Floats, t: Floats) -> NDArray[np.complex128]:
    """Sum the arcs in closed form, so that the path does not depend on the sampling rate."""
    turn = np.where(np.abs(plan["turn"]) < 0.01, 0.01, plan["turn"])
    spoke = steps(plan) / (np.exp(1j * turn) - 1)  # From the arc's centre to its start.
    delay = plan["blend"] * plan["seconds"] / plan["sigma"]  # From the arc's onset to its middle.
    # Single precision, where NumPy's logarithms and sines are vectorised.
    clock, middle, scale, angle, sigma = (
        values.astype(np.float32) for values in (t, middles, delay, turn, plan["sigma"])
    )
    age = np.maximum(1 + (clock[:, None] - middle) / scale, 1e-3)
    # (1 + tanh(0.85 z)) / 2 is within 0.01 of the normal distribution function.
    swept = angle / 2 * (1 + np.tanh(np.log(age) * (0.85 / sigma)))
    along = np.stack((spoke.real, spoke.imag), axis=1).astype(np.float32)
    cosines, sines = (np.cos(swept) - 1) @ along, np.sin(swept) @ along
    moved = cosines[:, 0] - sines[:, 1] + 1j * (cosines[:, 1] + sines[:, 0])
    return np.asarray(moved + plan["target"][:1])


def _oscillations(t: Floats, rng: Generator) -> Floats:
    """Return three signals of unit variance in the band of physiological tremor."""
    hertz, phase = rng.uniform(5, 12, (3, 4, 1)), rng.random((3, 4, 1))
    waves = np.sin((2 * np.pi * (hertz * t + phase)).astype(np.float32))
    return np.asarray(waves.sum(axis=1) / np.sqrt(2), dtype=np.float64)
