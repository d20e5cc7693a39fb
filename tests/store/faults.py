"""Faults to put a store through. Each function asserts that nothing was lost or half written.

The tests run a few of each, and benchmarks/durability.py runs many.
"""

import itertools
import os
import random
import resource
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa
from store.kit import ANA, HIGH, LOW, dump, forking, opened, signatures, signed

from paraph.errors import UnknownWriter
from paraph.store import StoreUnavailable

# One writer's life. After each step: their references, accepted probes and mismatches.
STEPS = {
    "enrol": lambda store, name: store.enroll(name, signatures(ANA, 3), idempotency_key=name),
    "accept": lambda store, name: store.verify(
        name, signed(ANA, 7), threshold=LOW, idempotency_key=f"{name} signs"
    ),
    "add": lambda store, name: store.add_references(name, [signed(ANA, 3)]),
    "reject": lambda store, name: store.verify(name, signed(ANA, 8), threshold=HIGH),
    "remove": lambda store, name: store.remove_references(name, list(store.references(name))[:1]),
    "replace": lambda store, name: store.enroll(name, signatures(ANA, 7, 4), replace=True),
}
_STATES = [
    None,
    (signatures(ANA, 3), 0, 0),
    (signatures(ANA, 3), 1, 0),
    (signatures(ANA, 4), 1, 0),
    (signatures(ANA, 4), 1, 1),
    (signatures(ANA, 4, 1), 1, 1),
    (signatures(ANA, 7, 4), 1, 1),
]


def steps_taken(store, name):
    """Tell how far a writer's life got. References, counters and audit must all agree."""
    try:
        with store.database.reading() as connection:
            _, record = store.find(connection, name)
    except UnknownWriter:
        return 0
    state = list(store.references(name).values()), record.accepted, record.mismatches
    assert _STATES.index(state) == len(store.audit(name))
    return _STATES.index(state)


def kill_during_writes(location, kills, seed=0):
    """SIGKILL a process that is writing, so many times. Count what became of the cut writes."""
    with opened(location) as store:  # Warm, so that each fork starts at once.
        for step in STEPS.values():
            step(store, "warm")
    chance, fates, reached = random.Random(seed), Counter(), {}
    while fates["committed"] + fates["rolled back"] < kills:
        name = f"writer {len(reached)}"
        begun, acknowledged = _kill(location, name, chance)
        with opened(location) as store:
            reached[name] = steps_taken(store, name)
        assert acknowledged <= reached[name] <= begun
        if begun > acknowledged:
            fates["committed" if reached[name] == begun else "rolled back"] += 1
    with opened(location) as store:
        assert {name: steps_taken(store, name) for name in reached} == reached
        assert store.check() == 1 + sum(map(bool, reached.values()))
    return fates


def _kill(location, name, chance):
    ours, theirs = os.pipe()
    child = forking.Process(target=_live, args=(location, name, theirs))
    child.start()
    os.close(theirs)
    heard, target = b"", chance.randint(1, len(STEPS))
    with os.fdopen(ours, "rb", buffering=0) as pipe:
        while heard.count(b"<") < target and (mark := pipe.read(1)):
            heard += mark
        time.sleep(chance.uniform(0, 0.006))
        child.kill()
        child.join()
        heard += pipe.read()
    assert child.exitcode in (0, -9)
    return heard.count(b"<"), heard.count(b">")


def _live(location, name, pipe):
    """Take each step, and mark when its write begins and when it is acknowledged."""
    store = opened(location)
    writing = store.database.writing

    @contextmanager
    def announced():
        with writing() as connection:
            os.write(pipe, b"<")
            yield connection

    store.database.writing = announced
    for step in STEPS.values():
        step(store, name)
        os.write(pipe, b">")


def fail_each_statement(location):
    """Fail each step at its first statement, then its second, and so on. Count the failures."""
    failures = 0
    with opened(location) as store:
        store.configure(probe_days=1)
        for taken, step in enumerate(STEPS.values(), 1):
            before = dump(store)
            for _ in failing_in_turn(store, lambda step=step: step(store, "ana")):
                assert dump(store) == before
                failures += 1
            assert steps_taken(store, "ana") == taken
        before = dump(store)
        for _ in failing_in_turn(store, lambda: store.erase("ana")):
            failures += 1
            if not store.writers():  # It committed, and failed only to scrub the file.
                break
            assert dump(store) == before
        filled = {table for table, rows in dump(store).items() if rows}
        assert filled == {"paraph_settings", "paraph_audit", "paraph_changes"}
    return failures


def failing_in_turn(store, work):
    """Run the work with one statement or commit failing, and yield, until it gets through."""
    engine = store.database.engine
    events = ("do_execute", "do_executemany", "do_execute_no_params", "commit")
    for position in itertools.count():
        count = itertools.count()

        def fail(first, *_, count=count, position=position):
            if next(count) == position:
                if isinstance(first, sa.Connection):  # A commit: as if the link had dropped.
                    first.connection.dbapi_connection.rollback()
                    raise sa.exc.OperationalError(None, None, Exception("injected"))
                raise engine.dialect.loaded_dbapi.OperationalError("injected")

        for event in events:
            sa.event.listen(engine, event, fail)
        try:
            work()
            assert next(count) <= position, "a failure was swallowed"
            return
        except StoreUnavailable:
            pass
        finally:
            for event in events:
                sa.event.remove(engine, event, fail)
        yield position


def fail_each_file_write(path):
    """Have the system refuse SQLite's first page of each step, then its second, and so on."""
    failures = 0
    with opened(path) as store:
        for taken, step in enumerate(STEPS.values(), 1):
            store.prune()  # Empties the journal.
            before = dump(store)
            for pages in itertools.count():
                with suppress(StoreUnavailable), _file_size_limit(pages * 4096):
                    step(store, "ana")
                    break
                assert dump(store) == before
                failures += 1
            assert steps_taken(store, "ana") == taken
    return failures


@contextmanager
def _file_size_limit(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def fill_disk(location, small_disk=None):
    """Enrol until there is no room, make room, and go on. Count the enrolments before that.

    `small_disk` is a folder on the store's own small file system. With none, a limit on the size
    of files stands in for it.
    """
    with opened(location) as store:
        names = []
        with _nearly_full(small_disk) if small_disk else _file_size_limit(_ROOM):
            with suppress(StoreUnavailable):
                for number in range(200):
                    STEPS["enrol"](store, f"writer {number}")
                    names.append(f"writer {number}")
            assert 0 < len(names) < 200
            assert {status.writer for status in store.writers()} == set(names)
        STEPS["enrol"](store, "afterwards")
        assert all(steps_taken(store, name) == 1 for name in (*names, "afterwards"))
    return len(names)


_ROOM = 2**19  # Bytes.


@contextmanager
def _nearly_full(folder):
    disk, ballast = os.statvfs(folder), Path(folder, "ballast")
    assert disk.f_blocks * disk.f_frsize <= 2**28, "give a file system of at most 256 MB"
    ballast.write_bytes(bytes(disk.f_bavail * disk.f_frsize - _ROOM))
    try:
        yield
    finally:
        ballast.unlink()


def restart_postgres(server, restarts):
    """Crash the server under a store that keeps enrolling. Count the acknowledged enrolments."""
    acknowledged, refused, done = [], [], threading.Event()

    def keep_enrolling():
        for name in map(str, itertools.count()):
            if done.is_set():
                return
            try:
                STEPS["enrol"](store, name)
                acknowledged.append(name)
            except StoreUnavailable:
                refused.append(name)
                time.sleep(0.02)

    def wait_for_more(names):
        goal, deadline = len(names) + 2, time.monotonic() + 60
        while len(names) < goal:
            assert worker.is_alive()
            assert time.monotonic() < deadline
            time.sleep(0.01)

    with opened(server.new_database()) as store:
        worker = threading.Thread(target=keep_enrolling, daemon=True)
        worker.start()
        try:
            for _ in range(restarts):
                wait_for_more(acknowledged)
                server.crash()
                wait_for_more(refused)
                server.start()
            wait_for_more(acknowledged)
        finally:
            done.set()
            worker.join()
        assert all(steps_taken(store, name) == 1 for name in acknowledged)
        assert all(steps_taken(store, name) in (0, 1) for name in refused)
    return len(acknowledged)


def at_once(location, work, processes=5, threads=10):
    """Run `work(store, number)` on every thread of several processes, from one starting gun."""
    gun, results = forking.Barrier(processes * threads), forking.SimpleQueue()

    def run(store, number):
        gun.wait(60)
        try:
            results.put(work(store, number))
        except Exception as error:
            results.put(type(error).__name__)

    def replica(first):
        with opened(location) as store, ThreadPoolExecutor(threads) as pool:
            list(pool.map(run, [store] * threads, range(first, first + threads)))

    children = [forking.Process(target=replica, args=(n * threads,)) for n in range(processes)]
    for child in children:
        child.start()
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0] * processes
    return Counter(results.get() for _ in range(processes * threads))
