"""What a load balancer and a monitor ask."""

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse

from paraph.server import spec, telemetry
from paraph.server.gate import guarded
from paraph.store import Scope

public, monitoring = APIRouter(tags=[spec.OPEN]), guarded(Scope.MONITOR, prefix="")


@public.get("/healthz")
async def health() -> dict[str, str]:
    """Answer if the process lives."""
    return {"status": "ok"}


@public.get("/readyz")
def readiness(request: Request) -> dict[str, str]:
    """Answer 200 if the database can be reached and decrypted, and else 503."""
    request.state.store.policy()
    return {"status": "ok"}


@monitoring.get("/metrics", response_class=PlainTextResponse)
def metrics() -> PlainTextResponse:
    """Give counts and timings in Prometheus's text format."""
    return PlainTextResponse(telemetry.exposition(), media_type="text/plain; version=0.0.4")
