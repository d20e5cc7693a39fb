"""How much a worker takes on: requests at once, requests a second, and bytes a request."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from starlette.requests import ClientDisconnect, Request

from paraph.server.problems import Problem

Result = TypeVar("Result")

_SOON = {"Retry-After": "1"}
_UPLOAD_SECONDS = 30  # For every 4 MiB allowed.


class Limits:
    """It is used on the event loop alone, and so needs no lock."""

    def __init__(self, queue: int, rate: int, quick_threads: int) -> None:
        self._places, self._rate = queue, rate
        self._buckets: dict[str, tuple[float, float]] = {}  # Tokens, and when they were counted.
        self._quick = CapacityLimiter(quick_threads)

    async def run_quick(self, work: Callable[[], Result]) -> Result:
        """Run brief work on threads of its own, so that no search or backup holds it up."""
        return await to_thread.run_sync(work, limiter=self._quick)

    @contextmanager
    def place_in_queue(self) -> Iterator[None]:
        if not self._places:
            raise Problem(503, "busy", "the service's queue is full; try again", _SOON)
        self._places -= 1
        try:
            yield
        finally:
            self._places += 1

    def charge(self, key_id: str) -> None:
        now = time.monotonic()
        tokens, counted = self._buckets.get(key_id, (self._rate, now))
        tokens = min(tokens + (now - counted) * self._rate, self._rate)
        if tokens < 1:
            detail = f"this key is over the limit of {self._rate} requests a second"
            raise Problem(429, "rate_limited", detail, _SOON)
        self._buckets[key_id] = tokens - 1, now


async def read_body(request: Request, megabytes: int) -> bytes:
    """Return the body, or refuse it as soon as it is known to be too large or too slow."""

    def check(size: int) -> None:
        if size > megabytes * 2**20:
            raise Problem(413, "limit_exceeded", f"the body is over the limit of {megabytes} MB")

    check(int(request.headers.get("content-length", 0)))
    body = bytearray()
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS * max(megabytes / 4, 1)):
            async for chunk in request.stream():
                body += chunk
                check(len(body))
    except (TimeoutError, ClientDisconnect):
        raise Problem(408, "incomplete_body", "the body did not arrive whole in time") from None
    return bytes(body)
