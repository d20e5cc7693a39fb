"""Time `paraph` as a whole process: its first run, which compiles, and a warm verification.

It uses a store and caches of its own, and generated signatures.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import paraph
from paraph.cli.common import print_table
from paraph.synthesis import Writer

ROUNDS = 5
PARAPH = Path(sys.executable).with_name("paraph")
BASELINE = "import numba, sqlalchemy"
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # In the unit of ru_maxrss.


def run(folder, *command):
    """Return a process's seconds, and its peak memory in MB."""
    own = {
        "PARAPH_STORE": str(folder / "signatures.db"),
        "PARAPH_KEY": "a-key-for-a-benchmark-that-guards-nothing",
        "NUMBA_CACHE_DIR": str(folder / "numba"),
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=os.environ | own, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), command
    return time.perf_counter() - start, usage.ru_maxrss / MEGABYTE


def rows(folder):
    files = [f"{n}.json" for n in range(5 + ROUNDS)]
    for n, file in enumerate(files):
        paraph.write(Writer(1).sign(n), folder / file)
    # An installer leaves the bytecode ready, but none of our compiled code.
    run(folder, PARAPH, "enroll", "ana", *files[:5])
    (folder / "numba").rename(folder / "spent")
    (folder / "signatures.db").unlink()
    first, _ = run(folder, PARAPH, "enroll", "ana", *files[:5])
    yield "The first `paraph enroll`", f"{first:.1f} s", "under 15 s"

    pairs = [
        (run(folder, PARAPH, "verify", "ana", file), run(folder, sys.executable, "-c", BASELINE))
        for file in files[5:]
    ]
    (ours, memory), (bare, _) = map(min, zip(*pairs, strict=True))
    times = f"{ours:.2f} s, or {ours / bare:.2f} times `{BASELINE}`"
    yield "A warm `paraph verify`", times, "at most 2 times"
    yield "Its memory", f"{memory:.0f} MB", "under 300 MB"


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print_table(("Work", "Ours", "Target"), list(rows(Path(scratch))))
