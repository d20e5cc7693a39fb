"""A generated person, and those who imitate them."""

from enum import IntEnum

import numpy as np
from numpy.random import Generator

from paraph.arguments import whole
from paraph.signature import Signature
from paraph.synthesis.design import design
from paraph.synthesis.habits import attempted, copied, mastered, rehearsed, varied
from paraph.synthesis.movement import perform

_FORGERS = 5  # For each writer.


class _Stream(IntEnum):
    WRITER, SITTING, SIGNATURE, FORGER, FORGERY = range(5)


class Writer:
    """A generated writer. Every signature depends on the seed and the call's arguments alone.

    Signatures are in millimetres, with time, strokes, and pressure from 0 to 1.

    >>> Writer(7).sign(0) == Writer(7).signatures(5)[0]
    True
    """

    def __init__(self, seed: int) -> None:
        self.seed = whole("seed", seed, 0)
        rng = self._rng(_Stream.WRITER)
        scrawl = rng.beta(1.1, 1.3)
        self._plan = rehearsed(design(rng, scrawl), rng, scrawl)
        self._looseness = 0.85 + rng.gamma(2, 0.06) + rng.gamma(1, 0.07, 2)  # Shape, rhythm.
        self._tremor = rng.lognormal(np.log(0.02), 0.4)
        self._landing = rng.lognormal(np.log(0.045), 0.5)

    def sign(self, n: int, *, sitting: int = 0, rate: float = 100.0) -> Signature:
        """Return the `n`-th genuine signature of a sitting, sampled at `rate` Hz."""
        today = varied(self._plan, self._rng(_Stream.SITTING, sitting), *0.7 * self._looseness)
        rng = self._rng(_Stream.SIGNATURE, sitting, n)
        plan = varied(today, rng, *self._looseness * rng.uniform(0.9, 1.15))
        plan = attempted(plan, rng, doubt=0.01)
        return perform(plan, rng, rate, tremor=self._tremor, landing=self._landing)

    def signatures(self, count: int) -> list[Signature]:
        """Return the first `count` genuine signatures of sitting 0."""
        return [self.sign(n) for n in range(whole("count", count, 0))]

    def forge(self, n: int, *, rate: float = 100.0) -> Signature:
        """Return the `n`-th skilled forgery. Five forgers, of different skill, take turns."""
        rng = self._rng(_Stream.FORGERY, n)
        forger = self._rng(_Stream.FORGER, n % _FORGERS)
        skill = forger.beta(1.4, 1.3)
        practiced = copied(self._plan, forger, skill)
        tremor = forger.lognormal(np.log(0.045 - 0.025 * skill), 0.4)
        landing = forger.lognormal(np.log(0.045), 0.5)
        plan = attempted(varied(practiced, rng, 1.2, 1.3), rng, doubt=0.02 + 0.06 * (1 - skill))
        return perform(plan, rng, rate, tremor=tremor, landing=landing)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.seed})"

    def _rng(self, *key: int) -> Generator:
        checked = [whole("n or sitting", each, 0) for each in key]
        return np.random.default_rng(np.random.SeedSequence([self.seed], spawn_key=checked))


class HardWriter(Writer):
    """A writer who drifts between sittings, and two in three of whose forgers are fluent.

    These are about as hard to verify as real writers, so a network has something to learn.
    """

    def sign(self, n: int, *, sitting: int = 0, rate: float = 100.0) -> Signature:
        mood = self._rng(_Stream.SITTING, sitting)
        today = varied(self._plan, mood, *self._looseness * mood.uniform(0.5, 1.2, 2))
        today["seconds"] *= mood.lognormal(0, 0.05)
        rng = self._rng(_Stream.SIGNATURE, sitting, n)
        plan = attempted(varied(today, rng, *self._looseness * rng.uniform(0.8, 1.2)), rng, 0.02)
        landing = self._landing * mood.lognormal(0, 0.2)
        return perform(plan, rng, rate, tremor=self._tremor, landing=landing)

    def forge(self, n: int, *, rate: float = 100.0) -> Signature:
        rng = self._rng(_Stream.FORGERY, n)
        if n % 3 == 0:
            return super().forge(n, rate=rate)
        practiced = mastered(self._plan, rng, skill=rng.uniform(0, 0.4))
        plan = attempted(varied(practiced, rng, 1.1, 1.1), rng, doubt=0.02)
        tremor, landing = rng.lognormal(np.log((0.02, 0.045)), (0.4, 0.5))
        return perform(plan, rng, rate, tremor=tremor, landing=landing)
