"""Faults to put real services through. The tests run a few, and benchmarks/recovery.py many."""

import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
from server.live import Service, wait_until
from store.kit import ANA, opened, signatures, signed


@contextmanager
def enrolling(service, location):
    """Keep enrolling, as a careful caller would, and at the end check all that was acknowledged."""
    acknowledged, failed, done = [], [], threading.Event()

    def enroll_until_done(caller):
        for name in (f"{caller} {number}" for number in itertools.count()):
            while not attempt(name):
                failed.append(name)
                if done.wait(0.02):
                    return
            acknowledged.append(name)
            if done.is_set():
                return

    def attempt(name):
        try:
            answer = service.client.enroll(name, signatures(ANA, 3), {"Idempotency-Key": name})
        except httpx.TransportError:
            return False
        assert answer.status_code in (200, 503), answer.text
        return answer.is_success

    with ThreadPoolExecutor(2) as pool:
        callers = [pool.submit(enroll_until_done, caller) for caller in "ab"]
        try:
            yield acknowledged, failed
        finally:
            done.set()
            for caller in callers:
                caller.result()
    with opened(location) as store:
        stored = {status.writer for status in store.writers()}
        assert set(acknowledged) <= stored <= {*acknowledged, *failed}
        assert all(list(store.references(name).values()) == signatures(ANA, 3) for name in stored)
        assert all(len(store.audit(name)) == 1 for name in stored)


def wait_for_more(names):
    goal = len(names) + 2
    wait_until(lambda: len(names) >= goal)


def kill_workers(location, kills):
    """SIGKILL a worker in mid-enrolment, so many times. Return the enrolments and the retries."""
    chance = random.Random(0)
    with Service("--store", location, "--workers", 2) as service:
        parent = psutil.Process(service.process.pid)
        with enrolling(service, location) as (acknowledged, failed):
            while kills:
                wait_for_more(acknowledged)
                time.sleep(chance.uniform(0, 0.02))
                if busy := next(filter(_has_callers, parent.children()), None):
                    busy.kill()
                    kills -= 1
            wait_for_more(acknowledged)
        parent.kill()  # Its workers must then let go of the port.
        wait_until(lambda: not listens(service.port))
    return len(acknowledged), len(failed)


def _has_callers(worker):
    try:
        return any(each.status == psutil.CONN_ESTABLISHED for each in worker.net_connections())
    except psutil.NoSuchProcess:
        return False


def listens(port):
    return any(c.laddr.port == port and c.status == "LISTEN" for c in psutil.net_connections())


def restart_postgres(service, location, server, restarts):
    """Crash PostgreSQL under a service. Return the enrolments and the retries."""
    with enrolling(service, location) as (acknowledged, failed):
        for _ in range(restarts):
            wait_for_more(acknowledged)
            server.crash()
            wait_for_more(failed)
            unready, alive = (service.client.get(path) for path in ("/readyz", "/healthz"))
            server.start()
            assert (unready.status_code, alive.status_code) == (503, 200)
            assert "postgresql" not in unready.text
        wait_for_more(acknowledged)
    return len(acknowledged), len(failed)


@contextmanager
def replicas(location):
    with opened(location) as store:
        _, key = store.api_keys.create(["admin"])
    starting = [Service("--store", location, key=key) for _ in range(2)]
    with starting[0] as first, starting[1] as second:
        yield first, second


def one_signature_at_once(pair):
    """Submit one genuine signature 50 times at once, half to each, and count the reasons."""
    pair[0].client.enroll("ana", signatures(ANA, 5)).raise_for_status()
    gun = threading.Barrier(50)

    def submit(service):
        gun.wait(60)
        return service.client.verify("ana", signed(ANA, 5)).json()["reason"]

    with ThreadPoolExecutor(50) as pool:
        reasons = Counter(pool.map(submit, pair * 25))
    pair[1].client.delete("/v1/writer?writer=ana").raise_for_status()
    assert pair[0].client.verify("ana", signed(ANA, 6)).status_code == 404
    return reasons
