"""`paraph keys`: the service's API keys, and the store's encryption key."""

from typing import Annotated

import typer

from paraph.cli.common import note, print_json, print_table, report
from paraph.cli.keeping import existing
from paraph.cli.options import AsJson, StoreLocation
from paraph.report.numbers import counted

app = typer.Typer(help="Manage API keys and the encryption key.", no_args_is_help=True)


@app.command()
def create(
    scopes: Annotated[
        list[str], typer.Argument(help="Any of enroll, verify, identify, monitor and admin.")
    ],
    label: Annotated[str | None, typer.Option(help="Who or what uses the key.")] = None,
    store: StoreLocation = None,
    as_json: AsJson = False,
) -> None:
    """Make an API key, and print it this once."""
    from paraph.store import Scope, open_store

    chosen = Scope.parse(" ".join(scopes).replace(",", " ").split())
    with open_store(store) as opened:
        key, secret = opened.api_keys.create(chosen, label)
    note(f"Made the API key {key.id}. It cannot be shown again.")
    report(as_json, secret, **key.to_dict(), secret=secret)


@app.command("list")
def list_(store: StoreLocation = None, as_json: AsJson = False) -> None:
    """List the API keys."""
    with existing(store) as opened:
        keys = opened.api_keys.all()
    if as_json:
        print_json([key.to_dict() for key in keys])
        return
    rows = [
        (k.id, k.label, " ".join(k.scopes), k.created_at.date(), "yes" if k.revoked_at else "no")
        for k in keys
    ]
    print_table(("id", "label", "scopes", "made", "revoked"), rows)


@app.command()
def revoke(
    id: Annotated[str, typer.Argument(help="As `paraph keys list` shows it.")],
    store: StoreLocation = None,
    as_json: AsJson = False,
) -> None:
    """Stop an API key working, at once."""
    with existing(store) as opened:
        opened.api_keys.revoke(id)
    report(as_json, f"revoked {id}", id=id)


@app.command()
def generate(as_json: AsJson = False) -> None:
    """Print a new encryption key for PARAPH_KEY."""
    from paraph.store import generate_key

    key = generate_key()
    report(as_json, key, key=key)


@app.command()
def rotate(store: StoreLocation = None, as_json: AsJson = False) -> None:
    """Move the store to a new encryption key: the first in PARAPH_KEY, or else a new file."""
    with existing(store) as opened:
        count = opened.rotate_key()
    line = f"moved {counted(count, 'writer')} to the new key; keep the old one for old backups"
    report(as_json, line, writers=count)
