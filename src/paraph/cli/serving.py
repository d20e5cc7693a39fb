"""`paraph serve`: the HTTP service and its signing page."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from paraph.cli.options import MethodName, Security, StoreLocation
from paraph.errors import MissingExtra
from paraph.server.settings import Settings

_EXTRA = ("fastapi", "uvicorn", "python_multipart", "prometheus_client")
_THREAD_COUNTS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")


def _limit(help: str) -> Any:
    return typer.Option(min=1, help=help, rich_help_panel="Limits")


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    workers: Annotated[
        int, typer.Option(min=1, help="Processes: at most one a core.")
    ] = Settings.workers,
    security: Security = None,
    store: StoreLocation = None,
    method: MethodName = None,
    cors: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="A site whose pages may call the service; repeatable."),
    ] = None,
    tls_cert: Annotated[Path | None, typer.Option(help="A PEM certificate, for HTTPS.")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="Its private key.")] = None,
    page_key: Annotated[
        bool | None,
        typer.Option(help="Put a key in the link. By default, at first start and in a terminal."),
    ] = None,
    max_body_mb: Annotated[int, _limit("The largest request.")] = Settings.max_body_mb,
    rate_limit: Annotated[
        int, _limit("Requests a second, a key and worker.")
    ] = Settings.rate_limit,
    queue: Annotated[int, _limit("Requests under way in a worker.")] = Settings.queue,
) -> None:
    """Run the HTTP service, and print the link to its signing page."""
    if not all(map(find_spec, _EXTRA)):
        raise MissingExtra("the service", "server")
    for name in _THREAD_COUNTS:  # Before NumPy loads: its idle threads would spin on every core.
        os.environ.setdefault(name, "1")
    from paraph.server import running

    origins = tuple(origin.lower().rstrip("/") for origin in cors or ())
    settings = Settings(store, method, security, origins, max_body_mb, rate_limit, queue, workers)
    running.serve(settings, host, port, tls_cert=tls_cert, tls_key=tls_key, page_key=page_key)
