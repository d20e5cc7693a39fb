"""The shape of a signature: an invented name in an invented hand."""

import numpy as np
from numpy.random import Generator

from paraph.synthesis.alphabet import CAPITALS, FLOURISHES, HOOK, SMALL, TOUCHES
from paraph.synthesis.movement import ARC, Plan

_VOWELS = "aaeeeiioouy"
_CONSONANTS = "bcddfghkllmnnprrssttvz"


def design(rng: Generator, scrawl: float) -> Plan:
    """Lay out one or two words, in millimetres. `scrawl` runs from 0 (legible) to 1."""
    lengths = (
        [rng.integers(4, 8)]
        if rng.random() < 0.4
        else [rng.choice((0, 0, 2, 3, 4)), rng.integers(3, 7)]
    )
    parts: list[Plan] = []
    left = 0.0
    for length in lengths:
        parts += _word(rng, _name(rng, length), left, scrawl)
        left = max(part["target"].real.max() for part in parts) + rng.uniform(0.2, 1.2)
    if rng.random() < 0.35 + 0.4 * scrawl:
        flourish = _placed(
            FLOURISHES[rng.integers(len(FLOURISHES))], 0, left, rng.uniform(0.8, 1.4)
        )
        flourish["need"][-1] = rng.uniform(1, 5)
        parts.append(flourish)
    hook = _placed(HOOK, parts[0]["target"][0], *rng.normal(0, 1, 2))
    plan = np.concatenate([hook, *parts], dtype=ARC)
    plan["contact"][1] = rng.normal(-1, 1.5)

    quirks = rng.normal(0, 1 + 1.5 * scrawl, (3, len(plan)))
    plan["turn"] = plan["turn"] * rng.uniform(0.75, 1.2) + 0.12 * quirks[0]
    x = plan["target"].real * rng.lognormal(0, 0.18) + 0.06 * quirks[1]
    y = plan["target"].imag + 0.08 * quirks[2]
    slant, rise = rng.normal(0.3, 0.25), rng.normal(0.06, 0.07)
    plan["target"] = (x + slant * y + 1j * y) * np.exp(1j * rise) * rng.lognormal(1.3, 0.2)
    return plan


def _name(rng: Generator, length: int) -> str:
    pools = (_VOWELS, _CONSONANTS, _VOWELS + _CONSONANTS)
    return "".join(pools[i % 3][rng.integers(len(pools[i % 3]))] for i in range(length))


def _word(rng: Generator, name: str, left: float, scrawl: float) -> list[Plan]:
    height = rng.uniform(2.6, 4.2) + scrawl
    capital = CAPITALS[rng.integers(len(CAPITALS))]
    parts = [_placed(capital, left, height * rng.uniform(0.8, 1.25), height)]
    left = parts[0]["target"].real.max()
    touches = []
    for position, letter in enumerate(name):
        fading = 1 - 0.6 * scrawl * position / len(name)
        if rng.random() < scrawl * (position + 1) / len(name) and letter in "acemnorsuv":
            letter = "eun"[rng.integers(3)]  # Haste wears small letters down to waves.
        arcs = _placed(SMALL[letter], left, rng.lognormal(0, 0.12), fading * rng.lognormal(0, 0.12))
        if position == 0 and parts[0]["target"][-1].imag > 0.5 * height:
            arcs["contact"][0] = -4
        else:
            arcs["contact"][0] = rng.normal(2.0 if position else -0.5, 2) + 2 * scrawl
        if letter in TOUCHES and rng.random() > 0.6 * scrawl:
            touches.append(_placed(TOUCHES[letter], left, 1, fading))
            touches[-1]["need"] = rng.uniform(0.5, 4)
        left = arcs["target"][-1].real
        parts.append(arcs)
    if name:
        parts.append(_placed(SMALL["i"][:1], left, rng.uniform(0.8, 3), 0.5))
        parts[-1]["need"] = rng.normal(1.5, 1.5)
    return parts + touches


def _placed(arcs: Plan, origin: complex, width: float, height: float) -> Plan:
    arcs = arcs.copy()
    arcs["target"] = origin + width * arcs["target"].real + 1j * height * arcs["target"].imag
    return arcs
