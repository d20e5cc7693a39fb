"""The way in to every data route: a place in the queue, a key, its rate, and only then the body.

Keys travel in a header alone. With no cookie and no trust in loopback, a cross-site post or a
rebound DNS name gains nothing.
"""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import parse_qsl, quote, unquote_to_bytes

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from starlette.types import Message

from paraph.errors import InvalidArgument
from paraph.server.limits import read_body
from paraph.server.problems import Problem
from paraph.server.telemetry import note
from paraph.store import ApiKey, Scope, Store


def guarded(scope: Scope | None, *, prefix: str = "/v1", bodies: int = 1) -> APIRouter:
    """Return a router whose routes need a key with the scope or, for None, any key.

    Args:
        bodies: The largest request, as a multiple of the usual limit.
    """

    class Route(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def admit(request: Request) -> Response:
                with request.state.limits.place_in_queue():
                    key = await _authenticate(request)
                    request.state.limits.charge(key.id)
                    require(key, scope)
                    body = await read_body(request, bodies * request.state.settings.max_body_mb)
                    return await handle(_admitted(request, body))

            return admit

    return APIRouter(prefix=prefix, route_class=Route, tags=[scope or "any key"])


def require(key: ApiKey, scope: Scope | None) -> None:
    if scope and not key.allows(scope):
        raise Problem(403, "forbidden", f"this needs a key with the scope {scope}")


async def _authenticate(request: Request) -> ApiKey:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    look_up = request.state.store.api_keys.authenticate
    key: ApiKey | None = None
    if scheme.lower() == "bearer":
        key = await request.state.limits.run_quick(lambda: look_up(secret.strip()))
    if key is None:
        detail = "send a valid API key, in the header Authorization: Bearer KEY"
        raise Problem(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})
    request.state.key = key
    note(request, key=key.id)
    return key


def _admitted(request: Request, body: bytes) -> Request:
    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    request.scope["query_string"] = _unambiguous(request.scope["query_string"])
    return Request(request.scope, receive)


def _unambiguous(query: bytes) -> bytes:
    """Refuse a query in which one writer's name could be read as another's."""
    try:
        unquote_to_bytes(query).decode()
    except UnicodeError:
        raise InvalidArgument("the query must be percent-encoded UTF-8") from None
    escaped = quote(query, safe="%&=+")
    names = [name for name, _ in parse_qsl(escaped, keep_blank_values=True)]
    if len(set(names)) < len(names):
        raise InvalidArgument("the query gives a parameter twice")
    return escaped.encode()


async def _acting_store(request: Request) -> Store:
    store: Store = request.state.store
    return store.acting_as(request.state.key.id)


ActingStore = Annotated[Store, Depends(_acting_store)]  # Its audit records name the caller's key.
