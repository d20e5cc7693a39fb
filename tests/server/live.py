"""A real `paraph serve` on a free loopback port. The tests and the benchmarks share it."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import uvicorn
from store.kit import KEY

from paraph.formats import dumps


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def form(signatures):
    return [("signature", (f"{n}.json", dumps(each))) for n, each in enumerate(signatures)]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


@contextmanager
def in_thread(app):
    """Serve an application from this process, which is quicker to start, and yield its URL."""
    config = uvicorn.Config(app, port=0, log_config=None, access_log=False, timeout_keep_alive=600)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        wait_until(lambda: server.started or not thread.is_alive())
        yield f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()


class Client(httpx.Client):
    def __init__(self, url, headers):
        super().__init__(base_url=url, headers=headers, timeout=120, trust_env=False, verify=False)

    def enroll(self, writer, signatures, headers=None, **query):
        query["writer"] = writer
        return self.post("/v1/enroll", params=query, files=form(signatures), headers=headers)

    def verify(self, writer, signature, headers=None, **query):
        query["writer"] = writer
        return self.post("/v1/verify", params=query, content=dumps(signature), headers=headers)


class Service:
    """It starts at once, and entering it waits until it answers. So two can start together."""

    def __init__(self, *options, key=None, port=0, environment=None):
        self.key = key
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        command = [sys.executable, "-c", "from paraph.cli import main; main()", "serve"]
        self.process = subprocess.Popen(
            [*command, "--port", str(port), "--workers", "1", *map(str, options)],
            env=os.environ | ({"PARAPH_KEY": KEY} if environment is None else environment),
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            start_new_session=True,
        )

    def __enter__(self):
        self.printed = ""
        while not (link := re.search(r"^  (https?://[\d.]+:(\d+))/\S*", self.printed, re.M)):
            self.printed += (line := self.process.stdout.readline())
            assert line, self.log
        self.link, self.url, self.port = link[0].strip(), link[1], int(link[2])
        self.key = self.key or re.search(r"paraph_\w+", self.printed)[0]
        self.client = Client(self.url, bearer(self.key))
        self.client.get("/readyz").raise_for_status()
        return self

    def __exit__(self, *_):
        self.client.close()
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)  # The group that we made for it.
        self.process.communicate()
        self._log.close()

    @property
    def log(self):
        file = self._log.fileno()  # The service shares its offset, and moves it as it writes.
        return os.pread(file, os.fstat(file).st_size, 0).decode()
