"""The writers that a search compares settings on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from paraph.errors import CorpusError
from paraph.evaluation import FOLDS, Writer
from paraph.signature import Evidence
from paraph.training.population import Population, skilled
from paraph.training.scales import MIN_GENUINE, MIN_WRITERS

T = TypeVar("T")

# Five fits are made side by side. Each is named by the fold that it leaves out.
Fit = int | None
FITS: tuple[Fit, ...] = (None, *range(FOLDS))

_MOST_WRITERS = 50  # In one fold. More would add time, and little to so few settings.


@dataclass(frozen=True)
class Group:
    """One fold's writers at one level of evidence. They are each other's random forgers."""

    evidence: Evidence
    fold: int
    writers: tuple[Writer, ...]

    def thinned(self, most: int) -> "Group":
        """Keep at most so many genuine signatures of each writer, and as many forgeries."""
        writers = (
            Writer(each.name, _spread(each.genuine, most), _spread(skilled(each), most))
            for each in self.writers
        )
        return Group(self.evidence, self.fold, tuple(writers))


def groups_of(population: Population) -> list[Group]:
    """Group the writers with and without pressure, or by shape alone if they have no time."""
    groups = _at(Evidence.PRESSURE, population) + _at(Evidence.TIMING, population)
    if not (groups := groups or _at(Evidence.SHAPE, population)):
        raise CorpusError(
            "too few writers to tune on: it takes about 8, each with skilled forgeries and "
            f"at least {MIN_GENUINE} genuine signatures"
        )
    return groups


def _at(evidence: Evidence, population: Population) -> list[Group]:
    folds: list[list[Writer]] = [[] for _ in range(FOLDS)]
    for writer in population.holding(evidence):
        if len(writer.genuine) >= MIN_GENUINE and skilled(writer):
            folds[population.folds[writer.name]].append(writer)
    if sum(sorted(map(len, folds))[:-1]) < MIN_WRITERS:
        return []
    return [
        Group(evidence, k, _spread(each, _MOST_WRITERS)) for k, each in enumerate(folds) if each
    ]


def _spread(items: Sequence[T], most: int) -> tuple[T, ...]:
    places = np.linspace(0, len(items) - 1, min(len(items), most)).round().astype(int)
    return tuple(items[at] for at in places)
