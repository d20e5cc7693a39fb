"""What the benchmarks share: a stopwatch, the peers' process, and the table that they print."""

import os
import pickle
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
CORPORA = Path(os.environ.get("PARAPH_CORPORA") or ROOT.parent / "shared/corpora")
PEER_PYTHON = ROOT / ".venv-peers/bin/python"


def seconds(call, *, budget=1.0, clock=time.perf_counter):
    """Return the time of one warm call: the best of three or more rounds that fill the budget."""
    call()
    start = clock()
    call()
    # Rounds of 10 ms or more, so that the clock's own cost is lost in them.
    repeats = max(1, int(0.01 / max(clock() - start, 1e-7)))
    rounds = []
    while len(rounds) < 3 or sum(rounds) < budget:
        start = clock()
        for _ in range(repeats):
            call()
        rounds.append(clock() - start)
    return min(rounds) / repeats


def peer_seconds(job, *arguments):
    """Time `job(*arguments)` of peers.py, in the peers' own environment. Pass lists and arrays."""
    if not PEER_PYTHON.exists():
        raise SystemExit("The peers are not installed: run `make bench`.")
    command = [PEER_PYTHON, Path(__file__).with_name("peers.py"), job]
    done = subprocess.run(
        command, input=pickle.dumps(arguments), stdout=subprocess.PIPE, check=True
    )
    return float(done.stdout)


class Row(NamedTuple):
    work: str
    ours: str
    peer: str = ""
    ratio: float | None = None
    target: float | None = None


def print_table(rows):
    """Print Markdown, a row at a time as they are measured."""
    print("| Work | Ours | Peer | Ratio | Target |\n| --- | --- | --- | --- | --- |")
    for work, ours, peer, ratio, target in rows:
        times = "" if ratio is None else f"{ratio:.{2 if ratio < 10 else 1}f}"
        aim = "" if target is None else f"{target:g}" + ("" if ratio >= target else ", missed")
        print(f"| {work} | {ours} | {peer} | {times} | {aim} |", flush=True)


def duration(time_taken):
    """Write seconds in the unit that suits them."""
    if time_taken >= 999:
        return f"{time_taken / 60:.0f} min"
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if time_taken >= size:
            return f"{time_taken / size:.3g} {unit}"
    return f"{time_taken / 1e-6:.3g} µs"
