"""Every verification and search of an evaluation, as columns of equal length."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from paraph.formats.corpus import GENUINE
from paraph.signature import Flags, Floats, Integers

UNSPECIFIED = "unspecified"  # The kind of a forgery in a score file that does not say which.

Names = NDArray[np.object_]


@dataclass(frozen=True, eq=False, repr=False)
class _Columns:
    writer: Names
    kind: Names
    probe: Names
    draw: Integers
    score: Floats

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __getitem__(self, rows: NDArray[Any] | slice) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def __len__(self) -> int:
        return len(self.score)

    def __repr__(self) -> str:
        return f"<{len(self):,} {type(self).__name__}>"


@dataclass(frozen=True, eq=False, repr=False)
class Trials(_Columns):
    """Verifications. Index it with a mask to keep some, or give `vars(trials)` to pandas.

    Attributes:
        writer: Who is claimed.
        kind: "genuine", "random", or the corpus's kind of forgery, such as "skilled".
        probe: The probe's name in the corpus.
        draw: Which choice of references, from 0.
        score: As in a decision. For a method with no calibration, minus the distance.
        source: Whose signature the probe is, or imitates.
        distance: The probe's pooled distance to the references.
        spread: How far the references are from each other. NaN for a single one.
        evidence: The value of the `Evidence` that was judged.
    """

    source: Names
    distance: Floats
    spread: Floats
    evidence: Integers

    @property
    def named(self) -> bool:
        """Whether every trial says whom it claims, and with which probe."""
        return bool(self.writer.all() and self.probe.all())

    @property
    def by_distance(self) -> bool:
        """Whether each score is only minus a distance, which is then the better one to show."""
        return np.array_equal(self.score, -self.distance)


@dataclass(frozen=True, eq=False, repr=False)
class Searches(_Columns):
    """Identifications, each in a gallery that holds the probe's writer.

    Attributes:
        writer: Whose signature the probe is, or imitates.
        score: The probe's score against that writer.
        rank: That writer's place, from 1. A tie takes the worse place.
        rival: The best score of any other writer.
        named: Whether the default threshold names the right writer.
        misnamed: Whether it names another.
        stranger_named: Whether it would name another if the writer were not enrolled.
    """

    rank: Integers
    rival: Floats
    named: Flags
    misnamed: Flags
    stranger_named: Flags

    @property
    def best(self) -> Floats:
        """The best score of any writer, which is what meets a threshold."""
        return np.maximum(self.score, self.rival)

    @classmethod
    def among(cls, trials: Trials) -> Self:
        """Find the searches that trials amount to, if each genuine probe met every writer.

        Of several scores against one writer the best counts. Nobody is named: there is no default.
        """
        own, columns = _searched(trials), _numbered(trials.writer)
        table = _best_scores(trials, own, columns)
        if not np.isfinite(table).all():
            own, table = own[:0], table[:0]
        mine = np.arange(len(own)), np.array([columns[writer] for writer in own.writer], int)
        scores, table[mine] = table[mine], -np.inf
        ranks, never = 1 + (table >= scores[:, None]).sum(axis=1), np.zeros(len(own), bool)
        rivals = table.max(axis=1, initial=-np.inf)
        return cls(own.writer, own.kind, own.probe, own.draw, scores, ranks, rivals, *[never] * 3)


def _searched(trials: Trials) -> Trials:
    """Return one genuine trial for each probe of each draw; none if the rest cannot be searches."""
    own = trials[trials.kind == GENUINE] if trials.named else trials[:0]
    places = {key: at for at, key in enumerate(zip(own.draw.tolist(), own.probe, strict=True))}
    owners = set(zip(own.draw.tolist(), own.probe, own.writer, strict=True))
    shared_name = len(owners) > len(places)
    if shared_name or len(places) * len(set(trials.writer)) > len(trials):
        return own[:0]
    return own[np.array([*places.values()], int)]


def _best_scores(trials: Trials, own: Trials, columns: dict[Any, int]) -> Floats:
    """Return each of `own`'s best scores against each writer, and -inf where there is none."""
    rows = _numbered(zip(own.draw.tolist(), own.probe, strict=True))
    table = np.full((len(own), len(columns)), -np.inf)
    cells = (trials.draw, trials.probe, trials.writer, trials.kind, trials.score)
    for draw, probe, writer, kind, score in zip(*(c.tolist() for c in cells), strict=True):
        row = rows.get((draw, probe))
        if row is not None and (kind == GENUINE) == (writer == own.writer[row]):
            table[row, columns[writer]] = max(table[row, columns[writer]], score)
    return table


def _numbered(keys: Iterable[Any]) -> dict[Any, int]:
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}
