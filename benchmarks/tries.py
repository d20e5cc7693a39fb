"""Error rates over the five tries that lockout allows, at the default security level.

    python benchmarks/tries.py [CORPUS...]

Each writer enrols their first five signatures. The rate over five tries is exact for five of a
writer's own probes drawn without replacement, and is averaged over writers.
"""

import sys
from math import comb
from pathlib import Path
from statistics import mean

from timing import CORPORA

import paraph
from paraph.cli.common import percent, print_table
from paraph.matching import threshold_for

SHARED = ("svc2004-task1", "svc2004-task2", "sigcomp2009-nfi")


def all_rejected(trials, kind, tries):
    """Return the chance that so many tries of one kind are all rejected."""
    scores = [
        trials.score[(trials.kind == kind) & (trials.writer == w)] for w in set(trials.writer)
    ]
    counts = [(int((~(own >= threshold_for())).sum()), len(own)) for own in scores]
    return mean(comb(rejected, tries) / comb(n, tries) for rejected, n in counts if n >= 5)


def row(corpus):
    trials = paraph.evaluate(corpus)[0].trials
    frr = [all_rejected(trials, "genuine", tries) for tries in (1, 5)]
    far = [1 - all_rejected(trials, kind, n) for kind in ("skilled", "random") for n in (1, 5)]
    return corpus.name, *map(percent, frr + far)


if __name__ == "__main__":
    corpora = [*map(Path, sys.argv[1:])] or [CORPORA / name for name in SHARED]
    rates = ("FRR", "Skilled FAR", "Random FAR")
    header = ["Corpus", *(f"{rate}, {tries}" for rate in rates for tries in ("1 try", "5 tries"))]
    print_table(header, [row(corpus) for corpus in corpora])
