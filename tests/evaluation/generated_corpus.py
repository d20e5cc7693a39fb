"""Small corpora of generated writers, and a quick method that can be fitted in folds."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from paraph.formats.corpus import Corpus, Sample
from paraph.methods import CalibratedMethod
from paraph.methods.calibrated import fingerprint
from paraph.synthesis import Writer


@cache
def generated(writers=6, genuine=6, forged=3):
    samples = []
    for seed in range(writers):
        writer, name = Writer(seed), str(seed)
        samples += [Sample(writer.sign(n), name, name=f"{name}-g{n}") for n in range(genuine)]
        samples += [
            Sample(writer.forge(n), name, "skilled", name=f"{name}-f{n}") for n in range(forged)
        ]
    return Corpus("generated", tuple(samples))


def altered(corpus, changes):
    """Change the signatures of some samples, by name."""
    samples = (
        replace(s, signature=changes[s.name](s.signature)) if s.name in changes else s
        for s in corpus.samples
    )
    return replace(corpus, samples=tuple(samples))


def by_length(probe, reference):
    return abs(len(probe) - len(reference)) + 1


@dataclass(frozen=True)
class Constant:
    """Every distance is the same, and so tells which fold measured it."""

    value: int
    name = "constant"

    @property
    def version(self):
        return f"constant-{self.value}"

    def encode(self, signature):
        return signature

    def distances(self, probes, references, *, workers=1):
        return np.full((len(probes), len(references)), float(self.value))


def prints(corpus, writers):
    return frozenset(
        fingerprint(s.signature) for s in corpus.samples if s.genuine and s.writer in writers
    )


def in_two_folds(corpus):
    """Fitted on all six writers. Fold 1 never saw 0 and 1, and fold 2 never saw 2, 3 and 4."""
    folds = [
        CalibratedMethod(Constant(k), None, prints(corpus, seen))
        for k, seen in ((1, "2345"), (2, "015"))
    ]
    return CalibratedMethod(Constant(9), None, prints(corpus, "012345"), tuple(folds))
