"""The writers that a search compares settings on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from paraph.errors import CorpusError
from paraph.evaluation import FOLDS, Writer
from paraph.signature import Evidence, Integers, Signature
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


def by_level(groups: Sequence[Group], items: Sequence[T], fit: Fit) -> dict[Evidence, list[T]]:
    """Sort one item for each group by level of evidence, without those that a fit may not see."""
    levels: dict[Evidence, list[T]] = {}
    for group, item in zip(groups, items, strict=True):
        if group.fold != fit:
            levels.setdefault(group.evidence, []).append(item)
    return levels


def fewest_genuine(groups: Sequence[Group]) -> int:
    return min(len(writer.genuine) for group in groups for writer in group.writers)


def numbered(writers: Sequence[Writer]) -> tuple[list[Signature], list[Integers], list[Integers]]:
    """Return all the signatures, and the places of each writer's genuine and forged ones."""
    sides = [side for writer in writers for side in (writer.genuine, writer.forgeries)]
    signatures = [sample.signature for side in sides for sample in side]
    places = np.split(np.arange(len(signatures)), np.cumsum(list(map(len, sides)))[:-1])
    return signatures, places[::2], places[1::2]


def _at(evidence: Evidence, population: Population) -> list[Group]:
    folds: list[list[Writer]] = [[] for _ in range(FOLDS)]
    for writer in population.holding(evidence):
        if len(writer.genuine) >= MIN_GENUINE and skilled(writer):
            folds[population.folds[writer.name]].append(writer)
    # A writer alone in a fold would have no random forger.
    groups = [
        Group(evidence, fold, _spread(writers, _MOST_WRITERS))
        for fold, writers in enumerate(folds)
        if len(writers) > 1
    ]
    fewest_seen = sum(sorted(len(group.writers) for group in groups)[:-1])
    return groups if fewest_seen >= MIN_WRITERS else []


def _spread(items: Sequence[T], most: int) -> tuple[T, ...]:
    places = np.linspace(0, len(items) - 1, min(len(items), most)).round().astype(int)
    return tuple(items[at] for at in places)
