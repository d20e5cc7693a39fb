"""How a hand moves through a shape: its rhythm, its variation, and its way of copying."""

import numpy as np
from numpy.random import Generator

from paraph.synthesis.movement import Plan, steps


def rehearsed(plan: Plan, rng: Generator, scrawl: float) -> Plan:
    """Give a shape the timing and pressure of a new hand."""
    plan, chords = plan.copy(), steps(plan)
    length = np.abs(chords) + 0.3
    in_air = plan["contact"] <= 0
    quirks = rng.normal(size=(4, len(plan)))
    # Longer arcs are made faster, so that they take little more time (isochrony).
    effort = (length / 5) ** rng.uniform(0.2, 0.4) * (1 + 0.15 * np.abs(plan["turn"]))
    beat = rng.lognormal(np.log(0.078 - 0.015 * scrawl), 0.18)
    plan["seconds"] = beat * effort * np.exp(0.17 * quirks[0])
    plan["blend"] = (rng.uniform(0.27, 0.33) + 0.08 * scrawl) * np.exp(0.1 * quirks[1])
    flight = 1 + in_air * rng.lognormal(-0.3, 0.4) * np.exp(0.5 * quirks[2])
    plan["seconds"] *= flight
    plan["blend"] /= np.sqrt(flight)

    downwards = -chords.imag / length
    progress = np.linspace(-1, 1, len(plan))
    force = rng.normal(0.13, 0.07) * downwards + rng.normal(0.05, 0.1) * progress
    force += 0.07 * quirks[3] + 0.12 * _drift(rng, 1, len(plan))[0]
    plan["pressure"] = rng.uniform(0.35, 0.75) * np.exp(force)
    return plan


def varied(plan: Plan, rng: Generator, shape: float, rhythm: float) -> Plan:
    """Miss a plan by a little. At 1, `shape` and `rhythm` are usual within one sitting."""
    plan, chords = plan.copy(), steps(plan)
    size, width, slant, tilt, tempo, force, ease = rng.normal(size=7)
    local, slow = rng.normal(size=(10, len(plan))), _drift(rng, 4, len(plan))

    # An error in one arc carries over in part; the eye corrects the rest.
    chords *= np.exp(shape * (0.06 * slow[0] + 0.025j * slow[1]))
    reach = np.sqrt(np.abs(chords) * np.abs(chords).mean())
    target = chords.cumsum() + shape * 0.05 * reach * (local[0] + 1j * local[1])
    x = target.real * np.exp(0.05 * shape * width) + 0.04 * shape * slant * target.imag
    plan["target"] = (x + 1j * target.imag) * np.exp(shape * (0.06 * size + 0.02j * tilt))
    plan["turn"] += shape * 0.13 * local[2]

    in_air = plan["contact"] <= 0
    delay = 0.04 * tempo + 0.05 * slow[2] + 0.08 * local[3] + 0.15 * in_air * local[4]
    plan["seconds"] *= np.exp(rhythm * delay)
    plan["blend"] *= np.exp(rhythm * (0.03 * ease + 0.06 * local[5]))
    plan["pressure"] *= np.exp(rhythm * (0.06 * force + 0.06 * slow[3] + 0.05 * local[6]))
    plan["contact"][1:] += 0.6 * rhythm * local[7, 1:]
    plan["need"] += 0.6 * shape * local[8]
    return plan


def copied(plan: Plan, rng: Generator, skill: float) -> Plan:
    """Plan another's signature anew. `skill` runs from 0 (draws it) to 1 (has its rhythm)."""
    seen = varied(plan, rng, shape=2.2 - 0.9 * skill, rhythm=0.5)
    seen["contact"][1:] += rng.normal(-0.3, 1.2, len(seen) - 1)
    own = rehearsed(seen, rng, scrawl=0.5 * skill)
    caught = 0.6 * skill
    own["seconds"] = own["seconds"] ** (1 - caught) * seen["seconds"] ** caught
    own["blend"] = (own["blend"] + seen["blend"]) / 2
    own["seconds"] *= rng.lognormal(0.55 * (1 - skill), 0.15)
    return _split(own, rng.random(len(own)) < 0.3 * (1 - skill) ** 2)


def hesitant(plan: Plan, rng: Generator, chance: float) -> Plan:
    """Linger over some arcs, each with the given chance."""
    plan = plan.copy()
    lingering = 1 + (rng.random(len(plan)) < chance) * rng.exponential(1.0, len(plan))
    plan["seconds"] *= lingering
    plan["blend"] /= np.sqrt(lingering)
    return plan


def _split(plan: Plan, chosen: np.typing.NDArray[np.bool_]) -> Plan:
    """Make each chosen pen-down arc in two halves, along the same path."""
    chosen = chosen & (plan["contact"] > 0)
    midway = plan["target"] - steps(plan) / 2 * (1 + 1j * np.tan(plan["turn"] / 4))
    plan = plan.copy()
    plan["turn"][chosen] /= 2
    plan["seconds"][chosen] *= 0.75
    first_halves = plan[chosen]
    first_halves["target"] = midway[chosen]
    return np.insert(plan, np.flatnonzero(chosen), first_halves)


def _drift(rng: Generator, rows: int, count: int) -> np.typing.NDArray[np.float64]:
    """Return rows of unit noise that changes over about six arcs."""
    sums = rng.normal(size=(rows, count + 6)).cumsum(axis=1)
    return (sums[:, 6:] - sums[:, :-6]) / 6**0.5
