"""Measure the guards of enrolment and verification on real writers, for each shipped method.

    python benchmarks/guards.py [CORPUS...] [--method NAME]... [--references 5]

Each writer is judged by the fit that never saw them. A set of references is a run of consecutive
signatures, and then as many drawn at random. Marks are tried against each writer's first set.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from timing import CORPORA

import paraph
from paraph.cli.common import percent, print_table
from paraph.errors import EnrollmentRefused
from paraph.evaluation.writers import corpus_of, unseen_fits, writers_of
from paraph.matching import replay
from paraph.methods import catalog
from paraph.synthesis import devices, marks

SHARED = ("svc2004-task1", "svc2004-task2")
SETS = 4  # Of each kind, for each writer.
MARKS = 5  # Of each kind, for each writer.


def disguised(signature, rng):
    copy = devices.turned(devices.resampled(signature, 60), rng.choice((-5, 5)))
    return devices.with_noise(copy, 0.005, rng)


def stretched(signature, rng):
    return signature.replace(y=signature.y * rng.choice((0.8, 1.25)), air=None)


COPIES = {
    "at 60 Hz, turned 5 degrees, with noise of 0.5 % of their width": (disguised, "99 %"),
    "as a browser records them": (devices.in_browser, ""),
    "a quarter taller or a fifth flatter": (stretched, ""),
}
NOT_SIGNATURES = {
    "Scribbles": lambda _, rng: marks.scribble(rng, rng.uniform(1, 4)),
    "Lines": lambda _, rng: marks.line(rng),
    "Circles": lambda _, rng: marks.circle(rng),
    "First halves": lambda genuine, _: marks.first_half(genuine),
    "Signatures with a long scribble added": marks.with_scribble,
}


def replay_trials(own, rng):
    """No method takes part. An honest probe meets all of its writer's other signatures."""
    sketches = np.stack([replay.sketch(each) for each in own])
    for at, signature in enumerate(own):
        refused = replay.copies(signature, np.delete(sketches, at, axis=0)).any()
        yield ("Honest probes refused as replays", "under 0.1 %"), refused
        for name, (copy, target) in COPIES.items():
            caught = replay.copies(copy(signature, rng), sketches).any()
            yield (f"Copies caught, {name}", target), caught


def refuses(references, fit):
    try:
        paraph.enroll(references, fit)
    except EnrollmentRefused:
        return True
    return False


def method_trials(own, stranger, fit, count, rng):
    starts = np.linspace(0, len(own) - count, SETS).astype(int)
    runs = [range(start, start + count) for start in starts]
    for chosen in runs + [rng.permutation(len(own))[:count] for _ in starts]:
        yield ("Honest sets refused", "under 2 %"), refuses([own[at] for at in chosen], fit)
    if count > 1:
        yield (
            ("Sets with a stranger's signature refused", ""),
            refuses([*own[1:count], stranger], fit),
        )
    template = paraph.enroll(own[:count], fit, check=False)
    for genuine in own[count:][:MARKS]:
        for name, mark in NOT_SIGNATURES.items():
            try:
                accepted = template.verify(mark(genuine, rng)).accepted
            except paraph.ParaphError:
                accepted = False
            yield (f"{name} accepted", "none"), accepted


def tally(corpora, methods, count):
    """Return each trial's outcomes, by what was tried and then by method."""
    outcomes = defaultdict(lambda: defaultdict(list))
    for writers in corpora:
        own = {each.name: [sample.signature for sample in each.genuine] for each in writers}
        for writer in writers:
            for trial, outcome in replay_trials(own[writer.name], writer.rng(0)):
                for method in methods:
                    outcomes[trial][method].append(outcome)
        for method in methods:
            fits = unseen_fits(catalog.resolve(method), writers)
            for writer, other in zip(writers, writers[1:] + writers[:1], strict=True):
                signatures, stranger = own[writer.name], own[other.name][0]
                if writer.name in fits and len(signatures) >= count:
                    fit, rng = fits[writer.name], writer.rng(1)
                    for trial, outcome in method_trials(signatures, stranger, fit, count, rng):
                        outcomes[trial][method].append(outcome)
    return outcomes


def share(outcomes):
    return f"{percent(np.mean(outcomes))} ({sum(outcomes):,} of {len(outcomes):,})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", nargs="*", type=Path)
    parser.add_argument("--method", action="append")
    parser.add_argument("--references", type=int, default=5)
    options = parser.parse_args()
    locations = options.corpora or [CORPORA / name for name in SHARED]
    corpora = [[w for w in writers_of(corpus_of(each)) if w.genuine] for each in locations]
    methods = options.method or catalog.names()
    found = tally(corpora, methods, options.references)
    rows = [(work, *map(share, each.values()), target) for (work, target), each in found.items()]
    print_table(["Trial", *methods, "Target"], rows)
