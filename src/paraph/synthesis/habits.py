"""How a hand moves through a shape: its rhythm, its variation, and its way of copying."""

import numpy as np
from numpy.random import Generator

from paraph.signature import Floats
from paraph.synthesis.movement import Plan, steps


def rehearsed(plan: Plan, rng: Generator, scrawl: float) -> Plan:
    """Give a shape the timing and pressure of a new hand."""
    plan, chords = plan.copy(), steps(plan)
    length = np.abs(chords) + 0.5
    local, slow = rng.normal(size=(5, len(plan))), _drift(rng, 2, len(plan))

    # Longer arcs are made faster, so that they take little more time (isochrony).
    effort = (length / 5) ** rng.uniform(0.25, 0.45) * (1 + 0.15 * np.abs(plan["turn"]))
    beat = rng.lognormal(np.log(0.07 - 0.014 * scrawl), 0.16)
    flight = 1 + (plan["contact"] <= 0) * rng.lognormal(-1.2, 0.6) * np.exp(0.7 * local[0])
    plan["seconds"] = (beat * effort + length / 1200) * np.exp(0.17 * local[1] + 0.1 * slow[0])
    plan["blend"] = (rng.uniform(0.27, 0.33) + 0.08 * scrawl) * np.exp(0.12 * local[2])
    plan["sigma"] = rng.uniform(0.15, 0.35) * np.exp(0.2 * local[3])
    _linger(plan, flight)

    downwards, progress = -chords.imag / length, np.linspace(-1, 1, len(plan))
    force = rng.normal(0.1, 0.07) * downwards + rng.normal(0.04, 0.1) * progress
    plan["pressure"] = rng.uniform(0.45, 0.8) * np.exp(force + 0.06 * local[4] + 0.12 * slow[1])
    return plan


def varied(plan: Plan, rng: Generator, shape: float, rhythm: float) -> Plan:
    """Miss a plan by a little. At 1, `shape` and `rhythm` are usual within one sitting."""
    plan, chords = plan.copy(), steps(plan)
    size, width, slant, tilt, tempo, force, ease = rng.normal(size=7)
    local, slow = rng.normal(size=(9, len(plan))), _drift(rng, 4, len(plan))

    # Size and direction wander, and the eye pulls the pen back to the line.
    wander = (shape * chords * (0.07 * slow[0] + 0.03j * slow[1])).cumsum()
    reach = np.sqrt(np.abs(chords) * np.median(np.abs(chords)))
    miss = shape * 0.05 * reach * (local[0] + 1j * local[1])
    target = plan["target"] + wander.real + 0.5j * wander.imag + miss
    x = target.real * np.exp(0.05 * shape * width) + 0.04 * shape * slant * target.imag
    plan["target"] = (x + 1j * target.imag) * np.exp(shape * (0.05 * size + 0.02j * tilt))
    plan["turn"] += shape * 0.14 * local[2] * np.minimum(1, 15 / (np.abs(chords) + 1))

    in_air = plan["contact"] <= 0
    delay = 0.035 * tempo + 0.05 * slow[2] + 0.09 * local[3] + 0.15 * in_air * local[4]
    plan["seconds"] *= np.exp(rhythm * delay)
    plan["blend"] *= np.exp(rhythm * (0.03 * ease + 0.08 * local[5]))
    plan["pressure"] *= np.exp(rhythm * (0.05 * force + 0.07 * slow[3] + 0.05 * local[6]))
    plan["contact"][1:] += 0.6 * rhythm * local[7, 1:]
    plan["need"] += 0.6 * shape * local[8]
    return plan


def copied(plan: Plan, rng: Generator, skill: float) -> Plan:
    """Plan another's signature anew. `skill` runs from 0 (draws it) to 1 (nears its rhythm)."""
    seen = varied(plan, rng, shape=2.4 - 0.4 * skill, rhythm=0)
    seen["contact"][1:] += rng.normal(0, 1.1, len(seen) - 1)
    seen["turn"] *= rng.uniform(0.75, 1.2)
    seen = _split(seen, rng, 0.03 + 0.3 * (1 - skill) ** 2)
    own = rehearsed(seen, rng, scrawl=rng.random() * skill)
    own["seconds"] *= (seen["seconds"] / own["seconds"]) ** (0.3 * skill)
    own["seconds"] *= rng.lognormal(0.35 * (1 - skill) - 0.05, 0.1)
    own["pressure"] *= rng.lognormal(-0.15, 0.2)
    return own


def mastered(plan: Plan, rng: Generator, skill: float) -> Plan:
    """Copy a signature fluently, at its own pace. `skill` is the share of its rhythm caught."""
    seen = varied(plan, rng, shape=2.3, rhythm=0)
    seen["contact"][1:] += rng.normal(0, 0.7, len(seen) - 1)
    own = rehearsed(seen, rng, scrawl=rng.beta(1.1, 1.3))
    for habit in ("seconds", "blend", "sigma", "pressure"):
        own[habit] *= (seen[habit] / own[habit]) ** skill
    own["seconds"] *= seen["seconds"].sum() / own["seconds"].sum() * rng.lognormal(0.05, 0.12)
    return own


def attempted(plan: Plan, rng: Generator, doubt: float) -> Plan:
    """Drop the arcs not needed this time. With chance `doubt`, an arc lingers or breaks in two."""
    plan = _split(plan[plan["need"] > 0], rng, doubt)
    _linger(plan, 1 + (rng.random(len(plan)) < doubt) * rng.exponential(0.8, len(plan)))
    return plan


def _linger(plan: Plan, factor: Floats) -> None:
    """Lengthen arcs in place: partly by moving slower, partly by waiting."""
    plan["seconds"] *= factor
    plan["blend"] /= np.sqrt(factor)


def _split(plan: Plan, rng: Generator, chance: float) -> Plan:
    """Make some pen-down arcs in two halves, along the same path."""
    chosen = (rng.random(len(plan)) < chance) & (plan["contact"] > 0)
    midway = plan["target"] - steps(plan) / 2 * (1 + 1j * np.tan(plan["turn"] / 4))
    first_halves = np.flatnonzero(chosen) + np.arange(chosen.sum())
    plan = plan.repeat(1 + chosen)
    plan["target"][first_halves] = midway[chosen]
    for half in (first_halves, first_halves + 1):
        plan["turn"][half] /= 2
        plan["seconds"][half] *= 0.7
    return plan


def _drift(rng: Generator, rows: int, count: int) -> Floats:
    """Return rows of unit noise that changes over about six arcs."""
    sums = rng.normal(size=(rows, count + 6)).cumsum(axis=1)
    return np.asarray((sums[:, 6:] - sums[:, :-6]) / np.sqrt(6))
