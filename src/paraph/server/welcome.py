"""What a service prints as it starts: its link, and the keys that only its operator may see."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from paraph.errors import StoreError
from paraph.store import Scope, Store

_PAGE_SCOPES = (Scope.ENROLL, Scope.VERIFY, Scope.IDENTIFY)


@contextmanager
def welcoming(store: Store, url: str, page_key: bool | None) -> Iterator[None]:
    """Print the link, and keep a key for it while the service runs.

    The key is in the link's fragment, which browsers send to no server. Unless `page_key` says
    otherwise there is one only at the first start or in a terminal, so that none lands in a log.
    """
    label = f"page at {url} on {socket.gethostname()}"
    _revoke(store, label)  # That of a run which was killed.
    if first := store.api_keys.create_first():
        print(f"Your first API key, which allows everything and is shown only now:\n  {first[1]}\n")
    if page_key or (page_key is None and (first or sys.stdout.isatty())):
        _, secret = store.api_keys.create(_PAGE_SCOPES, label)
        print(f"Sign on this page. Its link holds a key until the service stops:\n  {url}#{secret}")
    else:
        print(f"The signing page asks for a key; --page-key puts one in its link:\n  {url}")
    sys.stdout.flush()
    store.close()  # It connects again when it is next needed.
    try:
        yield
    finally:
        with suppress(StoreError):
            _revoke(store, label)


def _revoke(store: Store, label: str) -> None:
    for key in store.api_keys.all():
        if key.label == label and not key.revoked_at:
            store.api_keys.revoke(key.id)
