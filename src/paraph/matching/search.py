"""One search for a probe's writer, among templates that may come a few at a time."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from paraph.arguments import whole
from paraph.matching.decision import Security, threshold_for
from paraph.matching.summaries import Summaries
from paraph.matching.template import Template, untimed
from paraph.matching.usability import check_usable
from paraph.methods.calibration import Scale
from paraph.methods.protocol import Workers
from paraph.signature import Evidence, Signature

Entries = Mapping[str, Sequence[Template]]  # By writer.
Fetch = Callable[[Sequence[str]], Entries]  # From the keys by which a gallery knows its writers.

SMALL = 64  # Writers. A gallery of no more is aligned whole.
FIRST_ROUND = 5  # With an empty cache, preparing these is most of a search's time.
DEEPEST = 80
_AT_ONCE = 256  # Writers in memory during an exhaustive search.


@dataclass(frozen=True)
class Candidate:
    """A writer, with the probe's score against them and the score that would name them."""

    writer: str
    score: float
    threshold: float
    distance: float


@dataclass(frozen=True)
class Identification:
    """The outcome of a search. It is false when nobody is named.

    Attributes:
        writer: None if no score reaches its threshold, or if the best two tie.
        candidates: The nearest writers of those that were aligned, best first.
    """

    writer: str | None
    candidates: tuple[Candidate, ...]

    def __bool__(self) -> bool:
        return self.writer is not None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class _Lead(NamedTuple):
    score: float
    distance: float
    scale: Scale


class Search:
    """A probe, and the writers that have come nearest to it so far. See `Gallery.identify`."""

    def __init__(
        self,
        probe: Signature,
        security: str | None,
        threshold: float | None,
        top: int,
        workers: Workers,
    ) -> None:
        self._bar, self._rising = threshold_for(security, threshold), threshold is None
        top = whole("top", top, 1)
        check_usable(probe, "the probe")
        self._probe, self._top, self._workers = probe, top, workers
        self._encodings: dict[tuple[str, Evidence], Any] = {}
        self.leads: dict[str, _Lead] = {}  # By writer, best first.

    def exhaustively(self, keys: Sequence[str], fetch: Fetch) -> Identification:
        """Align the probe with every template."""
        templates = 0
        for start in range(0, len(keys), _AT_ONCE):
            entries = fetch(keys[start : start + _AT_ONCE])
            templates += sum(map(len, entries.values()))
            self._align(entries)
        return self._outcome(templates)

    def by_shortlist(self, summaries: Summaries, fetch: Fetch) -> Identification:
        """Align the likeliest writers, and twice as many each round until one is convincing."""
        if len(summaries) <= SMALL:
            return self.exhaustively(summaries.keys(), fetch)
        templates = summaries.templates
        shortlist = summaries.nearest(self._probe, max(DEEPEST, self._top))
        if not shortlist:
            raise untimed(self._probe)
        start, stop = 0, max(FIRST_ROUND, self._top)
        while start < len(shortlist) and not self._is_settled(templates):
            self._align(fetch(shortlist[start:stop]))
            start, stop = stop, 2 * stop
        return self._outcome(templates if self._encodings else 0)

    def _is_settled(self, templates: int) -> bool:
        """Tell whether a score is past what strangers reach, whatever the caller's own bar."""
        bar = threshold_for(Security.LENIENT)
        return any(
            lead.score >= lead.scale.search_threshold(bar, templates)
            for lead in self.leads.values()
        )

    def _align(self, entries: Entries) -> None:
        found = list(self.leads.items())
        for kind, group in self._comparable(entries).items():
            method, evidence = group[0][1].method.method, kind[1]
            if kind not in self._encodings:
                self._encodings[kind] = method.encode(evidence.restrict(self._probe))
            prepared = [template.prepared(evidence) for _, template in group]
            references = [encoding for each in prepared for encoding in each.encodings]
            distances = method.distances([self._encodings[kind]], references, workers=self._workers)
            ends = np.cumsum([len(each.encodings) for each in prepared])
            for (writer, _), each, own in zip(
                group, prepared, np.split(distances[0], ends[:-1]), strict=True
            ):
                distance, score = each.judge(own)
                if math.isfinite(score):
                    found.append((writer, _Lead(score, distance, each.scale)))
        self.leads = {}
        for writer, lead in sorted(found, key=lambda each: -each[1].score):
            if len(self.leads) <= self._top:  # One more than asked for, to see a tie.
                self.leads.setdefault(writer, lead)

    def _comparable(
        self, entries: Entries
    ) -> dict[tuple[str, Evidence], list[tuple[str, Template]]]:
        """Group the templates that can judge the probe by the encoding that they need."""
        groups = defaultdict(list)
        for writer, templates in entries.items():
            for template in templates:
                if evidence := template.evidence_for(self._probe):
                    groups[template.method.version, evidence].append((writer, template))
        return groups

    def _outcome(self, templates: int) -> Identification:
        """The bar rises with all of the gallery's templates, however few were aligned."""
        if templates and not self._encodings:
            raise untimed(self._probe)
        ranked = tuple(
            Candidate(writer, score, self._needed(scale, templates), distance)
            for writer, (score, distance, scale) in self.leads.items()
        )
        tied = len(ranked) > 1 and ranked[0].score == ranked[1].score
        named = bool(ranked) and not tied and ranked[0].score >= ranked[0].threshold
        return Identification(ranked[0].writer if named else None, ranked[: self._top])

    def _needed(self, scale: Scale, templates: int) -> float:
        return scale.search_threshold(self._bar, templates) if self._rising else self._bar
