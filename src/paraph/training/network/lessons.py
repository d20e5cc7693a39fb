"""One writer's share of a training step, altered so that it stands for a writer never seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paraph.methods.learned.channels import Singles, channels
from paraph.methods.learned.track import Track
from paraph.training.network.pupils import FORGERIES, PER_SITTING, Pupil, Specimen

_TRACED, _PRESSURELESS = 0.1, 0.4  # Shares of lessons.
_FROM_BROWSER = 0.3  # Share of the signatures in a lesson with no pressure.
_LONGEST = 3_000  # Samples of a track. Tables grow with its square.


@dataclass(frozen=True)
class Lesson:
    """The channels of a writer's earlier signatures, later ones, forgeries, and one stranger's."""

    signals: list[Singles]
    earlier: int
    genuine: int


def lesson(pupil: Pupil, stranger: Pupil, rng: Generator) -> Lesson:
    earlier, later = _some(pupil.earlier, PER_SITTING, rng), _some(pupil.later, PER_SITTING, rng)
    others = _some(pupil.forgeries, FORGERIES, rng) + _some(stranger.later, 1, rng)
    hand = _Hand(rng)
    tracks = _on_one_device([*earlier, *later, *others], rng)
    signals = [channels(hand.rewrite(track, rng)) for track in tracks]
    return Lesson(signals, len(earlier), len(earlier) + len(later))


def _some(specimens: Sequence[Specimen], count: int, rng: Generator) -> list[Specimen]:
    return [specimens[i] for i in rng.permutation(len(specimens))[:count]]


def _on_one_device(specimens: Sequence[Specimen], rng: Generator) -> list[Track]:
    """Judge all on the same evidence, as a template does."""
    signatures = [each.signature for each in specimens]
    if rng.random() < _TRACED or any(each.t is None for each in signatures):
        return [each.traced for each in specimens]
    if rng.random() < _PRESSURELESS or any(each.pressure is None for each in signatures):
        return [
            each.from_browser
            if rng.random() < _FROM_BROWSER
            else each.recorded._replace(pressure=None)
            for each in specimens
        ]
    return [each.recorded for each in specimens]


class _Hand:
    """A change to all of a writer's signatures alike. Changing each apart teaches nothing."""

    def __init__(self, rng: Generator) -> None:
        self._mirrored = rng.random() < 0.5
        self._turn = np.exp(2j * np.pi * rng.random())
        self._shear = complex(*rng.normal(0, 0.1, 2))
        self._wave = complex(*rng.normal(0, 1.2, 2))  # Radians for each RMS radius.
        self._phase = rng.uniform(0, 2 * np.pi)
        self._bend = complex(*rng.normal(0, 0.12, 2))
        self._slowness = rng.lognormal(0, 0.3)
        self._gamma = rng.lognormal(0, 0.3)

    def rewrite(self, track: Track, rng: Generator) -> Track:
        old = np.arange(len(track.position))
        count = int(len(old) * self._slowness * rng.lognormal(0, 0.05))
        ticks = np.linspace(0, old[-1], min(max(count, 16), _LONGEST))
        ink = np.interp(ticks, old, track.position.conj() if self._mirrored else track.position)
        ink += self._shear * ink.conj() + self._bend * np.sin((ink * self._wave).real + self._phase)
        pressure = None
        if track.pressure is not None:
            pressure = np.interp(ticks, old, track.pressure) ** self._gamma
        return Track(ink * self._turn, np.interp(ticks, old, track.contact), pressure)
