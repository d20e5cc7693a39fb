"""Every verification and search of an evaluation, as columns of equal length."""

from collections.abc import Sequence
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

    @classmethod
    def among(cls, trials: Trials) -> Self:
        """Find the searches that trials amount to, if each genuine probe met every writer.

        Of several scores against one writer the best counts. Nobody is named: there is no default.
        """
        own = trials[trials.kind == GENUINE] if trials.named else trials[:0]
        firsts = {key: at for at, key in enumerate(zip(own.draw.tolist(), own.probe, strict=True))}
        columns = {writer: at for at, writer in enumerate(dict.fromkeys(trials.writer))}
        owners = set(zip(own.draw.tolist(), own.probe, own.writer, strict=True))
        if len(owners) > len(firsts) or len(firsts) * len(columns) > len(trials):
            firsts = {}
        own, rows = own[np.array([*firsts.values()], int)], {k: n for n, k in enumerate(firsts)}
        table = np.full((len(own), len(columns)), -np.inf)
        cells = (trials.draw, trials.probe, trials.writer, trials.kind, trials.score)
        for draw, probe, writer, kind, score in zip(*(c.tolist() for c in cells), strict=True):
            row = rows.get((draw, probe))
            if row is not None and (kind == GENUINE) == (writer == own.writer[row]):
                table[row, columns[writer]] = max(table[row, columns[writer]], score)
        if not np.isfinite(table).all():
            own, table = own[:0], table[:0]
        mine = np.arange(len(own)), np.array([columns[writer] for writer in own.writer], int)
        scores, table[mine] = table[mine], -np.inf
        ranks, never = 1 + (table >= scores[:, None]).sum(axis=1), np.zeros(len(own), bool)
        rivals = table.max(axis=1, initial=-np.inf)
        return cls(own.writer, own.kind, own.probe, own.draw, scores, ranks, rivals, *[never] * 3)
