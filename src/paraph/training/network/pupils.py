"""The writers that training draws from: a corpus's, or an endless supply of generated ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.random import Generator

from paraph.evaluation import Writer
from paraph.methods.learned.track import Track
from paraph.signature import Evidence, Signature
from paraph.synthesis import HardWriter
from paraph.synthesis.devices import in_browser
from paraph.training.population import skilled

PER_SITTING = 4
FORGERIES = 6

_FIRST_SEED = 10**9  # Far from the seeds of demos, tests and benchmarks.
_WINDOW = 300  # Generated writers in use at one time.
_STEPS_PER_NEW_WRITER = 2


@dataclass(frozen=True, eq=False)
class Specimen:
    """A signature, as each kind of device would give it."""

    signature: Signature

    @cached_property
    def recorded(self) -> Track:
        return Track.of(self.signature)

    @cached_property
    def from_browser(self) -> Track:
        return Track.of(in_browser(self.signature, np.random.default_rng(len(self.signature))))

    @cached_property
    def traced(self) -> Track:
        return Track.of(Evidence.SHAPE.restrict(self.signature))


@dataclass(frozen=True, eq=False)
class Pupil:
    """A writer's earlier and later signatures, and the skilled forgeries of them."""

    earlier: Sequence[Specimen]
    later: Sequence[Specimen]
    forgeries: Sequence[Specimen]


Draw = Callable[[int, int, Generator], list[Pupil]]  # Takes the step, and how many to draw.


def real(writers: Sequence[Writer]) -> Draw:
    pupils = []
    for writer in writers:
        own = [Specimen(sample.signature) for sample in writer.genuine]
        forged = [Specimen(sample.signature) for sample in skilled(writer)]
        pupils.append(Pupil(own[: len(own) // 2], own[len(own) // 2 :], forged))
    return lambda step, count, rng: [pupils[i] for i in rng.permutation(len(pupils))[:count]]


def generated() -> Draw:
    """Draw from a window that slides over new writers, each dearer to make than to learn from."""

    @lru_cache(maxsize=2 * _WINDOW)
    def pupil(number: int) -> Pupil:
        writer = HardWriter(_FIRST_SEED + number)
        earlier, later = (
            [Specimen(writer.sign(n, sitting=sitting)) for n in range(PER_SITTING)]
            for sitting in (0, 1)
        )
        return Pupil(earlier, later, [Specimen(writer.forge(n)) for n in range(FORGERIES)])

    def draw(step: int, count: int, rng: Generator) -> list[Pupil]:
        numbers = step // _STEPS_PER_NEW_WRITER + rng.choice(_WINDOW, count, replace=False)
        return list(map(pupil, numbers.tolist()))

    return draw
