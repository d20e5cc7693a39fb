"""Identification among generated writers, with NFI's real ones hidden in them. See docs/scaling.md.

    python benchmarks/gallery.py --sizes 1000 10000 100000

The stores, their summaries and the exhaustive search's results are kept in .gallery_cache, so a
run that is cut short carries on. A new model needs the last two again.
"""

import argparse
import json
import multiprocessing
import os
import re
import sys
import time
import zlib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import crowd
import numpy as np
from timing import CORPORA, duration, seconds

from paraph import Gallery, enroll
from paraph.cli.common import percent, print_table
from paraph.formats.corpus import read_corpus
from paraph.matching.search import DEEPEST, FIRST_ROUND
from paraph.matching.summaries import Summary
from paraph.methods import resolve
from paraph.store import schema

BASELINE = 100  # Writers in the store that verification is compared with.
CORES = len(os.sched_getaffinity(0))
BLOCK = 500  # Generated writers to a piece of the exhaustive search.
STRANGER_PROBES = 3  # Of each writer who is left out.
SAMPLED = 1000  # The most writers on whom the store's exhaustive search is timed.


@cache
def real():
    """Return each NFI writer's first five signatures, and the others as probes by file name."""
    genuine = defaultdict(list)
    for sample in read_corpus(CORPORA / "sigcomp2009-nfi").samples:
        if sample.genuine:
            genuine[sample.writer].append(sample)
    kept = {writer: own for writer, own in genuine.items() if len(own) > crowd.REFERENCES}
    return (
        {w: [each.signature for each in own[: crowd.REFERENCES]] for w, own in kept.items()},
        {each.name: each for own in kept.values() for each in own[crowd.REFERENCES :]},
    )


def pool(processes):
    return ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"))


def shared_out(work, items):
    """Do the work with a process on each core, and so one thread in each."""
    with patch.dict(os.environ, OPENBLAS_NUM_THREADS="1"), pool(CORES) as workers:
        return list(workers.map(work, items))


def timed(call, *arguments, **options):
    start = time.perf_counter()
    return call(*arguments, **options), time.perf_counter() - start


def gallery_of(writers, method):
    return Gallery({w: enroll(own, method, check=False) for w, own in writers.items()})


def reindex(path, method, _):
    with crowd.opened(path, method) as store:
        return store.reindex(drop_others=True)


def exhaustive_best(method, names, numbers):
    """Return each probe's best writer and score among some generated writers, or the real ones."""
    piece = f"{numbers.start}-{numbers.stop}" if numbers else "real"
    fitted = resolve(method)
    scores = f"{fitted.version}-{zlib.crc32(repr(fitted.calibration).encode()):08x}"
    path = crowd.FOLDER / scores / f"{piece}.json"
    known = json.loads(path.read_text()) if path.exists() else {}
    if wanted := [name for name in names if name not in known]:
        writers = {crowd.name(n): crowd.references(n) for n in numbers} or real()[0]
        gallery = gallery_of(writers, method)
        for name in wanted:
            best = gallery.identify(real()[1][name].signature, exhaustive=True).candidates[0]
            known[name] = best.writer, best.score
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps(known))
        path.with_suffix(".part").replace(path)
    return {name: tuple(known[name]) for name in names}


def searched(path, method):
    """Use a store as a new process would. Half of the real writers are strangers at first."""
    (writers, probes), figures = real(), {}
    later = dict(list(writers.items())[1::2])
    with crowd.opened(path, method) as other:
        crowd.insert(other, {w: own for w, own in writers.items() if w not in later})
        other.reindex()
        by_writer = defaultdict(list)
        for sample in probes.values():
            by_writer[sample.writer].append(sample.signature)
        start = time.perf_counter()
        with crowd.opened(path, method) as store:
            store.identify(crowd.probe(0, 0))
            figures["ready"] = time.perf_counter() - start
            strangers = [each for w in later for each in by_writer[w][:STRANGER_PROBES]]
            figures["strangers"] = [timed(store.identify, probe) for probe in strangers]
            crowd.insert(other, later)
            other.reindex()
            figures["genuine"] = {n: timed(store.identify, s.signature) for n, s in probes.items()}
            summaries, _ = store.index.caught_up(store)
            ids = {writer: store.status(writer).id for writer in writers}
            figures["ranks"] = [
                rank(summaries, each.signature, ids[each.writer]) for each in probes.values()
            ]
            figures["scan"] = scan_time(summaries, store.method.method)
            figures["changes"] = change_times(store, other)
            figures["memory"] = peak_memory()
    with crowd.opened(path, method, cache_megabytes=0) as store:
        figures["cold"] = [timed(store.identify, own[-1])[1] for own in by_writer.values()]
    return figures


def peak_memory():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def rank(summaries, probe, key):
    return [*summaries.nearest(probe, DEEPEST), key].index(key) + 1


def scan_time(summaries, method):
    probe = crowd.probe(0, 0)
    whole = seconds(lambda: summaries.nearest(probe, DEEPEST), budget=0.2)
    return whole - seconds(lambda: Summary.of([probe], method, False), budget=0.2)


def reindex_time(path, method):
    """Return one core's seconds for each writer."""
    with crowd.opened(path, method) as store:
        with store.database.writing() as connection:
            connection.execute(schema.summaries.delete())
        made, taken = timed(store.reindex)
    return taken / made


def change_times(store, other):
    """Time an enrolment and an erasure, and check that another's next search shows each."""
    own = crowd.references(10**6 + 1)
    taken = [timed(other.enroll, "newcomer", own[:3])[1]]
    assert store.identify(own[0]).candidates[0].writer == "newcomer"
    taken.append(timed(other.erase, "newcomer")[1])
    assert "newcomer" not in [each.writer for each in store.identify(own[0]).candidates]
    return taken


def verify_times(paths, method):
    """Return the median on each store, asked in turn, for writers who are not yet cached."""
    stores, taken = [crowd.opened(path, method) for path in paths], []
    for number in range(BASELINE):
        probe = crowd.probe(number, 1)
        taken.append([timed(store.verify, crowd.name(number), probe)[1] for store in stores])
    for store in stores:
        store.close()
    return np.median(taken, axis=0)


def exhaustive_times(method, folder):
    """Return the seconds for each writer: through a store, and with all prepared in memory."""
    probes = [sample.signature for sample in real()[1].values()][::60]
    with crowd.opened(crowd.copy(crowd.built(SAMPLED), folder / "all"), method) as store:
        gallery = Gallery({crowd.name(n): store.template(crowd.name(n)) for n in range(BASELINE)})
        gallery.identify(probes[0], exhaustive=True)
        stored = timed(store.identify, probes[0], exhaustive=True, workers=CORES)[1] / SAMPLED
    warm = [timed(gallery.identify, p, exhaustive=True, workers=CORES)[1] for p in probes]
    return stored, np.median(warm) / BASELINE


def column(size, figures, truths, exhaustive):
    probes, genuine = real()[1], figures["genuine"]
    among_real, *pieces = truths
    rivals = {name: max(piece[name][1] for piece in pieces) for name in pieces[0]}
    best = {name: max(score, rivals.get(name, score)) for name, (_, score) in among_real.items()}
    same = sum(found.candidates[0].score >= best[n] - 1e-6 for n, (found, _) in genuine.items())
    unchecked = [score for name, (_, score) in among_real.items() if name not in rivals]
    median, slow = np.percentile([taken for _, taken in genuine.values()], [50, 95])
    named = [(found.writer, probes[name].writer) for name, (found, _) in genuine.items()]
    strangers = figures["strangers"]
    return {
        "Median query": duration(median),
        "Median query, nothing cached": duration(np.median(figures["cold"])),
        "Of which, the scan of all summaries": duration(figures["scan"]),
        "95th percentile": duration(slow),
        "Median query of a stranger": duration(np.median([taken for _, taken in strangers])),
        **{
            f"Exhaustive search, {how}": f"{duration(each * size)}, {each * size / median:,.0f} ×"
            for how, each in zip(("from the store", "all in memory"), exhaustive, strict=True)
        },
        "Same best writer as exhaustive search": share(same, len(genuine)),
        "Probes aligned with every generated writer": len(rivals),
        "Highest score of a generated writer": f"{max(rivals.values(), default=np.nan):.2f}",
        "Lowest best score of the other probes": f"{min(unchecked):.2f}" if unchecked else "-",
        **recall(figures["ranks"], (FIRST_ROUND, DEEPEST)),
        "Rightly named": share(sum(found == true for found, true in named), len(named)),
        "Wrongly named": share(sum(f not in (None, true) for f, true in named), len(named)),
        "Strangers named (extrapolated)": share(sum(bool(f) for f, _ in strangers), len(strangers)),
        "From opening to the first answer": duration(figures["ready"]),
        "Peak memory": f"{figures['memory'] / 1e6:,.0f} MB",
        "File": f"{figures['file'] / 1e6:,.0f} MB",
        "Reindexing, on one core": duration(figures["reindex"] * size),
        "Enrol; erase": "; ".join(map(duration, figures["changes"])),
        f"Verify; the same among {BASELINE}": "; ".join(map(duration, figures["verify"])),
    }


def share(count, total):
    return f"{percent(count / total)} ({count} of {total})"


def recall(ranks, depths):
    return {
        f"Own writer among the summaries' first {depth}": share(
            sum(each <= depth for each in ranks), len(ranks)
        )
        for depth in depths
    }


def real_alone(method, among_real):
    gallery, probes = gallery_of(real()[0], method), real()[1]
    found = {name: gallery.identify(each.signature).candidates[0] for name, each in probes.items()}
    same = sum(found[name].writer == writer for name, (writer, _) in among_real.items())
    ranks = [rank(gallery._summaries, each.signature, each.writer) for each in probes.values()]
    rows = {"Same best writer as exhaustive search": share(same, len(probes))}
    rows |= recall(ranks, (1, FIRST_ROUND, 20))
    print_table((f"The {len(gallery)} real writers alone", ""), list(rows.items()))


def estimate(size, figures):
    """Scale what grows with the writers, from the largest store."""
    growth = 10**7 / size
    rows = {
        "Verify": duration(figures["verify"][0]),
        "Query": duration(np.median(figures["cold"]) + figures["scan"] * (growth - 1)),
        "From opening to the first answer": f"{figures['ready'] * growth / 60:.0f} min",
        "Reindexing": f"{figures['reindex'] * 10**7 / 3600:.0f} core-hours",
        "Database": f"{figures['file'] * growth / 1e9:.0f} GB",
    }
    print_table(("10 million writers", f"Estimated from {size:,}"), list(rows.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000], help="generated writers")
    parser.add_argument("--method")
    parser.add_argument(
        "--checked", type=int, default=25, help="the weakest probes to align with everyone"
    )
    parser.add_argument("--ink-only", action="store_true", help="build what no model changes")
    options = parser.parse_args()
    method = options.method
    paths = {size: crowd.built(size) for size in sorted({BASELINE, *options.sizes})}
    if options.ink_only:
        return
    among_real = exhaustive_best(method, list(real()[1]), range(0))
    weakest = sorted(among_real, key=lambda name: among_real[name][1])[: options.checked]
    columns = {}
    with TemporaryDirectory(dir=crowd.FOLDER) as scratch:
        folder = Path(scratch)
        exhaustive = exhaustive_times(method, folder)
        for size, path in paths.items():
            made, taken = timed(shared_out, partial(reindex, path, method), range(CORES))
            print(f"summarised {sum(made):,} writers in {duration(taken)}", file=sys.stderr)
            if size not in options.sizes:
                continue
            blocks = [range(start, min(start + BLOCK, size)) for start in range(0, size, BLOCK)]
            truths = [among_real, *shared_out(partial(exhaustive_best, method, weakest), blocks)]
            large = crowd.copy(path, folder / f"large-{size}")
            small = crowd.copy(paths[BASELINE], folder / f"small-{size}")
            with pool(1) as fresh:
                figures = fresh.submit(searched, large, method).result()
            figures |= {"verify": verify_times([large, small], method), "file": path.stat().st_size}
            figures["reindex"] = reindex_time(small, method)
            columns[f"{size:,}"] = column(size, figures, truths, exhaustive)
    labels = next(iter(columns.values()))
    rows = [(label, *(each[label] for each in columns.values())) for label in labels]
    print_table(("Generated writers", *columns), rows)
    print()
    real_alone(method, among_real)
    print()
    estimate(max(options.sizes), figures)


if __name__ == "__main__":
    main()
