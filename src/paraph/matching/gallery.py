"""Searching many templates for a probe's writer."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from paraph.errors import InvalidArgument
from paraph.matching.decision import threshold_for
from paraph.matching.quality import check_usable
from paraph.matching.template import Template, untimed
from paraph.methods.protocol import Workers
from paraph.signature import Evidence, Signature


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
        candidates: The nearest writers, best first.
    """

    writer: str | None
    candidates: tuple[Candidate, ...]

    def __bool__(self) -> bool:
        return self.writer is not None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Gallery:
    """Templates that are searched together, by writer. A writer may have several."""

    def __init__(self, templates: Mapping[str, Template | Sequence[Template]]) -> None:
        if not isinstance(templates, Mapping):
            raise InvalidArgument("a gallery takes a mapping from writers to their templates")
        self._writers = len(templates)
        self._entries = [
            (writer, template)
            for writer, own in templates.items()
            for template in (own if isinstance(own, Sequence) else [own])
        ]
        if not all(isinstance(template, Template) for _, template in self._entries):
            raise InvalidArgument("a gallery holds templates; see paraph.enroll")

    def identify(
        self,
        probe: Signature,
        *,
        security: str | None = None,
        threshold: float | None = None,
        top: int = 5,
        workers: Workers = 1,
    ) -> Identification:
        """Find who wrote the probe. This is a search: only `verify` authenticates a writer.

        Args:
            security: A level as for `verify`. Its bar rises with the gallery's size, so that at
                most 1 % of the writers who are not enrolled are named.
            threshold: The least score that names a writer, taken as it is.
            top: How many candidates to return.
        """
        bar = threshold_for(security, threshold)
        if not isinstance(top, int) or top < 1:
            raise InvalidArgument("top must be a whole number from 1")
        check_usable(probe, "the probe")
        best: dict[str, Candidate] = {}
        found = self._candidates(probe, bar, rising=threshold is None, workers=workers)
        for candidate in sorted(found, key=lambda each: -each.score):
            best.setdefault(candidate.writer, candidate)
        ranked = tuple(best.values())
        tied = len(ranked) > 1 and ranked[0].score == ranked[1].score
        named = bool(ranked) and not tied and ranked[0].score >= ranked[0].threshold
        return Identification(ranked[0].writer if named else None, ranked[:top])

    def _candidates(
        self, probe: Signature, bar: float, *, rising: bool, workers: Workers
    ) -> Iterator[Candidate]:
        for (_, evidence), entries in self._comparable(probe).items():
            method = entries[0][1].method.method
            prepared = [template.prepared(evidence) for _, template in entries]
            references = [encoding for each in prepared for encoding in each.encodings]
            encoding = method.encode(evidence.restrict(probe))
            distances = method.distances([encoding], references, workers=workers)[0]
            ends = np.cumsum([len(each.encodings) for each in prepared])
            for (writer, _), each, own in zip(
                entries, prepared, np.split(distances, ends[:-1]), strict=True
            ):
                distance, score = each.judge(own)
                needed = each.scale.search_threshold(bar, len(self._entries)) if rising else bar
                if math.isfinite(score):
                    yield Candidate(writer, score, needed, distance)

    def _comparable(
        self, probe: Signature
    ) -> dict[tuple[str, Evidence], list[tuple[str, Template]]]:
        """Group the templates that can judge the probe by the encoding that they need."""
        groups = defaultdict(list)
        for writer, template in self._entries:
            if evidence := template.evidence_for(probe):
                groups[template.method.version, evidence].append((writer, template))
        if self._entries and not groups:
            raise untimed(probe)
        return groups

    def __len__(self) -> int:
        return self._writers
