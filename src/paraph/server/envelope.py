"""What goes round every request: an id, the browser's safeguards, and a line in the log."""

import secrets
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraph.server import telemetry
from paraph.server.problems import Problem

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]


class Envelope:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, status, request_id = time.perf_counter(), 0, secrets.token_hex(8)
        notes = scope["state"]["notes"] = {"request": request_id}

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, own = message["status"], (b"x-request-id", request_id.encode())
                message["headers"] = [*message["headers"], *_HEADERS, own]
            await send(message)

        try:
            await self._app(scope, receive, stamped)
        except Exception:
            telemetry.log.exception("fault", extra={"fields": notes})
            if not status:
                problem = Problem(500, "fault", f"the service's log tells of request {request_id}")
                await problem.response()(scope, receive, stamped)
        route = getattr(scope.get("route"), "path", "other")  # The pattern, never a caller's text.
        return telemetry.record(scope["method"], route, status, time.perf_counter() - start, notes)
