"""Persistence, and the rules that need memory: replay, lockout and audit. See docs/store.md."""

from paraph.store.api_keys import ApiKey, Scope
from paraph.store.audit import AuditRecord
from paraph.store.backups import restore
from paraph.store.bulk import BulkReport, Refusal
from paraph.store.discretion import Verdict
from paraph.store.errors import (
    AlreadyEnrolled,
    DamagedStore,
    IdempotencyConflict,
    MissingStore,
    NotEnrolled,
    NotFound,
    NotReady,
    StoreUnavailable,
    WrongKey,
)
from paraph.store.identifying import StoredIdentification
from paraph.store.keyring import generate_key
from paraph.store.policy import Policy
from paraph.store.records import Enrollment, WriterStatus
from paraph.store.store import Store, open_for_enrollment, open_store
from paraph.store.verifying import StoredDecision

__all__ = [
    "AlreadyEnrolled",
    "ApiKey",
    "AuditRecord",
    "BulkReport",
    "DamagedStore",
    "Enrollment",
    "IdempotencyConflict",
    "MissingStore",
    "NotEnrolled",
    "NotFound",
    "NotReady",
    "Policy",
    "Refusal",
    "Scope",
    "Store",
    "StoreUnavailable",
    "StoredDecision",
    "StoredIdentification",
    "Verdict",
    "WriterStatus",
    "WrongKey",
    "generate_key",
    "open_for_enrollment",
    "open_store",
    "restore",
]
