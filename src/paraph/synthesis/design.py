"""The shape of a signature: an invented name in an invented hand."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from paraph.synthesis.alphabet import CAPITALS, FLOURISHES, HOOK, SMALL, TAIL, TOUCHES
from paraph.synthesis.movement import ARC, Plan

T = TypeVar("T")

_VOWELS = "aaeeeiiiouy"
_CONSONANTS = "bcddfghklllmnnprrsstttvz"
# How many small letters follow each capital.
_FORMS = ((4,), (5,), (5,), (6,), (0, 3), (0, 4), (0, 5), (0, 0, 3), (2, 3), (3, 3), (2, 4), (3, 5))


def design(rng: Generator, scrawl: float) -> Plan:
    """Lay out a name, in millimetres. `scrawl` runs from 0 (legible) to 1."""
    parts: list[Plan] = []
    right = 0.0
    for length in _pick(rng, _FORMS):
        name = [
            _pick(rng, (_VOWELS, _CONSONANTS, _VOWELS + _CONSONANTS)[i % 3]) for i in range(length)
        ]
        parts += _word(rng, name, right + rng.uniform(0.1, 0.9), scrawl)
        right = max(part["target"].real.max() for part in parts)
    if rng.random() < 0.25 + 0.4 * scrawl:
        parts.append(_placed(_pick(rng, FLOURISHES), 0, right, rng.uniform(0.8, 1.4)))
    hook = _placed(HOOK, parts[0]["target"][0], *rng.normal(0, 1, 2))
    plan = np.concatenate([hook, *parts], dtype=ARC)
    plan["contact"][1] = rng.normal(-0.5, 1.5)

    quirks = rng.normal(0, 1 + scrawl, (3, len(plan)))
    plan["turn"] = plan["turn"] * rng.uniform(0.75, 1.15) + 0.12 * quirks[0]
    x = plan["target"].real * rng.uniform(0.82, 1.25) + 0.06 * quirks[1]
    y = plan["target"].imag + 0.08 * quirks[2]
    slant, rise, size = rng.normal(0.3, 0.25), rng.normal(0.06, 0.07), rng.uniform(2.8, 5.0)
    plan["target"] = (x + slant * y + 1j * y) * np.exp(1j * rise) * size
    return plan


def _word(rng: Generator, letters: list[str], left: float, scrawl: float) -> list[Plan]:
    """Return a capital, its small letters, and then their dots and crossbars."""
    height = rng.uniform(2.6, 3.8) + 0.6 * scrawl
    capital = _placed(_pick(rng, CAPITALS), left, height * rng.uniform(0.8, 1.2), height)
    if not letters:
        return [capital]
    parts, touches = [capital], []
    left += 0.85 * (capital["target"].real.max() - left)
    for position, letter in enumerate(letters):
        haste = scrawl * (position + 1) / len(letters)
        if rng.random() < 1.3 * haste and letter in "acemnorsuv":
            letter = _pick(rng, "eeun")  # Haste wears small letters down to waves.
        size = (1.1 - 0.5 * haste) * rng.lognormal(0, 0.1)
        arcs = _placed(SMALL[letter], left, rng.lognormal(0, 0.12), size)
        arcs["contact"][0] = rng.normal(0.5 + 2 * scrawl, 2) if position else rng.normal(-0.5, 2)
        if position == 0 and capital["target"][-1].imag > 0.5 * height:
            arcs["contact"][0] = -4  # Too far to join.
        if letter in TOUCHES and rng.random() > 0.5 * scrawl:
            touches.append(_optional(_placed(TOUCHES[letter], left, 1, size), rng.uniform(0.5, 4)))
        left = arcs["target"][-1].real
        parts.append(arcs)
    tail = _optional(_placed(TAIL, left, rng.uniform(0.8, 2.5), 1), rng.normal(1, 1.5))
    return [*parts, tail, *touches]


def _pick(rng: Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def _placed(arcs: Plan, origin: complex, width: float, height: float) -> Plan:
    arcs = arcs.copy()
    arcs["target"] = origin + width * arcs["target"].real + 1j * height * arcs["target"].imag
    return arcs


def _optional(arcs: Plan, need: float) -> Plan:
    arcs["need"][-1] = need
    return arcs
