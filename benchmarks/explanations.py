"""Measure what explanations say of real signatures, and how long they take.

    python benchmarks/explanations.py [CORPUS...] [--method NAME] [--probes 6]

Each writer's first five signatures are the references, under the fit that never saw the writer.
"""

import argparse
import sys
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from explanation import alterations
from timing import CORPORA, duration, seconds

import paraph
from paraph.cli.common import percent, print_table
from paraph.evaluation.writers import corpus_of, unseen_fits, writers_of
from paraph.matching.explanation import Grade, Standing
from paraph.methods import resolve
from paraph.report.explanation import page
from paraph.synthesis import Writer

REFERENCES = 5
ALTERATIONS = (alterations.looped, alterations.slowed, alterations.skipped)


def spread_over(signatures, count):
    return signatures[:: max(len(signatures) // count, 1)][:count]


def measure(path, method, count):
    writers = [each for each in writers_of(corpus_of(path)) if len(each.genuine) > REFERENCES]
    fits, said, found = unseen_fits(method, writers), defaultdict(Counter), defaultdict(list)
    for writer in (each for each in writers if each.name in fits):
        own, forged = ([s.signature for s in each] for each in (writer.genuine, writer.forgeries))
        template = paraph.enroll(own[:REFERENCES], fits[writer.name], check=False)
        later, rng = own[REFERENCES:], writer.rng(0)
        for kind, probes in {"Genuine": later, "Skilled forgeries": forged}.items():
            for explanation in map(template.explain, spread_over(probes, count)):
                far = any(each.standing is Standing.FAR_OUTSIDE for each in explanation.differences)
                said[kind].update(["all", explanation.strength.grade] + ["far"] * far)
        for alter in ALTERATIONS:
            probe, span = alter(later[0], alterations.passage(later[0], rng.uniform(0.1, 0.74)))
            found[alter.__name__].append(alterations.highlighted(template.explain(probe), span))
    print(f"\n{Path(path).name}, {method.version}\n")
    print_table(
        ["Probes", *(grade.capitalize() for grade in Grade), "Any measure far outside"],
        [
            [f"{kind} ({own['all']})", *(percent(own[key] / own["all"]) for key in (*Grade, "far"))]
            for kind, own in said.items()
        ],
    )
    print()
    print_table(
        ["A sixth of a genuine signature is", "The first passage marked is that one"],
        [[name, f"{sum(hits)} of {len(hits)}"] for name, hits in found.items()],
    )


def time_it(method):
    def row(count):
        template, probe = paraph.enroll(Writer(1).signatures(count), method), Writer(1).forge(0)
        calls = template.verify, template.explain, lambda each: page(template.explain(each))
        return [count, *(duration(seconds(lambda call=call: call(probe))) for call in calls)]

    print()
    print_table(["References", "`verify`", "`explain`", "With its page"], [row(5), row(20)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    shared = [CORPORA / name for name in ("svc2004-task2", "sigcomp2009-nfi")]
    parser.add_argument("corpora", nargs="*", default=shared)
    parser.add_argument("--method")
    parser.add_argument("--probes", type=int, default=6, help="of each kind, for each writer")
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        measure(corpus, resolve(arguments.method), arguments.probes)
    time_it(resolve(arguments.method))
