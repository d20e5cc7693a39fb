"""Distances in bulk, with no signature encoded and no pair measured twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from paraph.evaluation.blocks import Block, Encoder, measure
from paraph.evaluation.writers import Writer, unseen_fits
from paraph.formats.corpus import RANDOM, Sample
from paraph.methods import CalibratedMethod
from paraph.methods.protocol import Workers
from paraph.progress import Progress, reporter
from paraph.signature import Evidence, Floats, Integers, Signature


class DistanceTable:
    """Distances from some signatures to those of them that are references, all by index."""

    def __init__(
        self, encoder: Encoder, signatures: Sequence[Signature], references: Integers
    ) -> None:
        self._encoder = encoder
        self._signatures = signatures
        self._references = np.unique(references)
        self._distances = np.full((len(signatures), len(self._references)), np.nan)
        self._ordered = np.zeros(self._distances.shape, dtype=bool)

    def __call__(self, probes: Integers, references: Integers) -> Floats:
        return self._distances[self._cells(probes, references)]

    @staticmethod
    def fill(
        needs: Sequence[tuple["DistanceTable", Integers, Integers]],
        workers: Workers | None,
        progress: Progress,
    ) -> None:
        """Measure each table's probes against its references, but for what earlier needs cover."""
        blocks, places = [], []
        for table, probes, references in needs:
            missing = ~table._ordered[table._cells(probes, references)]
            sides = probes[missing.any(axis=1)], references[missing.any(axis=0)]
            cells = table._cells(*sides)
            table._ordered[cells] = True
            blocks.append(
                Block(table._encoder, *([table._signatures[i] for i in s] for s in sides))
            )
            places.append((table, cells))
        for (table, cells), found in zip(places, measure(blocks, workers, progress), strict=True):
            table._distances[cells] = found

    def _cells(self, probes: Integers, references: Integers) -> tuple[Integers, ...]:
        return np.ix_(probes, self._references.searchsorted(references))


@dataclass(frozen=True, eq=False)
class WriterDistances:
    """Distances to one writer's genuine signatures (the columns), from three kinds of probe.

    Attributes:
        fit: What measured them. It never saw this writer.
        skilled: From the corpus's forgeries of the writer, of every kind but random.
        random: From other writers' genuine signatures.
    """

    fit: CalibratedMethod
    genuine: Floats
    skilled: Floats
    random: Floats


def measure_writers(
    fitted: CalibratedMethod,
    evidence: Evidence,
    writers: Sequence[Writer],
    *,
    impostors: int = 60,
    seed: int = 0,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> dict[str, WriterDistances]:
    """Measure the distances to each writer's genuine signatures, with a fit that never saw them.

    Up to `impostors` signatures are drawn evenly from the other writers of that fit's version.
    Left out are signatures that lack the evidence, and writers with no such fit or signature.
    """

    def holding(samples: Sequence[Sample]) -> list[Signature]:
        signatures = (sample.signature for sample in samples)
        return [each for each in signatures if Evidence.shared_by([each]) >= evidence]

    fits = unseen_fits(fitted, writers)
    encoders = {fit.version: Encoder(fit.method, evidence) for fit in fits.values()}
    genuine = {w.name: own for w in writers if w.name in fits and (own := holding(w.genuine))}
    blocks, ends = {}, {}
    for writer in (each for each in writers if each.name in genuine):
        fit, own = fits[writer.name], genuine[writer.name]
        peers = [
            signatures
            for name, signatures in genuine.items()
            if name != writer.name and fits[name].version == fit.version
        ]
        skilled = holding([sample for sample in writer.forgeries if sample.kind != RANDOM])
        random = _drawn_evenly(peers, impostors, writer.rng(seed))
        blocks[writer.name] = Block(encoders[fit.version], [*own, *skilled, *random], own)
        ends[writer.name] = [len(own), len(own) + len(skilled)]
    measured = measure(list(blocks.values()), workers, reporter(progress))
    return {
        name: WriterDistances(fits[name], *np.split(distances, ends[name]))
        for name, distances in zip(blocks, measured, strict=True)
    }


def _drawn_evenly(
    groups: Sequence[Sequence[Signature]], count: int, rng: np.random.Generator
) -> list[Signature]:
    chosen = (groups[i] for i in rng.permutation(len(groups))[:count])
    rounds = zip_longest(*([group[i] for i in rng.permutation(len(group))] for group in chosen))
    return [each for turn in rounds for each in turn if each is not None][:count]
