"""Explaining a probe, or a kept decision."""

from typing import Annotated, Any

from fastapi import Query, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from paraph.server import queries, spec, uploads
from paraph.server.gate import ActingStore, guarded
from paraph.store import Scope
from paraph.store.explaining import StoredExplanation

_ANSWERS: dict[int | str, dict[str, Any]] = {200: {"content": {"application/json": {}}}}
# A file to keep. In this origin, the service's own security policy would strip its styles.
_DOWNLOAD = {"Content-Disposition": 'attachment; filename="explanation.html"'}

admin = guarded(Scope.ADMIN)


@admin.post(
    "/explain", response_class=HTMLResponse, responses=_ANSWERS, openapi_extra=spec.signatures()
)
def explain(
    request: Request,
    store: ActingStore,
    query: Annotated[queries.Explaining, Query()],
    files: uploads.Files,
) -> Response:
    """Report where and how the signature differs from the writer's. It authenticates nobody."""
    probe, security = uploads.probe(files, query), request.state.settings.security
    stored = store.explain(query.writer, probe, device=query.device, security=security)
    return _answer(stored, query, [content for _, content in files])


@admin.get("/explanations/{decision_id}", response_class=HTMLResponse, responses=_ANSWERS)
def explain_decision(
    store: ActingStore, decision_id: str, query: Annotated[queries.Showing, Query()]
) -> Response:
    """Report on a decision, if the policy's `probe_days` still keeps its probe."""
    return _answer(store.explain_decision(decision_id), query, [])


def _answer(
    stored: StoredExplanation, query: queries.Showing, files: list[bytes | str]
) -> Response:
    if query.output == "json":
        return JSONResponse(stored.to_dict())
    from paraph.report.explanation import stored_page  # A worker that never draws saves its memory.

    return HTMLResponse(stored_page(stored, files), headers=_DOWNLOAD)
