"""Verifying and identifying."""

import asyncio
import time
from dataclasses import asdict, replace
from typing import Annotated, Any

from fastapi import Query, Request, Response
from fastapi.responses import JSONResponse

from paraph.errors import UnusableSignature
from paraph.server import answers, queries, spec, uploads
from paraph.server.gate import ActingStore, guarded
from paraph.server.telemetry import note
from paraph.store import Scope, StoredIdentification, Verdict

REJECTION_SECONDS = 0.025  # Longer than it takes to load and ask a usual template.

verifying, identifying = guarded(Scope.VERIFY), guarded(Scope.IDENTIFY)


@verifying.post(
    "/verify", response_model=answers.Decision | Verdict, openapi_extra=spec.signatures()
)
async def verify(
    request: Request,
    store: ActingStore,
    query: Annotated[queries.Verifying, Query()],
    files: uploads.Files,
    idempotency_key: queries.IdempotencyKey = None,
) -> Response:
    """Decide whether the writer wrote the signature. A rejection is a 200 too: read `accepted`.

    A key with no other scope gets no score or reason, and cannot tell who is enrolled.
    """
    discreet, start = request.state.key.discreet, time.monotonic()

    def decide() -> dict[str, Any]:
        decision = (store.verify_discreetly if discreet else store.verify)(
            query.writer,
            uploads.probe(files, query),
            device=query.device,
            security=request.state.settings.security,
            context=query.context,
            idempotency_key=idempotency_key,
        )
        return asdict(decision) if isinstance(decision, Verdict) else decision.to_dict()

    async def hide_the_time_taken() -> None:
        if discreet:
            await asyncio.sleep(start + REJECTION_SECONDS - time.monotonic())

    try:
        answer = await request.state.limits.run_quick(decide)
    except UnusableSignature:
        await hide_the_time_taken()
        raise
    if not answer["accepted"]:
        await hide_the_time_taken()
    note(request, decision=answer["id"], outcome="accepted" if answer["accepted"] else "rejected")
    return JSONResponse(answer)


@identifying.post("/identify", openapi_extra=spec.signatures())
def identify(
    request: Request,
    store: ActingStore,
    query: Annotated[queries.Identifying, Query()],
    files: uploads.Files,
) -> StoredIdentification:
    """Search for the signature's writer. Only verify authenticates one.

    A key with no other scope gets no candidates, since their scores would guide a forger.
    """
    probe, security = uploads.probe(files, query), request.state.settings.security
    found = store.identify(probe, security=security, top=query.top, context=query.context)
    note(request, decision=found.id, outcome="named" if found else "nobody")
    return replace(found, candidates=()) if request.state.key.discreet else found
