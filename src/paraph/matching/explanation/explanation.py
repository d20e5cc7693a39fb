"""A decision, taken apart."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from paraph.errors import InvalidArgument
from paraph.matching import oddities
from paraph.matching.decision import Decision, Reason, threshold_for
from paraph.matching.explanation.course import Course, Passage
from paraph.matching.explanation.differences import Difference, differences
from paraph.matching.explanation.scripts import Comparison, Encoded
from paraph.matching.explanation.signals import Signals
from paraph.matching.explanation.strength import FEW_REFERENCES, Strength, strength
from paraph.matching.orientation import better_flipped
from paraph.matching.template import Template
from paraph.methods.calibration import KNOTS
from paraph.signature import Evidence, Floats, Signature

_PROBE = -1  # Its position, after the references.
_UNUSUAL = 97  # The percentile of the references' local costs past which one is unusual.
_LONE_LEVELS = (0.8, 1.8)  # With one reference: the usual and unusual cost, against the bar.
_LONG = 10.0  # Seconds. Past this an alignment is mostly compiled code, which threads can share.
_MOST_THREADS = 4  # Each holds a whole table.


class Explanation:
    """Where and how a probe differs from the references. Made by `Template.explain`.

    Attributes:
        decision: What `verify` gives.
        evidence: The level at which the probe was judged.
        comparisons: One for each reference. All their costs add up to `decision.distance`.
        nearest: The position of the nearest reference.
        between: The references' distances to each other.
        duplicates: For each reference that is a copy, the position of its original.
        odd: The positions of references that do not look like the others.
        peers: The positions of the rest, which show the writer's own variation.
    """

    def __init__(self, template: Template, probe: Signature, decision: Decision) -> None:
        self.template, self.probe, self.decision = template, probe, decision
        self.evidence = Evidence(len(decision.evidence))
        self._prepared, method = template.prepared(self.evidence), template.method.method
        seen = [self.evidence.restrict(each) for each in (*template.references, probe)]
        encodings = [*self._prepared.encodings, method.encode(seen[_PROBE])]
        self._encoded = [Encoded(method, *each) for each in zip(seen, encodings, strict=True)]
        self._courses: dict[tuple[int, int], Course] = {}

        distances = method.distances(encodings[_PROBE:], self._prepared.encodings)[0]
        self.nearest = int(distances.argmin())
        self._scripts = [self._encoded[_PROBE].scripts_to(each) for each in self._encoded[:_PROBE]]
        weights = self._weights(distances).tolist()
        self.comparisons = tuple(map(Comparison.of, distances.tolist(), weights, self._scripts))
        self.between = self._prepared.between.copy()
        self.duplicates, self.odd = oddities.duplicates(template), oddities.strangers(template)
        self.peers = sorted(set(range(len(template))) - {*self.duplicates, *self.odd}) or [0]

    @property
    def costs(self) -> Floats:
        """The cost of every step of every script."""
        scripts = [script for each in self.comparisons for script in each.scripts.values()]
        return np.concatenate([script.costs for script in scripts])

    def course(self, reference: int | None = None) -> Course:
        """Follow the probe along a reference, by default the nearest."""
        if reference not in (None, *range(len(self.template))):
            raise InvalidArgument(f"the references' positions are 0 to {len(self.template) - 1}")
        return self._course(_PROBE, self.nearest if reference is None else reference)

    @cached_property
    def levels(self) -> tuple[float, float]:
        """The local cost that is usual for the writer, and that past which it is unusual."""
        if len(self.peers) == 1:
            bar = float(np.interp(threshold_for(), KNOTS, self._prepared.scale.distances))
            return _LONE_LEVELS[0] * bar, _LONE_LEVELS[1] * bar
        local = [self._course(each, self._neighbor(each)).local for each in self.peers]
        usual, unusual = np.percentile(local, (50, _UNUSUAL)).tolist()
        return usual, unusual

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        """Up to three stretches that differ most from the nearest reference, worst first."""
        return self.course().passages(*self.levels)

    @cached_property
    def signals(self) -> tuple[Signals, ...]:
        """Those of each reference, and last the probe's, as far as they were judged."""
        return tuple(Signals(each.signature) for each in self._encoded)

    @cached_property
    def differences(self) -> tuple[Difference, ...]:
        """Duration, strokes, rhythm, pressure and shape, where they were judged."""
        if self.evidence >= Evidence.TIMING and self._encoded[self.nearest].clock[-1] > _LONG:
            with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
                list(threads.map(lambda pair: self._course(*pair), combinations(self.peers, 2)))
        return differences(self.signals, _PROBE, self.peers, self._course, self.evidence)

    @cached_property
    def strength(self) -> Strength:
        """The graded strength of the evidence."""
        template, peers = self.template, self.peers
        widest = self.between[np.ix_(peers, peers)].max()
        farthest = max(self.comparisons[each].distance for each in peers)
        doubts = {
            "copy": self.decision.reason is Reason.REPLAY,
            "upside_down": better_flipped(template, self.probe, self.decision),
            "doubtful_references": self.nearest in self.odd or len(peers) <= len(self.odd),
            "odd_references": self.odd,
            "duplicate_references": self.duplicates,
            "few_references": len(peers) < FEW_REFERENCES,
            "shape_only": self.evidence is Evidence.SHAPE,
            "easy_to_forge": template.quality.warnings,
            "within_variation": farthest <= widest,
        }
        assert template.method.calibration
        corpus = template.method.calibration.corpus
        return strength(self.decision.score, corpus, [name for name in doubts if doubts[name]])

    def to_dict(self) -> dict[str, Any]:
        """Return the findings and the edit scripts as JSON values."""
        return {
            "decision": self.decision.to_dict(),
            "method": self.template.method.version,
            "strength": asdict(self.strength),
            "differences": [asdict(each) for each in self.differences],
            "passages": [asdict(each) for each in self.passages],
            "nearest": self.nearest,
            "duplicates": {str(copy): original for copy, original in self.duplicates.items()},
            "odd": self.odd,
            "between": self.between.tolist(),
            "comparisons": [each.to_dict() for each in self.comparisons],
        }

    def __repr__(self) -> str:
        return f"<Explanation of a {self.decision.reason} against {self.template!r}>"

    def _weights(self, distances: Floats) -> Floats:
        """Split `calibration.closeness`: half goes to the nearest, and half evenly to all."""
        is_nearest = np.arange(len(distances)) == self.nearest
        return np.asarray((is_nearest + 1 / len(distances)) / 2 / self._prepared.allowance)

    def _neighbor(self, reference: int) -> int:
        others = (each for each in self.peers if each != reference)
        return min(others, key=self.between[reference].tolist().__getitem__)

    def _course(self, a: int, b: int) -> Course:
        if a > b:  # Between references one direction is near enough, at half the work.
            return self._course(b, a).reversed()
        if (a, b) not in self._courses:
            first, second = self._encoded[a], self._encoded[b]
            scripts = self._scripts[b] if a == _PROBE else first.scripts_to(second)
            self._courses[a, b] = Course.of(scripts.values(), first.clock[-1], second.clock[-1])
        return self._courses[a, b]
