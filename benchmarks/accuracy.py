"""Print the tables of docs/accuracy.md. Every writer is scored by a fit that never saw them.

python benchmarks/accuracy.py [TABLE...] [--method FILE] [--no-nfi]
"""

import argparse
from functools import cache, partial

import numpy as np
from timing import CORPORA

import paraph
from paraph.cli.common import percent, print_table
from paraph.evaluation import corpus_of, reproduce_schimke
from paraph.evaluation.rates import level_rates
from paraph.synthesis import devices

FOLDERS = {"Task 2": "svc2004-task2", "Task 1": "svc2004-task1", "NFI": "sigcomp2009-nfi"}
PAPERS = ("tolerance", "events")


@cache
def corpus(name):
    return corpus_of(CORPORA / FOLDERS[name])


@cache
def result(name, method, protocol="first", references=5, **options):
    return paraph.evaluate(
        corpus(name), method, protocol=protocol, references=references, **options
    )[0]


def with_interval(rates):
    low, high = rates.interval
    return f"{percent(rates.eer)} ({100 * low:.1f} to {100 * high:.1f})"


def settings(corpora):
    return [
        (name, p) for name in corpora for p in ("first", "random") if (name, p) != ("NFI", "random")
    ]


def errors(method, corpora):
    rows = []
    for name, protocol in settings(corpora):
        five = result(name, method, protocol)
        skilled = five.skilled
        counts = f"{skilled.false_accepts} of {skilled.forgeries:,}; "
        counts += f"{skilled.false_rejects} of {skilled.genuine:,}"
        fewer = [with_interval(result(name, method, protocol, n).skilled) for n in (3, 1)]
        rows.append(
            [name, protocol, with_interval(skilled), counts, percent(five.random.eer), *fewer]
        )
    header = ["Skilled EER", "False accepts; rejects", "Random EER", "3 references", "1 reference"]
    print_table(["Corpus", "Protocol", *header], rows)


def papers(_, corpora):
    rows = []
    for name in corpora:
        found = [result(name, method) for method in PAPERS]
        rows.append([name, *(percent(kind.eer) for r in found for kind in (r.skilled, r.random))])
    print_table(
        ["Corpus", *(f"{m}, {kind}" for m in PAPERS for kind in ("skilled", "random"))], rows
    )


def least_consistent_quarter(trials):
    spreads = dict(zip(trials.writer, trials.spread, strict=True))
    return trials[trials.spread >= np.quantile(list(spreads.values()), 0.75)]


def levels(method, corpora):
    rows = []
    for name in corpora:
        found = result(name, method)
        quarter = level_rates(least_consistent_quarter(found.trials))
        for level, all_writers in found.levels.items():
            rates = [all_writers.frr, all_writers.far["skilled"], all_writers.far["random"]]
            rates += [quarter[level].frr, quarter[level].far.get("skilled")]
            rows.append([name, level, *map(percent, rates)])
    header = ["FRR", "Skilled FAR", "Random FAR", "Least consistent: FRR", "Skilled FAR"]
    print_table(["Corpus", "Level", *header], rows)


def conditions(method, corpora):
    changes = {
        "As recorded": {},
        "No pressure": {"pressure": False},
        "Probes from a browser": {
            "transform": partial(devices.in_browser, rng=np.random.default_rng(0))
        },
        "Probes at 50 Hz": {"transform": partial(devices.resampled, rate=50)},
        "Probes at 500 Hz": {"transform": partial(devices.resampled, rate=500)},
        "Probes tilted 15 degrees": {"transform": partial(devices.turned, degrees=15)},
        "Probes tilted -22 degrees": {"transform": partial(devices.turned, degrees=-22)},
        "Shape only": {"shape_only": True},
    }
    rows = []
    for condition, options in changes.items():
        cells = []
        for found in (result(name, method, **options) for name in corpora):
            rates = found.skilled.eer, found.levels["standard"].far["skilled"]
            cells.append(" / ".join(map(percent, (*rates, found.levels["standard"].frr))))
        rows.append([condition, *cells])
    print_table(["Condition", *(f"{name}: EER / FAR / FRR" for name in corpora)], rows)


def identification(method, corpora):
    rows = []
    for name in corpora:
        found = result(name, method)
        rates = found.identification
        shares = rates.rank1, rates.named, rates.misnamed, rates.strangers_named
        rows.append([name, found.gallery_size, *map(percent, shares)])
    print_table(["Corpus", "Writers", "First", "Named", "Misnamed", "Strangers named"], rows)
    print()
    rows = [
        [
            row.references,
            percent(named.right / named.searches),
            f"{named.wrong} of {named.searches:,}",
        ]
        for row in reproduce_schimke(corpus("Task 2"), method)
        for named in [row.other_folds]
    ]
    print_table(["References", "Identified", "Wrong"], rows)


TABLES = {each.__name__: each for each in (errors, papers, levels, conditions, identification)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tables", nargs="*", help=", ".join(TABLES))
    parser.add_argument("--method", default="learned")
    parser.add_argument("--no-nfi", action="store_true", help="Keep it for finished candidates.")
    options = parser.parse_args()
    for table in options.tables or TABLES:
        print(f"\n### {table}\n", flush=True)
        TABLES[table](options.method, [n for n in FOLDERS if n != "NFI" or not options.no_nfi])
