"""One line of JSON for each request, and counts for Prometheus. Neither holds a name or ink."""

import json
import logging
import os
import traceback
from datetime import UTC, datetime
from typing import Any

import prometheus_client as prometheus
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.requests import Request

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"  # Set, it makes workers pool their counts in files.

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": f"{__name__}.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "paraph": {"level": "INFO"},
        "python_multipart": {"level": "CRITICAL"},  # Its warnings quote the body.
    },
}

log = logging.getLogger("paraph.server")

_REGISTRY = prometheus.CollectorRegistry()
_REQUESTS = prometheus.Counter(
    "paraph_requests", "Requests answered.", ["route", "status"], registry=_REGISTRY
)
_SECONDS = prometheus.Histogram(
    "paraph_request_seconds", "Time taken to answer.", ["route"], registry=_REGISTRY
)
_DECISIONS = prometheus.Counter(
    "paraph_decisions", "Verifications and searches.", ["outcome"], registry=_REGISTRY
)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage().strip(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:  # With no message, which might quote pen data.
            kind, _, stack = record.exc_info
            line |= {"error": kind and kind.__name__, "stack": traceback.format_tb(stack)}
        return json.dumps(line)


def note(request: Request, **fields: object) -> None:
    """Add to the request's line in the log."""
    request.state.notes.update(fields)


def record(method: str, route: str, status: int, seconds: float, notes: dict[str, Any]) -> None:
    _REQUESTS.labels(route, status).inc()
    _SECONDS.labels(route).observe(seconds)
    if "outcome" in notes:
        _DECISIONS.labels(notes["outcome"]).inc()
    fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1e3, 1)}
    level = logging.ERROR if status >= 500 else logging.INFO
    log.log(level, "request", extra={"fields": fields | notes})


def exposition() -> bytes:
    """Return the counts of all workers, in Prometheus's text format."""
    if SHARED_FOLDER not in os.environ:
        return prometheus.generate_latest(_REGISTRY)
    pooled = prometheus.CollectorRegistry()
    MultiProcessCollector(pooled)  # type: ignore[no-untyped-call]
    return prometheus.generate_latest(pooled)
