"""The application: its routes and pages, and the store that each worker opens for itself."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio.to_thread import current_default_thread_limiter, run_sync
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from paraph.errors import StoreError
from paraph.server import problems, spec, telemetry
from paraph.server.envelope import Envelope
from paraph.server.limits import Limits
from paraph.server.routes import auditing, deciding, explaining, keeping, operating, writers
from paraph.server.settings import Settings
from paraph.store import Store, open_store, retention
from paraph.store.discretion import decoy

STATIC = Path(__file__).with_name("static")

_THREADS = 8  # With the quick ones, fewer than the store can have connections.
_SWEEP_SECONDS = 3600.0
_ROUTERS = (
    deciding.verifying,
    deciding.identifying,
    writers.enrolling,
    writers.admin,
    writers.bulk,
    auditing.admin,
    explaining.admin,
    keeping.anyone,
    keeping.admin,
    operating.public,
    operating.monitoring,
)


def create_app(settings: Settings) -> FastAPI:
    """Return the ASGI application for a store that exists."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        current_default_thread_limiter().total_tokens = _THREADS
        with open_store(settings.store, settings.method, create=False) as store:
            for shape_only in (False, True):  # So that no caller waits for the compiler.
                warm = decoy(store.method, shape_only=shape_only)
                warm.verify(warm.references[0])
            store.reindex_in_background()
            limits = Limits(settings.queue, settings.rate_limit, _quick_threads(settings, store))
            sweeping = asyncio.create_task(_sweep(store))
            yield {"store": store, "settings": settings, "limits": limits}
            sweeping.cancel()

    app = FastAPI(
        title="paraph",
        version=version("paraph"),
        summary="Verify and identify handwritten signatures from pen movement.",
        description="Each operation's tag is the scope that its key needs; admin allows them all.",
        lifespan=lifespan,
        exception_handlers=dict.fromkeys(problems.HANDLED, problems.answer),
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        docs_url=None,  # FastAPI's own pages load scripts from other hosts.
        redoc_url=None,
    )
    for router in _ROUTERS:
        app.include_router(router)
    app.add_route("/", lambda _: FileResponse(STATIC / "index.html"), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    document = spec.completed(app.openapi())
    app.openapi = lambda: document  # type: ignore[method-assign]

    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["*"],
            allow_headers=["Authorization", "Content-Type", "Idempotency-Key"],
            expose_headers=["Retry-After", "X-Request-Id"],
        )
    app.add_middleware(Envelope)
    return app


def _quick_threads(settings: Settings, store: Store) -> int:
    """A second thread computes while the first waits for the database, but slows its Python.

    Among workers on SQLite that is a loss, since all wait while the first holds the file's lock.
    """
    return 1 if store.database.path and settings.workers > 1 else 2


async def _sweep(store: Store) -> None:
    """Keep to the retention also where nobody verifies, which is what otherwise sweeps."""
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        try:
            await run_sync(retention.sweep_all, store)
        except StoreError as error:
            telemetry.log.warning("Expired records stay until the next sweep: %s", error)
