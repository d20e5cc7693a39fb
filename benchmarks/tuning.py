"""Rate the papers' methods, untuned and tuned, by the papers' own protocols and out of fold.

    python benchmarks/tuning.py [CORPUS] [--tolerance METHOD]... [--events METHOD]...

With no method named, the shipped ones are rated on SVC2004 Task 2. docs/tuning.md explains the
columns.
"""

import argparse
from itertools import product

import numpy as np
from timing import CORPORA

from paraph.cli.common import percent, print_table
from paraph.evaluation import FOLDS, equal_error, evaluate, fold_of
from paraph.evaluation.doroz import BLOCK_SIZE, BLOCKS, WRITERS
from paraph.evaluation.writers import corpus_of, unseen_fits, writers_of
from paraph.methods import resolve
from paraph.signature import Evidence


def round_robin(fit, writers, block):
    """Return the scores of Doroz's genuine, skilled and random pairs, as for one reference."""
    own = slice(BLOCK_SIZE * block, BLOCK_SIZE * (block + 1))
    samples = [each for writer in writers for each in writer.genuine[own] + writer.forgeries[:1]]
    encoded = [fit.method.encode(sample.signature) for sample in samples]
    evidence = Evidence.shared_by(sample.signature for sample in samples)
    scores = fit.calibration.scale(evidence, 1).score(fit.method.distances(encoded, encoded))
    names = np.array([sample.writer for sample in samples])
    forged = np.array([not sample.genuine for sample in samples])
    pairs = np.triu(~(forged[:, None] & forged), k=1)
    same, any_forged = names[:, None] == names, forged[:, None] | forged
    return [scores[pairs & kind] for kind in (same & ~any_forged, same & any_forged, ~same)]


def pooled_eer(method, writers, block):
    """Pair writers within each fold alone, so that the fit which scores a pair saw neither."""
    fits = unseen_fits(method, writers)
    folds = [
        round_robin(fit, [writer for writer in writers if fits.get(writer.name) is fit], block)
        for fit in dict.fromkeys(fits.values())
    ]
    genuine, skilled, random = map(np.concatenate, zip(*folds, strict=True))
    # Weigh the random pairs as the whole round robin would: 24 for every two writers.
    count = len(fits) * (len(fits) - 1) // 2 * ((BLOCK_SIZE + 1) ** 2 - 1)
    random = np.quantile(random, np.linspace(0, 1, count), method="nearest")
    return equal_error(genuine, np.append(skilled, random)).eer


def pairs(corpus, name):
    writers = writers_of(corpus)[:WRITERS]
    eers = [pooled_eer(resolve(name), writers, block) for block in range(BLOCKS)]
    return [name, *map(percent, eers), percent(np.mean(eers))]


def named(searches, *, crossed, margin=False):
    """Name probes above the best score with which a wrong writer won, in each draw.

    With `crossed`, that score comes from the other folds. With `margin`, every wrong writer's
    score counts, also where the right writer beat it.
    """
    folds = np.array([fold_of(writer) for writer in searches.writer])
    right, best = searches.rank == 1, np.maximum(searches.score, searches.rival)
    passed = np.zeros(len(searches), dtype=bool)
    for draw, fold in product(np.unique(searches.draw), range(FOLDS)):
        here = (searches.draw == draw) & (folds == fold)
        known = (searches.draw == draw) & ~(here & crossed) & (~right | margin)
        passed[here] = best[here] > searches.rival[known].max(initial=-np.inf)
    return f"{percent(np.mean(passed & right))}, {np.sum(passed & ~right) or 'none'} wrong"


def identification(corpus, name):
    result = evaluate(corpus, name, protocol="random", references=10)[0]
    return [
        name,
        *map(percent, (result.skilled.eer, result.random.eer, result.identification.rank1)),
        named(result.searches, crossed=False),
        named(result.searches, crossed=True),
        named(result.searches, crossed=True, margin=True),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="?", default=CORPORA / "svc2004-task2")
    parser.add_argument("--tolerance", action="append", default=[])
    parser.add_argument("--events", action="append", default=[])
    arguments = parser.parse_args()
    if not (arguments.tolerance or arguments.events):
        arguments.tolerance = ["tolerance", "tolerance-tuned"]
        arguments.events = ["events", "events-tuned"]
    corpus = corpus_of(arguments.corpus)
    if arguments.tolerance:
        blocks = [f"{BLOCK_SIZE * n + 1}-{BLOCK_SIZE * (n + 1)}" for n in range(BLOCKS)]
        print_table(["Method", *blocks, "Mean"], [pairs(corpus, n) for n in arguments.tolerance])
        print(flush=True)
    if arguments.events:
        header = ["Method", "Skilled EER", "Random EER", "Best is right", "Best threshold"]
        print_table(
            [*header, "From the other folds", "The same, with a margin"],
            [identification(corpus, name) for name in arguments.events],
        )


if __name__ == "__main__":
    main()
