"""Distances in bulk, with no signature encoded and no pair measured twice."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any

import numpy as np

from paraph.errors import MethodError
from paraph.evaluation.progress import Progress, in_parts, silent
from paraph.evaluation.writers import RANDOM, Writer, unseen_fits
from paraph.formats.corpus import Sample
from paraph.methods import CalibratedMethod, Method
from paraph.methods.protocol import Workers
from paraph.signature import Evidence, Floats, Integers, Signature

Measure = Callable[[Sequence[Signature], Sequence[Signature]], Floats]


def threads(workers: Workers | None) -> Workers:
    """Read None as one thread for each core."""
    return (os.cpu_count() or 1) if workers is None else workers


def measurer(method: Method[Any], evidence: Evidence, workers: Workers | None) -> Measure:
    """Return `measure(probes, references)`, which keeps the encodings that it makes."""
    encode = cache(lambda signature: method.encode(evidence.restrict(signature)))

    def measure(probes: Sequence[Signature], references: Sequence[Signature]) -> Floats:
        a, b = list(map(encode, probes)), list(map(encode, references))
        distances = np.asarray(method.distances(a, b, workers=threads(workers)))
        if not ((distances >= 0) & (distances < np.inf)).all():
            raise MethodError(f"{method.name} gave a distance that is negative or not finite")
        return distances

    return measure


class DistanceTable:
    """Distances from some signatures to those of them that are references, measured on demand."""

    def __init__(
        self, measure: Measure, signatures: Sequence[Signature], references: Integers
    ) -> None:
        self._measure = measure
        self._signatures = signatures
        self._references = np.unique(references)
        self._known = np.full((len(signatures), len(self._references)), np.nan)

    def __call__(self, probes: Integers, references: Integers) -> Floats:
        """Return the distances between signatures, given their indices."""
        columns = self._references.searchsorted(references)
        missing = np.isnan(self._known[np.ix_(probes, columns)])
        if missing.any():
            rows, new = probes[missing.any(axis=1)], missing.any(axis=0)
            self._known[np.ix_(rows, columns[new])] = self._measure(
                [self._signatures[i] for i in rows], [self._signatures[j] for j in references[new]]
            )
        return self._known[np.ix_(probes, columns)]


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
    progress: Progress = silent,
) -> dict[str, WriterDistances]:
    """Measure the distances to each writer's genuine signatures, with a fit that never saw them.

    Up to `impostors` signatures are drawn evenly from the other writers of that fit's version.
    Left out are signatures that lack the evidence, and writers with no such fit or signature.
    """

    def holding(samples: Sequence[Sample]) -> list[Signature]:
        signatures = (sample.signature for sample in samples)
        return [each for each in signatures if Evidence.shared_by([each]) >= evidence]

    fits = unseen_fits(fitted, writers)
    measures = {fit.version: measurer(fit.method, evidence, workers) for fit in fits.values()}
    genuine = {w.name: own for w in writers if w.name in fits and (own := holding(w.genuine))}
    measured = {}
    for writer, _ in in_parts([each for each in writers if each.name in genuine], progress):
        fit, own = fits[writer.name], genuine[writer.name]
        peers = [
            signatures
            for name, signatures in genuine.items()
            if name != writer.name and fits[name].version == fit.version
        ]
        skilled = holding([sample for sample in writer.forgeries if sample.kind != RANDOM])
        random = _drawn_evenly(peers, impostors, writer.rng(seed))
        distances = measures[fit.version]([*own, *skilled, *random], own)
        parts = np.split(distances, [len(own), len(own) + len(skilled)])
        measured[writer.name] = WriterDistances(fit, *parts)
    return measured


def _drawn_evenly(
    groups: Sequence[Sequence[Signature]], count: int, rng: np.random.Generator
) -> list[Signature]:
    chosen = (groups[i] for i in rng.permutation(len(groups))[:count])
    rounds = zip_longest(*([group[i] for i in rng.permutation(len(group))] for group in chosen))
    return [each for turn in rounds for each in turn if each is not None][:count]
