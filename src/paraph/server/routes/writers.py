"""Enrolling writers, and looking after them."""

from typing import Annotated, Any

from anyio.from_thread import run as on_event_loop
from fastapi import Query, Request

from paraph.formats.corpus import read_zip
from paraph.formats.native import to_document
from paraph.server import queries, spec, uploads
from paraph.server.answers import Enrolled
from paraph.server.gate import ActingStore, guarded, require
from paraph.store import BulkReport, Scope, WriterStatus

Named = Annotated[queries.Named, Query()]

enrolling, admin, bulk = (
    guarded(Scope.ENROLL),
    guarded(Scope.ADMIN),
    guarded(Scope.ADMIN, bodies=16),
)


@enrolling.post("/enroll", openapi_extra=spec.signatures())
def enroll(
    request: Request,
    store: ActingStore,
    query: Annotated[queries.Enrolling, Query()],
    files: uploads.Files,
    idempotency_key: queries.IdempotencyKey = None,
) -> Enrolled:
    """Enrol a writer in one go, or a signature at a time. A finished writer gets a 409."""
    require(request.state.key, Scope.ADMIN if query.replace else None)
    enrollment = store.enroll(
        query.writer,
        uploads.references(files, query),
        device=query.device,
        shape_only=query.shape_only,
        expected=query.expected,
        replace=query.replace,
        idempotency_key=idempotency_key,
    )
    return Enrolled.of(enrollment)


@enrolling.get("/writer")
def status(store: ActingStore, query: Named) -> WriterStatus:
    """Tell how far a writer's enrolment has come, and whether they are locked."""
    return store.status(query.writer)


@admin.delete("/writer")
def erase(store: ActingStore, query: Named) -> dict[str, str]:
    """Remove a writer's name and ink for good, and give the random `id` that the audit keeps."""
    return {"id": store.erase(query.writer)}


@admin.get("/writers")
def writers(store: ActingStore) -> list[WriterStatus]:
    """List every writer, by name."""
    return store.writers()


@admin.post("/unlock", status_code=204)
def unlock(store: ActingStore, query: Named) -> None:
    """Lift a writer's lock."""
    store.unlock(query.writer)


@admin.get("/references")
def references(
    store: ActingStore, query: Annotated[queries.OnDevice, Query()]
) -> dict[str, dict[str, Any]]:
    """Give a template's references by id, each in paraph's JSON."""
    found = store.references(query.writer, device=query.device)
    return {key: to_document(reference) for key, reference in found.items()}


@admin.post("/references", openapi_extra=spec.signatures())
def add_references(
    store: ActingStore,
    query: Annotated[queries.Adding, Query()],
    files: uploads.Files,
    idempotency_key: queries.IdempotencyKey = None,
) -> Enrolled:
    """Extend a writer's template, or begin one for a further device."""
    enrollment = store.add_references(
        query.writer,
        uploads.references(files, query),
        device=query.device,
        shape_only=query.shape_only,
        idempotency_key=idempotency_key,
    )
    return Enrolled.of(enrollment)


@admin.delete("/references", status_code=204)
def remove_references(store: ActingStore, query: Annotated[queries.Removing, Query()]) -> None:
    """Remove references. A copy of one is still a replay."""
    store.remove_references(query.writer, query.ids.split(","))


@bulk.post("/enroll-all", openapi_extra=spec.body(spec.ONE_FILE))
def enroll_all(
    request: Request, store: ActingStore, query: Annotated[queries.EnrollingAll, Query()]
) -> BulkReport:
    """Enrol each new writer of a zipped folder or manifest, and list what was refused."""
    corpus = read_zip(on_event_loop(request.body), "the body", **query.reading())
    return store.enroll_corpus(
        corpus, references=query.references, device=query.device, shape_only=query.shape_only
    )
