"""The learned method: a network's symbols, compared by N-GLD."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from paraph.errors import MethodError
from paraph.methods.learned import network, tilt
from paraph.methods.learned.channels import DECIMATION, Singles, channels
from paraph.methods.learned.summary import summary
from paraph.methods.learned.track import Path, Track, times
from paraph.methods.protocol import Storable, Workers
from paraph.signature import Floats, Integers, Signature

if TYPE_CHECKING:
    from paraph.distance import Alignment

_STORED = np.dtype("<f2")  # Half precision halves the file, and changes no error rate.


@dataclass(frozen=True, eq=False)
class Encoding:
    """A signature's track, and its symbols at each turn that a comparison has called for."""

    track: Track
    outline: Path
    turned: dict[int, Singles] = field(default_factory=dict)


class Learned(Storable):
    """An edit distance whose symbols and costs a network gives. `paraph.train` makes one.

    Args:
        weights: The arrays that `network.shapes` names.
    """

    name = "learned"

    def __init__(self, weights: Mapping[str, ArrayLike]) -> None:
        self.weights = {
            name: np.asarray(weights[name], _STORED).astype(np.float32).reshape(shape)
            for name, shape in network.shapes(np.size(weights["stem_bias"])).items()
        }
        if not all(np.isfinite(each).all() for each in self.weights.values()):
            raise MethodError("the network's weights must be finite")
        if self.weights["size"].item() <= 0:
            raise MethodError("the network's size must be positive, or all signatures look alike")

    def settings(self) -> dict[str, Any]:
        weights = {
            name: base64.b64encode(each.astype(_STORED).tobytes()).decode()
            for name, each in self.weights.items()
        }
        return {"weights": weights}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        weights = {
            name: np.frombuffer(base64.b64decode(text), _STORED)
            for name, text in settings["weights"].items()
        }
        return cls(weights)

    def encode(self, signature: Signature) -> Encoding:
        track = Track.of(signature)
        return Encoding(track, tilt.outline(track))

    def symbols(self, encoding: Encoding, turn: int = 0) -> Singles:
        """Return a row for each 20 ms: a vector, then its cost to insert or delete."""
        if turn not in encoding.turned:
            track = encoding.track.turned(turn * tilt.STEP) if turn else encoding.track
            encoding.turned[turn] = network.symbols_of(self.weights, channels(track))
        return encoding.turned[turn]

    def distances(
        self, probes: Sequence[Encoding], references: Sequence[Encoding], *, workers: Workers = 1
    ) -> Floats:
        from paraph import distance

        if not (probes and references):
            return np.empty((len(probes), len(references)))
        turns = _turns(probes, references)
        # Within one set, a pair that needs no turn is as far either way round.
        mirrored = np.tril((turns == 0) & (turns.T == 0), -1) if probes is references else None
        # A row for each probe at each of its turns, measured against the references that need it.
        rows = [(i, turn) for i, own in enumerate(turns.tolist()) for turn in set(own)]
        owners, row_turns = np.array(rows).T
        wanted = turns[owners] == row_turns[:, None]
        if mirrored is not None:
            wanted &= ~mirrored[owners]
        measured = distance.cdist(
            [self.symbols(probes[i], turn) for i, turn in rows],
            [self.symbols(each) for each in references],
            normalize="ngld",
            costs=distance.VectorCosts(),
            where=wanted,
            workers=workers,
        )
        row, column = wanted.nonzero()
        distances = np.empty(turns.shape)
        distances[owners[row], column] = measured[row, column]
        return distances if mirrored is None else np.where(mirrored, distances.T, distances)

    def align(self, probe: Encoding, reference: Encoding) -> Mapping[str, "Alignment"]:
        from paraph import distance

        pair = self.symbols(probe, _turns([probe], [reference]).item()), self.symbols(reference)
        return {"movement": distance.align(*pair, normalize="ngld", costs=distance.VectorCosts())}

    def moments(self, signature: Signature) -> Mapping[str, Floats]:
        return {"movement": times(signature)[:: DECIMATION * network.STRIDE]}

    def summarize(self, encoding: Encoding) -> Singles:
        return summary(self.symbols(encoding))


def _turns(probes: Sequence[Encoding], references: Sequence[Encoding]) -> Integers:
    return tilt.turns(*(np.array([each.outline for each in side]) for side in (probes, references)))
