"""Reading the audit."""

import csv
import io
import json
from dataclasses import fields
from typing import Annotated, Any

from fastapi import Query, Response

from paraph.formats import formulas
from paraph.formats.native import to_document
from paraph.server import queries
from paraph.server.gate import ActingStore, guarded
from paraph.store import AuditRecord, Scope

Auditing = Annotated[queries.Auditing, Query()]

admin = guarded(Scope.ADMIN)


class CsvResponse(Response):
    media_type = "text/csv"


@admin.get("/audit")
def audit(store: ActingStore, query: Auditing) -> list[AuditRecord]:
    """List the decisions and changes that meet every condition, the newest first."""
    return store.audit(**query.model_dump())


@admin.get("/audit.csv", response_class=CsvResponse)
def audit_csv(store: ActingStore, query: Auditing) -> Response:
    """Give the same for a spreadsheet. Text that it would run has an apostrophe put before it."""
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(field.name for field in fields(AuditRecord))
    sheet.writerows(map(_cell, each.to_dict().values()) for each in audit(store, query))
    return CsvResponse(text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read UTF-8.


@admin.get("/probes/{decision_id}")
def kept_probe(store: ActingStore, decision_id: str) -> dict[str, Any]:
    """Give a decision's probe in paraph's JSON, if the policy's `probe_days` still keeps it."""
    return to_document(store.kept_probe(decision_id))


def _cell(value: object) -> object:
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value
    return formulas.guarded(text) if isinstance(text, str) else text
