"""Looking after the store: its rules, its keys and its backups."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import Body, Depends, Request
from fastapi.responses import FileResponse
from pydantic import StrictInt

from paraph.server import queries
from paraph.server.answers import NewKey
from paraph.server.gate import ActingStore, guarded
from paraph.store import ApiKey, Policy, Scope

admin, anyone = guarded(Scope.ADMIN), guarded(None)


class KeyRequest(queries.Strict):
    scopes: list[Scope]
    label: str | None = None


if TYPE_CHECKING:
    PolicyChanges = dict[str, int]
else:
    PolicyChanges = dict[Literal[*(field.name for field in fields(Policy))], StrictInt]


class BackupResponse(FileResponse):
    media_type = "application/vnd.sqlite3"


@anyone.get("/key")
async def own_key(request: Request) -> ApiKey:
    """Describe the key that this request came with."""
    key: ApiKey = request.state.key
    return key


@admin.get("/keys")
def keys(store: ActingStore) -> list[ApiKey]:
    """List the API keys, revoked ones too."""
    return store.api_keys.all()


@admin.post("/keys", status_code=201)
def create_key(
    store: ActingStore,
    wanted: Annotated[KeyRequest, Body(examples=[{"scopes": ["verify"], "label": "shop"}])],
) -> NewKey:
    """Make an API key, and show its secret this once."""
    key, secret = store.api_keys.create(wanted.scopes, wanted.label)
    return NewKey(**vars(key), secret=secret)


@admin.delete("/keys/{key_id}", status_code=204)
def revoke_key(store: ActingStore, key_id: str) -> None:
    """Stop an API key working, in every worker at once."""
    store.api_keys.revoke(key_id)


@admin.get("/policy")
def policy(store: ActingStore) -> Policy:
    """Give the store's rules."""
    return store.policy()


@admin.patch("/policy")
def configure(
    store: ActingStore, changes: Annotated[PolicyChanges, Body(examples=[{"probe_days": 7}])]
) -> Policy:
    """Change some of the store's rules, for every worker at once."""
    return store.configure(**changes)


@admin.post("/prune")
def prune(store: ActingStore) -> dict[str, int]:
    """Delete what is past its retention, and give the number of rows `deleted`."""
    return {"deleted": store.prune()}


@admin.post("/rotate-key")
def rotate_key(store: ActingStore) -> dict[str, int]:
    """Move the store to a new encryption key, and give the number of `writers` moved."""
    return {"writers": store.rotate_key()}


def _scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="paraph-") as folder:  # It lasts until the answer is sent.
        yield Path(folder)


@admin.get("/backup", response_class=BackupResponse, status_code=200)
def backup(store: ActingStore, folder: Annotated[Path, Depends(_scratch)]) -> BackupResponse:
    """Give one moment of the live store as a file, still encrypted, for `paraph restore`."""
    store.backup(folder / "backup.db")
    return BackupResponse(
        folder / "backup.db", media_type=BackupResponse.media_type, filename="paraph-backup.db"
    )
