"""Time each job on a store through the library, HTTP and the command line, for each method.

The writers are generated. Small is 80 points and 1 reference, and large 7,000 points and 20. Every
interface starts from the same JSON files. A probe that is sent again is a replay, which is scored
in full all the same.
"""

import os
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in the service.

from timing import duration
from verifying import METHODS, PARAPH, of_length

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from server.live import Service
from store.kit import KEY

import paraph
from paraph.cli.common import print_table
from paraph.report.explanation import stored_page
from paraph.synthesis import Writer

SIZES = {"small": (80, 1), "large": (7_000, 20)}
JOBS = ("verify", "identify", "explain", "enroll")  # Enrolling is last, since it grows the store.
NAMES = (f"writer {number}" for number in count())


def library(store, probe, references):
    return {
        "verify": lambda: store.verify("ana", paraph.read(probe)),
        "identify": lambda: store.identify(paraph.read(probe)),
        "explain": lambda: stored_page(store.explain("ana", paraph.read(probe))),
        "enroll": lambda: store.enroll(next(NAMES), list(map(paraph.read, references))),
    }


def http(client, probe, references):
    def post(job, files, **query):
        form = [("signature", (file.name, file.read_bytes())) for file in files]
        client.post(f"/v1/{job}", params=query, files=form).raise_for_status()

    return {
        "verify": lambda: post("verify", [probe], writer="ana"),
        "identify": lambda: post("identify", [probe]),
        "explain": lambda: post("explain", [probe], writer="ana"),
        "enroll": lambda: post("enroll", references, writer=next(NAMES)),
    }


def command_line(location, method, probe, references):
    def run(*arguments):
        environment = os.environ | {"PARAPH_KEY": KEY, "PARAPH_STORE": location}
        command = [PARAPH, *arguments, "--method", method]
        done = subprocess.run(command, env=environment, capture_output=True, check=False)
        assert done.returncode in (0, 1), done.stderr

    return {
        "verify": lambda: run("verify", "ana", probe),
        "identify": lambda: run("identify", probe),
        "explain": lambda: run("explain", probe, *references, "-o", probe.with_suffix(".html")),
        "enroll": lambda: run("enroll", next(NAMES), *references),
    }


def best_time(call):
    """Return the best of two calls or more, in about a second. The first may have to compile."""
    taken = []
    while len(taken) < 2 or (sum(taken[1:]) < 0.5 and len(taken) < 20):
        start = time.perf_counter()
        call()
        taken.append(time.perf_counter() - start)
    return min(taken)


def measure(method, points, references, folder):
    """Return each job's time through each interface."""
    files = [folder / f"{number}.json" for number in range(references + 1)]
    for file, signature in zip(files, Writer(11).signatures(len(files)), strict=True):
        paraph.write(of_length(signature, points), file)
    (probe, *own), location = files, str(folder / "signatures.db")
    with paraph.open_store(location, method, key=KEY) as store:
        store.configure(min_references=1, lockout_after=10**6)
        store.enroll("ana", list(map(paraph.read, own)))
        with Service("--store", location, "--method", method, "--max-body-mb", 16) as service:
            interfaces = (
                library(store, probe, own),
                http(service.client, probe, own),
                command_line(location, method, probe, own),
            )
            return {job: [best_time(each[job]) for each in interfaces] for job in JOBS}


def rows(method):
    found = []
    for size in SIZES.values():
        with TemporaryDirectory() as folder:
            found.append(measure(method, *size, Path(folder)))
    for job in JOBS:
        cells = zip(*(map(duration, each[job]) for each in found), strict=True)
        yield [method, job, *map(", ".join, cells)]


if __name__ == "__main__":
    header = [f"{name}: {', '.join(SIZES)}" for name in ("Library", "HTTP", "Command line")]
    print_table(["Method", "Job", *header], [row for method in METHODS for row in rows(method)])
