"""Time enrolment and verification, in the library and as whole processes."""

import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from timing import CORPORA, Row, duration, peer_seconds, print_table, seconds

import paraph
from paraph.evaluation import corpus_of, writers_of
from paraph.signature import MAX_POINTS, steady_clock
from paraph.synthesis import Writer, devices

METHODS = ("learned", "tolerance", "events")
PARAPH = Path(sys.executable).with_name("paraph")
TASK2 = CORPORA / "svc2004-task2"


def raw(signature):
    return signature.x, signature.y, signature.t, signature.pressure, signature.stroke


def verifying(cases, method):
    """Return the mean time from raw points to a decision, over cases of (references, probe)."""
    work = [(paraph.enroll(own, method, check=False), raw(probe)) for own, probe in cases]
    return seconds(lambda: [t.verify(paraph.Signature(*points)) for t, points in work]) / len(work)


def peer_rows(name):
    """DTW gets the same signatures at 100 Hz, as 12 channels of any values."""
    writers = [each for each in writers_of(corpus_of(CORPORA / name)) if len(each.genuine) > 6]
    cases = [([s.signature for s in w.genuine[:5]], w.genuine[-1].signature) for w in writers]
    rng = np.random.default_rng(0)

    def channels(signature):
        return rng.random((int(100 * steady_clock(signature)[-1]) + 1, 12))

    pairs = [(channels(probe), channels(each)) for own, probe in cases for each in own]
    theirs = peer_seconds("dtaidistance_pairs", pairs) / len(cases)
    peer = f"five dtaidistance alignments, {duration(theirs)}"
    for method in METHODS:
        ours, target = verifying(cases, method), 1 if method == "learned" else None
        yield Row(f"`verify`, {name}, {method}", duration(ours), peer, theirs / ours, target)


def of_length(signature, points):
    """Stretch a signature to so many points at 200 Hz, as a slow hand on a fine pad gives."""
    fine = devices.resampled(signature, 1000)
    kept = np.linspace(0, len(fine) - 1, points)
    x, y, pressure = (
        np.interp(kept, np.arange(len(fine)), v) for v in (fine.x, fine.y, fine.pressure)
    )
    rate = max(200, points / 119)
    return paraph.Signature(x, y, np.arange(points) / rate, pressure, fine.stroke[kept.astype(int)])


def size_table():
    print("| Points | References | " + " | ".join(f"{m}: enrol, verify" for m in METHODS) + " |")
    print("| --- " * (2 + len(METHODS)) + "|")
    for points, count in [*product((80, 7_000), (1, 20)), (MAX_POINTS, 20)]:
        probe, *own = (of_length(each, points) for each in Writer(11).signatures(count + 1))
        cells = []
        for method in METHODS:
            enrolling = seconds(
                lambda m=method, own=own: paraph.enroll(own, m, check=False).quality
            )
            cells.append(f"{duration(enrolling)}, {duration(verifying([(own, probe)], method))}")
        print(f"| {points:,} | {count} | {' | '.join(cells)} |", flush=True)


def process(command, environment):
    """Run a command, and return its peak memory in MB."""
    child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return usage.ru_maxrss / 1024


def process_rows(folder):
    environment = os.environ | {
        "PARAPH_STORE": f"{folder}/signatures.db",
        "XDG_CONFIG_HOME": folder,
        "NUMBA_CACHE_DIR": f"{folder}/compiled",
    }
    files = [TASK2 / f"U1S{n}.TXT" for n in range(1, 7)]

    def timed(*command):
        return seconds(lambda: process(command, environment), budget=3)

    def once(*command):
        start = os.times().elapsed
        process(command, environment)
        return duration(os.times().elapsed - start)

    yield Row("`paraph enroll`, first run", once(PARAPH, "enroll", "ana", *files[:5]))
    verify = PARAPH, "verify", "ana", files[5]
    yield Row("`paraph verify`, first run", once(*verify))
    ours, floor = timed(*verify), timed(sys.executable, "-c", "import numba, sqlalchemy")
    peer = f"importing Numba and SQLAlchemy, {duration(floor)}"
    yield Row("`paraph verify`", duration(ours), peer, floor / ours, 0.5)
    yield Row("The same, peak memory", f"{process(verify, environment):.0f} MB")
    yield Row("`paraph --help`", duration(timed(PARAPH, "--help")))
    yield Row("`paraph identify`", duration(timed(PARAPH, "identify", files[5])))
    yield Row("`paraph compare`", duration(timed(PARAPH, "compare", files[5], *files[:5])))
    page = f"{folder}/report.html"
    yield Row("`paraph explain`", duration(timed(PARAPH, "explain", *files[::-1], "-o", page)))
    yield Row("`paraph evaluate`, NFI", once(PARAPH, "evaluate", CORPORA / "sigcomp2009-nfi"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(process_rows(scratch))  # First, as a child's peak starts at its parent's.
    print()
    print_table(row for name in ("svc2004-task2", "sigcomp2009-nfi") for row in peer_rows(name))
    print()
    size_table()
