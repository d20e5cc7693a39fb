"""The store as callers see it. Each operation lives in a module of its own."""

import copy
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Self

from paraph.arguments import flag
from paraph.errors import InvalidArgument
from paraph.matching import enroll
from paraph.methods import MethodSpec, resolve
from paraph.signature import Signature
from paraph.store import (
    audit,
    backups,
    bulk,
    discretion,
    enrolling,
    erasure,
    explaining,
    identifying,
    keeping,
    reindexing,
    rotation,
    setup,
    verifying,
)
from paraph.store.api_keys import ApiKeys
from paraph.store.cache import Cache
from paraph.store.database import Database, Location
from paraph.store.errors import MissingStore
from paraph.store.index import Index
from paraph.store.keyring import Keyring
from paraph.store.names import checked_text, device_label, writer_name
from paraph.store.vault import Vault


@dataclass(eq=False, repr=False)
class Store(Vault):
    """Writers' references, encrypted, and the rules that need memory. Made by `open_store`.

    Threads may share one. Each process opens its own, and sees the others' changes at once.
    """

    index: Index = field(default_factory=Index)
    reindexer: reindexing.Reindexer = field(default_factory=reindexing.Reindexer)

    enroll = enrolling.enroll
    enroll_corpus = bulk.enroll_corpus
    add_references = enrolling.add_references
    remove_references = enrolling.remove_references

    verify = verifying.verify
    verify_discreetly = discretion.verify_discreetly
    identify = identifying.identify
    reindex = reindexing.reindex

    writers = keeping.writers
    status = keeping.status
    references = keeping.references
    template = keeping.template
    audit = audit.read
    kept_probe = verifying.kept_probe
    explain = explaining.explain
    explain_decision = explaining.explain_decision

    erase = erasure.erase
    prune = erasure.prune
    unlock = keeping.unlock
    policy = keeping.policy
    configure = keeping.configure
    check = keeping.check
    backup = backups.backup
    rotate_key = rotation.rotate_key

    @property
    def api_keys(self) -> ApiKeys:
        return ApiKeys(self)

    def acting_as(self, actor: str) -> Self:
        """Return a cheap view whose audit records and idempotency keys belong to `actor`."""
        view = copy.copy(self)
        view.actor, view.method = checked_text(actor, "an actor"), self.method
        return view

    def reindex_in_background(self) -> None:
        """Start `reindex` in a thread, unless one is at it. Closing the store stops it."""
        self.reindexer.start(self)

    def close(self) -> None:
        self.reindexer.stop()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store at {self.database.name}>"


def open_store(
    location: Location = None,
    method: MethodSpec = None,
    *,
    key: str | None = None,
    create: bool = True,
    cache_megabytes: float = 256,
    clock: Callable[[], float] = time.time,
) -> Store:
    """Open a store, and upgrade it if an earlier release wrote it.

    Args:
        location: A SQLite file or a PostgreSQL URL. By default `PARAPH_STORE`, or else a file in
            the user's data folder.
        method: What judges probes. Templates are derived from the references, so it may change.
        key: The encryption keys, in place of `PARAPH_KEY`.
        create: Make the store if there is none. A SQLite store with no key given gets a key file.
        cache_megabytes: About how much memory templates and replay histories may take.
        clock: Gives the time in Unix seconds.

    Raises:
        MissingStore: There is none, and `create` is false.
        WrongKey: The key is missing, or is not this store's. No fresh one is ever made for it.
        StoreError: It is not a store, or a newer release wrote it. It is left untouched.
    """
    if not (isinstance(cache_megabytes, Real) and cache_megabytes >= 0):
        raise InvalidArgument("cache_megabytes must be a number from 0")
    if not callable(clock):
        raise InvalidArgument("clock must be a function that gives the time")
    fitted = None if method is None else resolve(method)
    store = Store(Database(location), Keyring(key), fitted, Cache(cache_megabytes), clock)
    try:
        setup.prepare(store, create=flag("create", create))
    except BaseException:
        store.close()
        raise
    return store


def open_for_enrollment(
    location: Location,
    writer: str,
    references: Sequence[Signature],
    method: MethodSpec = None,
    *,
    device: str | None = None,
    shape_only: bool = False,
) -> Store:
    """Open a store, but make none, nor its key, for an enrolment that it would refuse."""
    try:
        return open_store(location, method, create=False)
    except MissingStore:
        writer_name(writer)
        device_label(device)
        enroll(references, method, shape_only=shape_only)
    return open_store(location, method)
