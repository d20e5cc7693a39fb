"""Time the readers: SVC2004 against NumPy, each one at three sizes, and refusals past a limit.

python benchmarks/reading.py
"""

import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import CORPORA

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from formats import pens

import paraph
from paraph.cli.common import print_table
from paraph.errors import LimitExceeded
from paraph.formats import MAX_BYTES
from paraph.formats.source import decoded

USUAL = 250  # Points.


def seconds(work, rounds):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(rounds))


def with_numpy(path):
    return np.loadtxt(decoded(path.read_bytes()).splitlines(), skiprows=1)


def against_numpy(work, paths):
    def each_file(read):
        return seconds(lambda: [read(path) for path in paths], 3) / len(paths)

    ours, peer = each_file(paraph.read), each_file(with_numpy)
    return [work, f"{ours * 1e6:.0f} µs", f"{peer * 1e6:.0f} µs", f"{ours / peer:.2f}", "at most 2"]


def svc2004_files():
    found = {f"Task {n}": sorted(CORPORA.glob(f"svc2004-task{n}/*.TXT"))[::5] for n in (1, 2)}
    with TemporaryDirectory() as folder:
        if not all(found.values()):
            found = {"generated": [Path(folder, f"{points}.txt") for points in range(100, 400)]}
            for path in found["generated"]:
                path.write_text(pens.svc2004(pens.sign(int(path.stem))))
        rows = [against_numpy(f"Read an SVC2004 file, {name}", found[name]) for name in found]
    print_table(["Work", "Ours", "One decoding and numpy.loadtxt", "Ratio", "Target"], rows)


def every_reader():
    sizes = [pens.files(pens.sign(USUAL * factor)) for factor in (1, 10, 100)]
    rows = []
    for name in sizes[0]:
        times = [
            seconds(partial(paraph.loads, files[name]), rounds)
            for files, rounds in zip(sizes, (10, 3, 1), strict=True)
        ]
        rows.append([name, *(f"{t * 1e3:.1f} ms" for t in times), f"{times[2] / times[1]:.1f}"])
    print_table(["Reader", "250 points", "2,500", "25,000", "Last step (10 is linear)"], rows)


def refusals():
    def refuse(content):
        with suppress(LimitExceeded):
            paraph.loads(content)
            raise AssertionError("it was read")

    def filled(start, piece):
        return start + piece * ((MAX_BYTES - len(start)) // len(piece))

    cases = {
        "CSV": filled(b"x,y\n", b"1,2\n"),
        "JSON": filled(b"[", b'{"x":1,"y":2},'),
        "XML": filled(b"<ink>", b"<a/>"),
        "InkML": filled(b"<ink><trace>", b"1 2,")[:-20] + b"1</trace></ink>",
    }
    rows = [
        [f"Refuse 16 MB of {name}", f"{seconds(partial(refuse, content), 1):.2f} s", "under 1 s"]
        for name, content in cases.items()
    ]
    print_table(["Work", "Ours", "Target"], rows)


if __name__ == "__main__":
    for table in (svc2004_files, every_reader, refusals):
        table()
        print()
