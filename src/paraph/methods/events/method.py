"""The adapted Levenshtein distance between event strings."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from paraph import distance
from paraph.arguments import number, whole
from paraph.errors import InvalidArgument
from paraph.methods.events.alphabet import EVENT_SETS, EVENTS, EventString, mask
from paraph.methods.events.detection import detect, low_pass
from paraph.methods.protocol import Storable, Workers, unit_vector
from paraph.methods.sampling import MAX_LENGTH, frequency, sample
from paraph.signature import Floats, Signature

_SUMMARY_PARTS = 8


@dataclass(frozen=True, kw_only=True)
class Events(Storable):
    """The edit distance D between event strings of lengths i and j, adapted as D R / (i + j).

    R is the longer length over the shorter.

    Attributes:
        event_set: "a" all, "b" short and position, "c" short and velocity, or "d" position.
        delete, insert: One cost, or one for each of the 22 `EVENTS`.
        replace: One cost, or a 22 by 22 matrix from the probe's event to the reference's, with
            zeros on its diagonal.
        combine: Whether simultaneous events are one symbol, as in the paper. Such a symbol matches
            any of its members, so mere jitter passes for many writers; by default each event is a
            symbol of its own, in the order of `EVENTS`.
        min_points: A stroke with fewer points is coded by its direction alone.
        ends: Whether a stroke's ends count as extrema.
        cutoff: The frequency of a low-pass filter before extrema are found, in Hz.
        rate: The sample rate that signatures are brought to, in Hz. None keeps their points.
            Unfiltered, the count of extrema grows with it, so the default is the slowest device's.
    """

    name: ClassVar[str] = "events"

    event_set: str = "a"
    delete: float | Sequence[float] = 1.0
    insert: float | Sequence[float] = 1.0
    replace: float | Sequence[Sequence[float]] = 1.0
    combine: bool = False
    min_points: int = 3
    ends: bool = False
    cutoff: float | None = None
    rate: float | None = 50.0

    def __post_init__(self) -> None:
        if self.event_set not in tuple(EVENT_SETS):
            raise InvalidArgument(f"event_set must be a, b, c or d, not {self.event_set!r}")
        if not (isinstance(self.combine, bool) and isinstance(self.ends, bool)):
            raise InvalidArgument("combine and ends must be true or false")
        vars(self).update(
            delete=_checked_costs("delete", self.delete, dimensions=1),
            insert=_checked_costs("insert", self.insert, dimensions=1),
            replace=_checked_costs("replace", self.replace, dimensions=2),
            min_points=whole("min_points", self.min_points, 2, MAX_LENGTH),
            cutoff=frequency("cutoff", self.cutoff),
            rate=frequency("rate", self.rate),
        )
        if isinstance(self.replace, tuple) and np.trace(self.replace):
            raise InvalidArgument("replacing an event by itself must cost 0")
        if not np.any(self.delete) and not np.any(self.insert):
            raise InvalidArgument("delete and insert cannot both be 0: all signatures would match")

    def settings(self) -> dict[str, Any]:
        return {name: np.asarray(value).tolist() for name, value in asdict(self).items()}

    def encode(self, signature: Signature) -> EventString:
        points = sample(signature, self.rate)
        if self.cutoff is not None:
            points = low_pass(points, self.cutoff)
        wanted = mask(*EVENT_SETS[self.event_set])
        return detect(
            points, wanted=wanted, min_points=self.min_points, ends=self.ends, combine=self.combine
        )

    def distances(
        self,
        probes: Sequence[EventString],
        references: Sequence[EventString],
        *,
        workers: Workers = 1,
    ) -> Floats:
        a, b = ([each.symbols for each in side] for side in (probes, references))
        edits = distance.cdist(a, b, costs=self._costs, workers=workers)
        return self._adapted(edits, probes, references)

    def align(self, probe: EventString, reference: EventString) -> dict[str, distance.Alignment]:
        found = distance.align(probe.symbols, reference.symbols, costs=self._costs)
        adapted = self._adapted(np.array([[found.distance]]), [probe], [reference]).item()
        shares = found.costs if found.distance else np.ones_like(found.costs)
        return {"events": replace(found, costs=shares * adapted / shares.sum(), distance=adapted)}

    def moments(self, signature: Signature) -> dict[str, Floats]:
        return {"events": self.encode(signature).times}

    def summarize(self, encoding: EventString) -> NDArray[np.float32]:
        """Return how often each event occurs in each eighth of the string."""
        members = encoding.symbols[:, None] >> np.arange(len(EVENTS)) & 1
        counts = np.array([part.sum(0) for part in np.array_split(members, _SUMMARY_PARTS)])
        return unit_vector(np.sqrt(counts))

    def _adapted(
        self, edits: Floats, probes: Sequence[EventString], references: Sequence[EventString]
    ) -> Floats:
        i, j = (np.array([0 if s.empty else len(s) for s in side]) for side in (probes, references))
        shorter, longer = np.minimum.outer(i, j), np.maximum.outer(i, j)
        adapted = edits * longer / (shorter * (shorter + longer)).clip(1)
        return np.where(shorter > 0, adapted, self._farthest)

    @cached_property
    def _costs(self) -> distance.SetCosts:
        return distance.SetCosts(delete=self.delete, insert=self.insert, replace=self.replace)

    @cached_property
    def _farthest(self) -> float:
        """The distance of an empty string, whose R is infinite: more than any other can reach."""
        return float(MAX_LENGTH * len(EVENTS) * max(np.max(self.delete), np.max(self.insert)))


def _checked_costs(name: str, costs: Any, dimensions: int) -> Any:
    """Return a float, or tuples nested to so many dimensions."""
    costs = costs.tolist() if isinstance(costs, np.ndarray) else costs
    if not isinstance(costs, list | tuple) or dimensions == 0:
        return number(name, costs)
    rows = tuple(_checked_costs(name, row, dimensions - 1) for row in costs)
    if len(rows) != len(EVENTS) or any(np.ndim(row) != dimensions - 1 for row in rows):
        shape = " by ".join([str(len(EVENTS))] * dimensions)
        raise InvalidArgument(f"{name} must be one number, or {shape} of them")
    return rows
