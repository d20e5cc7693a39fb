"""The scores that templates and galleries would give, computed in bulk."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from paraph.evaluation.blocks import Encoder
from paraph.evaluation.measuring import DistanceTable
from paraph.evaluation.protocols import Draw
from paraph.evaluation.trials import Searches, Trials
from paraph.evaluation.writers import Writer
from paraph.formats.corpus import RANDOM, Sample
from paraph.matching import threshold_for
from paraph.methods import CalibratedMethod, Pooling
from paraph.methods.calibration import Scale, spread
from paraph.methods.protocol import Workers
from paraph.progress import Progress, in_parts
from paraph.signature import Evidence, Flags, Floats, Integers, Signature

_REFUSED = 0  # In place of a level of evidence.


@dataclass(frozen=True)
class Rules:
    """How to score.

    Attributes:
        evidence: The most that is judged.
        probes: What stands in for each sample as a probe; None for one that is refused.
        raw: Score minus the nearest reference's distance, whatever the signatures hold.
        search_forgeries: Identify forgeries as well as genuine probes.
    """

    evidence: Evidence = Evidence.PRESSURE
    probes: Mapping[Sample, Signature | None] | None = None
    raw: bool = False
    search_forgeries: bool = False
    workers: Workers | None = None


class Scores(NamedTuple):
    trials: Trials
    searches: Searches
    refused: set[str]  # Probes that their own writer's template would not judge.


class _Job(NamedTuple):
    """Probes that one fit judges against one template, at one level of evidence."""

    draw: int
    writer: int
    references: Integers
    fit: CalibratedMethod
    evidence: Evidence
    probes: Integers


def score(
    galleries: Sequence[Sequence[Writer]],
    fits: Mapping[str, CalibratedMethod],
    draws: Sequence[Draw],
    rules: Rules,
    progress: Progress,
) -> Scores:
    """Verify and identify every probe within its gallery, for each draw of references.

    A verification is scored by the claimed writer's fit, and a search by the probe's.
    """
    scored = [
        _Gallery(writers, fits, draws, rules).score(report)
        for writers, report in in_parts(galleries, progress)
    ]
    trials, searches, refused = zip(*scored, strict=True)
    return Scores(Trials.joined(trials), Searches.joined(searches), set().union(*refused))


class _Gallery:
    """Some writers' samples, numbered in one row, and the jobs that judge them."""

    def __init__(
        self,
        writers: Sequence[Writer],
        fits: Mapping[str, CalibratedMethod],
        draws: Sequence[Draw],
        rules: Rules,
    ) -> None:
        samples = [sample for writer in writers for sample in writer.samples]
        sizes = [len(writer.samples) for writer in writers]
        self.rules = rules
        self.fits = [fits[writer.name] for writer in writers]
        self.writers = np.array([writer.name for writer in writers], dtype=object)
        self.owner = np.arange(len(writers)).repeat(sizes)
        self.names = np.array([s.name or f"#{n}" for n, s in enumerate(samples)], dtype=object)
        self.kinds = np.array([sample.kind for sample in samples], dtype=object)
        self.genuine = np.array([sample.genuine for sample in samples])
        self.searched = self.genuine | rules.search_forgeries

        starts = np.cumsum([0, *sizes[:-1]])
        self.references = [
            [start + draw[name] for name, start in zip(self.writers, starts, strict=True)]
            for draw in draws
        ]
        self.is_probe = np.ones((len(draws), len(samples)), dtype=bool)
        for is_probe, references in zip(self.is_probe, self.references, strict=True):
            is_probe[np.concatenate(references)] = False

        # Probes that are not the samples themselves follow them, `shift` places later.
        self.signatures = [sample.signature for sample in samples]
        self.held = self.offered = self._levels(self.signatures)
        self.shift = 0
        if rules.probes is not None:
            probes = [rules.probes[sample] for sample in samples]
            self.offered, self.shift = self._levels(probes), len(samples)
            self.signatures += [p or s.signature for p, s in zip(probes, samples, strict=True)]

    def score(self, progress: Progress) -> Scores:
        jobs = list(self._jobs())
        tables = self._measured(jobs, progress)
        verified, searched = _Sheet(self), _Sheet(self)
        spreads, bars = np.full(len(jobs), np.nan), np.full((2, len(jobs)), np.inf)
        for number, job in enumerate(jobs):
            table = tables[job.fit.version, job.evidence]
            to_references = table(job.probes + self.shift, job.references)
            if self.rules.raw:
                distances = to_references.min(axis=1)
            else:
                between = table(job.references, job.references)
                distances = _pooling(job).distance(to_references, between)
                spreads[number] = spread(between) if len(between) > 1 else np.nan
            scores = -distances
            if scale := _scale(job):
                scores = scale.score(distances)
                sizes = len(self.writers), max(len(self.writers) - 1, 1)
                bars[:, number] = [scale.search_threshold(threshold_for(), n) for n in sizes]
            verified.enter(number, job, self._verifies(job.fit, job.writer), distances, scores)
            searched.enter(number, job, self._searches(job.fit), distances, scores)

        levels = np.array([job.evidence for job in jobs], dtype=np.int64)
        judged = verified.job[:, np.arange(len(self.owner)), self.owner] >= 0
        refused = set(self.names[(self.is_probe & ~judged).any(axis=0)])
        return Scores(self._trials(verified, spreads, levels), self._found(searched, bars), refused)

    def _levels(self, signatures: Sequence[Signature | None]) -> Integers:
        if self.rules.raw:
            return np.full(len(signatures), Evidence.PRESSURE)
        return np.array([Evidence.shared_by([each]) if each else _REFUSED for each in signatures])

    def _verifies(self, fit: CalibratedMethod, writer: int) -> Flags:
        """A random forgery counts only if the model that scores it never saw its writer either."""
        unseen = np.array([other.version == fit.version for other in self.fits])[self.owner]
        probes = (self.owner == writer) | (self.genuine & unseen)
        return np.asarray(probes & (fit is self.fits[writer]))

    def _searches(self, fit: CalibratedMethod) -> Flags:
        return np.asarray(self.searched & np.array([f is fit for f in self.fits])[self.owner])

    def _jobs(self) -> Iterator[_Job]:
        for fit, writer in product(dict.fromkeys(self.fits), range(len(self.writers))):
            wanted = self._verifies(fit, writer) | self._searches(fit)
            best = fit.calibration.best_evidence if fit.calibration else Evidence.PRESSURE
            for draw, is_probe in enumerate(self.is_probe):
                references = self.references[draw][writer]
                most = Evidence(min(self.rules.evidence, best, self.held[references].min()))
                levels = np.minimum(self.offered, most) * (wanted & is_probe)
                for level in range(most.least, most + 1):
                    if len(probes := np.flatnonzero(levels == level)):
                        yield _Job(draw, writer, references, fit, Evidence(level), probes)

    def _measured(
        self, jobs: Sequence[_Job], progress: Progress
    ) -> dict[tuple[str, Evidence], DistanceTable]:
        """Measure what the jobs need in a few large blocks, where the kernels are fastest."""
        enrolled = np.concatenate([each for draw in self.references for each in draw])
        tables = {}
        blocks: dict[tuple[DistanceTable, str, int], Flags] = defaultdict(
            lambda: np.zeros((2, len(self.signatures)), dtype=bool)
        )
        for job in jobs:
            if (model := (job.fit.version, job.evidence)) not in tables:
                encoder = Encoder(job.fit.method, job.evidence)
                tables[model] = DistanceTable(encoder, self.signatures, enrolled)
            shared = self.searched[job.probes]
            among_themselves = job.references[:0] if self.rules.raw else job.references
            needs = {
                ("gallery", 0): job.probes[shared] + self.shift,
                ("forgeries", job.writer): job.probes[~shared] + self.shift,
                ("references", job.writer): among_themselves,
            }
            for block, probes in needs.items():
                rows, columns = blocks[tables[model], *block]
                rows[probes] = columns[job.references] = True

        # Whole galleries go first, since they may already hold the references' own distances.
        ordered = sorted(blocks.items(), key=lambda block: block[0][1] != "gallery")
        wanted = [(key[0], np.flatnonzero(a), np.flatnonzero(b)) for key, (a, b) in ordered]
        DistanceTable.fill(wanted, self.rules.workers, progress)
        return tables

    def _trials(self, sheet: "_Sheet", spreads: Floats, levels: Integers) -> Trials:
        cells = draw, probe, claimed = np.nonzero(sheet.job >= 0)
        return Trials(
            writer=self.writers[claimed],
            kind=np.where(
                self.owner[probe] == claimed, self.kinds[probe], np.array(RANDOM, object)
            ),
            probe=self.names[probe],
            draw=draw,
            score=sheet.score[cells],
            source=self.writers[self.owner[probe]],
            distance=sheet.distance[cells],
            spread=spreads[sheet.job[cells]],
            evidence=levels[sheet.job[cells]],
        )

    def _found(self, sheet: "_Sheet", bars: Floats) -> Searches:
        draw, probe = np.nonzero(sheet.job[:, np.arange(len(self.owner)), self.owner] >= 0)
        jobs, others = sheet.job[draw, probe], sheet.score[draw, probe]
        own = np.arange(len(probe)), self.owner[probe]
        scores, others[own] = others[own], -np.inf
        best = own[0], others.argmax(axis=1)
        rival = others[best]
        clear = (others == rival[:, None]).sum(axis=1) == 1
        bar, bar_without_writer = bars[:, jobs[best]]
        return Searches(
            writer=self.writers[self.owner[probe]],
            kind=self.kinds[probe],
            probe=self.names[probe],
            draw=draw,
            score=scores,
            rank=1 + (others >= scores[:, None]).sum(axis=1),
            rival=rival,
            named=(scores > rival) & (scores >= bars[0, jobs[own]]),
            misnamed=clear & (rival > scores) & (rival >= bar),
            stranger_named=clear & (rival >= bar_without_writer),
        )


class _Sheet:
    """For each draw, probe and template: the job that judged it, or -1, and what it found."""

    def __init__(self, gallery: _Gallery) -> None:
        shape = (*gallery.is_probe.shape, len(gallery.writers))
        self.job = np.full(shape, -1, dtype=np.int32)
        self.distance = np.zeros(shape)
        self.score = np.full(shape, -np.inf)

    def enter(
        self, number: int, job: _Job, wanted: Flags, distances: Floats, scores: Floats
    ) -> None:
        kept = wanted[job.probes]
        cells = job.draw, job.probes[kept], job.writer
        self.job[cells] = number
        self.distance[cells], self.score[cells] = distances[kept], scores[kept]


def _pooling(job: _Job) -> Pooling:
    return job.fit.calibration.poolings[job.evidence] if job.fit.calibration else Pooling()


def _scale(job: _Job) -> Scale | None:
    calibration = job.fit.calibration
    return calibration.scale(job.evidence, len(job.references)) if calibration else None
