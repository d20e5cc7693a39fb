"""Load a real service on loopback, and time it beside the library.

    python benchmarks/service.py [--requests 50000] [--writers 1000] [--workers 2] [--postgres]

Writers are generated, with five references each, and every twentieth has a full replay history.
Each probe is a new genuine signature. The load generator shares the machine with the service.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in the service.

import argparse
import asyncio
import json
import sys
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from server.live import Service
from store.kit import KEY
from store.postgres import Postgres

import paraph
from paraph.cli.common import note, print_table
from paraph.formats import dumps
from paraph.matching.replay import sketch
from paraph.server.settings import Settings
from paraph.store.history import KEPT, History
from paraph.synthesis import Writer

CONNECTIONS = 8
PAIRS = 300  # Verifications timed one at a time, in the library and in the service.
PATIENCE = 1200  # Seconds, after which a load is given up.


def recorded(writer, number):
    """Return a signature with about as many digits as a pad gives."""
    ink = writer.sign(number)
    return ink.replace(
        **{name: getattr(ink, name).round(3) for name in ("x", "y", "t", "pressure")}
    )


def prepare(location, method, probes, seeds):
    """Enrol some of the writers, and return each one's probes as request bodies."""
    bodies = {}
    with paraph.open_store(location, method, key=KEY) as store:
        for seed in seeds:
            writer, name = Writer(seed), f"w{seed}"
            try:
                store.enroll(name, [recorded(writer, n) for n in range(5)])
            except paraph.ParaphError:  # Then a second attempt, as a person would make.
                store.enroll(name, [recorded(Writer(seed), n) for n in range(10_000, 10_003)])
            if seed % 20 == 0:
                fill_history(store, name, [sketch(writer.sign(n, sitting=1)) for n in range(25)])
            bodies[name] = [dumps(recorded(writer, 5 + n)) for n in range(probes)]
    return bodies


def fill_history(store, name, sketches):
    with store.database.writing() as connection:
        record, history = store.find(connection, name)[1], History()
        for n in range(KEPT):
            history = history.extended(connection, record, sketches[n % len(sketches)])
        store.update(connection, record.id, accepted=KEPT)


async def send(service, jobs, answers):
    """Verify each job in turn on one connection. A full HTTP client would cost as much as that."""
    reader, writer = await asyncio.open_connection("127.0.0.1", service.port)
    for name, body in jobs:
        head = (
            f"POST /v1/verify?writer={name} HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {service.key}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        start = time.perf_counter()
        writer.write(head.encode() + body)
        headers = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(headers.split(b"content-length:")[1].split()[0]))
        answers.append((time.perf_counter() - start, json.loads(answer).get("reason", "error")))
    writer.close()


def load(service, jobs, connections=CONNECTIONS):
    """Return the seconds taken, and each request's seconds and outcome."""

    async def run():
        async with asyncio.timeout(PATIENCE):
            await asyncio.gather(*(send(service, shared, answers) for _ in range(connections)))

    answers, shared, start = [], iter(jobs), time.perf_counter()
    asyncio.run(run())
    return time.perf_counter() - start, answers


def medians(service, store, jobs):
    """Time like probes through each, taking turns. The library's are read beforehand."""
    library, served = [], []
    for start in range(0, len(jobs), 100):
        own, theirs = jobs[start : start + 100 : 2], jobs[start + 1 : start + 100 : 2]
        for name, probe in [(name, paraph.loads(body)) for name, body in own]:
            begun = time.perf_counter()
            store.verify(name, probe)
            library.append(time.perf_counter() - begun)
        served += [seconds for seconds, _ in load(service, theirs, 1)[1]]
    return 1e3 * np.median(library), 1e3 * np.median(served)


def measure(service, store, bodies, requests):
    parent = psutil.Process(service.process.pid)
    processes = [parent, *parent.children()]
    rounds = zip(*bodies.values(), strict=True)
    jobs = [job for probes in rounds for job in zip(bodies, probes, strict=True)]
    seconds, answers, memory = 0, [], []
    cpu = -sum(sum(each.cpu_times()[:2]) for each in processes)
    for tenth in range(10):
        taken, got = load(service, jobs[requests * tenth // 10 : requests * (tenth + 1) // 10])
        seconds, answers = seconds + taken, answers + got
        memory.append(max(each.memory_info().rss for each in processes) / 2**20)
    cpu += sum(sum(each.cpu_times()[:2]) for each in processes)
    p50, p99 = np.percentile([1e3 * taken for taken, _ in answers], [50, 99])
    reasons = Counter(reason for _, reason in answers)
    outcomes = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())

    def row(what, figure, target="", met=True):
        return what, figure, target + ("" if met else ", missed")

    rate = requests / seconds
    yield row("Verifications a second", f"{rate:.0f}", "200", rate >= 200)
    yield row("Median, p99", f"{p50:.0f} ms, {p99:.0f} ms", "p99 under 100 ms", p99 < 100)
    yield row("Outcomes", outcomes, "no errors", not reasons["error"])
    yield row("The service's CPU time a request", f"{1e3 * cpu / requests:.1f} ms")
    sizes = ", ".join(f"{memory[tenth]:.0f}" for tenth in (1, 4, 9)) + " MB"
    flat = memory[-1] < min(500, 1.1 * memory[4])
    yield row("A worker's memory at 20, 50 and 100 % of the run", sizes, "flat, under 500 MB", flat)

    spare = {name: bodies[name][-2:] for name in list(bodies)[:PAIRS]}
    for name in spare:
        template = store.template(name)  # Prepare it, as the load has in the service.
        template.verify(template.references[0])
    ours, theirs = medians(service, store, [(n, b) for n, pair in spare.items() for b in pair])
    figure = f"{theirs:.1f} ms, against {ours:.1f} ms for `store.verify`"
    yield row("Median on one connection", figure, "at most 3 ms more", theirs - ours <= 3)


def main(options, stack):
    if options.postgres:
        location = stack.enter_context(Postgres()).new_database()
    else:
        location = str(Path(stack.enter_context(TemporaryDirectory()), "signatures.db"))
    note(f"Enrolling {options.writers:,} writers, and making their probes.")
    probes = -(-options.requests // options.writers) + 2
    halves = [range(half, options.writers, 2) for half in (0, 1)]
    with get_context("spawn").Pool(2) as pool:
        even, odd = pool.map(partial(prepare, location, options.method, probes), halves)
    store = stack.enter_context(paraph.open_store(location, options.method, key=KEY))
    store.configure(lockout_after=10**6)  # A locked writer would be answered with no work.
    flags = ["--store", location, "--workers", options.workers, "--rate-limit", 10**6]
    service = stack.enter_context(Service(*flags, "--method", store.method.name))
    if options.workers > 1:
        time.sleep(5)  # For the others to start.
    rows = list(measure(service, store, even | odd, options.requests))
    print(
        f"{options.requests:,} requests on {CONNECTIONS} connections; {options.writers:,} writers; "
        f"`{store.method.name}`; {'PostgreSQL' if options.postgres else 'SQLite'}; "
        f"`--workers {options.workers}`; {os.cpu_count()} cores.\n"
    )
    print_table(("Measure", "Result", "Target"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--requests", type=int, default=50000)
    parser.add_argument("--writers", type=int, default=1000)
    parser.add_argument("--workers", type=int, default=Settings.workers)
    parser.add_argument("--method", help="a shipped method's name")
    parser.add_argument("--postgres", action="store_true")
    with ExitStack() as stack:
        main(parser.parse_args(), stack)
