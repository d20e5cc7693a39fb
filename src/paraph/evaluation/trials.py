"""Every verification and search of an evaluation, as columns of equal length."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from paraph.signature import Floats, Integers

Names = NDArray[np.object_]
Flags = NDArray[np.bool_]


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
