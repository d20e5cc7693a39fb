"""Running the service under uvicorn, in one process or several."""

import asyncio
import multiprocessing
import os
import signal
import socket
import ssl
import threading
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.supervisors import Multiprocess

from paraph.errors import InvalidArgument, ParaphError
from paraph.matching import threshold_for
from paraph.methods import resolve
from paraph.server import telemetry
from paraph.server.app import create_app
from paraph.server.settings import Settings
from paraph.server.welcome import welcoming
from paraph.store import open_store

_GRACE_SECONDS = 30  # For requests under way when the service is told to stop.
_IDLE_SECONDS = 75  # Longer than proxies keep a connection, so that they close it first.
_TURN_SECONDS = 0.001  # Enough for another worker to wake.


def serve(
    settings: Settings,
    host: str = "127.0.0.1",
    port: int = 8000,
    *,
    tls_cert: Path | None = None,
    tls_key: Path | None = None,
    page_key: bool | None = None,
) -> None:
    """Serve until SIGINT or SIGTERM. A bad setting is refused before a store or key is made."""
    threshold_for(settings.security)
    resolve(settings.method)
    _check_tls(tls_cert, tls_key)
    with _listening(host, port) as listener, open_store(settings.store) as store:
        config = uvicorn.Config(
            partial(_worker, settings),
            factory=True,
            workers=settings.workers,
            lifespan="on",
            http=_TakingTurns if settings.workers > 1 else HttpToolsProtocol,
            ws="none",
            log_config=telemetry.LOGGING,
            access_log=False,  # It would show queries, and so names.
            proxy_headers=False,
            server_header=False,
            ssl_certfile=tls_cert,
            ssl_keyfile=tls_key,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
            timeout_worker_healthcheck=60,  # A new worker's imports hold up its first answer.
        )
        with welcoming(store, _url(host, listener, config.is_ssl), page_key):
            if not (_run_alone if settings.workers == 1 else _run_several)(config, listener):
                raise ParaphError("the service could not start; its log has the cause")


class _TakingTurns(HttpToolsProtocol):
    """Without a pause, the first worker to wake takes all of a client's pool of connections."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        time.sleep(_TURN_SECONDS)


class _Supervisor(Multiprocess):
    """Stops several workers as a lone one stops."""

    def __init__(self, config: uvicorn.Config, sockets: list[socket.socket]) -> None:
        # uvicorn takes a hang-up as a call to restart, and so would outlive its terminal.
        kept = {each: signal.getsignal(each) for each in signal.Signals if each.name == "SIGHUP"}
        super().__init__(config, sockets)
        for each, handler in kept.items():  # Windows has none.
            signal.signal(each, handler)

    def terminate_all(self) -> None:
        for listener in self.sockets:  # Else callers could connect, and wait for nobody.
            listener.close()
        super().terminate_all()


def _run_alone(config: uvicorn.Config, listener: socket.socket) -> bool:
    server = uvicorn.Server(config)
    for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises it again once it has finished.
        signal.signal(stop, server.handle_exit)
    server.run([listener])
    return server.started


def _run_several(config: uvicorn.Config, listener: socket.socket) -> bool:
    with TemporaryDirectory(prefix="paraph-") as folder:
        os.environ[telemetry.SHARED_FOLDER] = folder
        supervisor = _Supervisor(config, [listener])
        supervisor.run()
    return all(each.exitcode != uvicorn.config.STARTUP_FAILURE for each in supervisor.processes)


def _worker(settings: Settings) -> FastAPI:
    if parent := multiprocessing.parent_process():

        def stop_with_parent() -> None:  # An orphan would keep the port from the next start.
            parent.join()
            signal.raise_signal(signal.SIGTERM)

        threading.Thread(target=stop_with_parent, daemon=True).start()
    return create_app(settings)


def _check_tls(certificate: Path | None, key: Path | None) -> None:
    try:
        if certificate or key:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate or "", key)
    except OSError:
        raise InvalidArgument("HTTPS needs a certificate and its key, as PEM files") from None


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InvalidArgument(f"cannot listen on {host}, port {port}: {cause}") from None
    # Only on a socket that names its protocol does asyncio turn Nagle's 40 ms delay off.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def _url(host: str, listener: socket.socket, secure: bool) -> str:
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
    address = f"[{name}]" if ":" in name else name
    return f"{'https' if secure else 'http'}://{address}:{listener.getsockname()[1]}/"
