"""Commands that look after a store."""

import math
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli.common import print_json, print_table, progress_bar, report
from paraph.cli.options import AsJson, MethodName, StoreLocation, WriterName
from paraph.errors import InvalidArgument
from paraph.report.numbers import counted

if TYPE_CHECKING:
    from paraph.store import Enrollment, Store, WriterStatus


def existing(location: str | None) -> "Store":
    from paraph.store import open_store

    return open_store(location, create=False)


def writers(
    writer: Annotated[str | None, typer.Argument(help="List this writer's references.")] = None,
    store: StoreLocation = None,
    as_json: AsJson = False,
) -> None:
    """List the enrolled writers, or one writer's references."""
    with existing(store) as opened:
        found = opened.writers() if writer is None else [opened.status(writer)]
    templates = [(status, each) for status in found for each in status.templates]
    if as_json:
        documents = [status.to_dict() for status in found]
        print_json(documents if writer is None else documents[0])
    elif writer is None:
        rows = [
            (each.writer, each.device or "-", len(each.references), _state(status, each))
            for status, each in templates
        ]
        print_table(("writer", "device", "references", "state"), rows)
    else:
        ids = [(key, each.device or "-") for _, each in templates for key in each.references]
        print_table(("reference", "device"), ids)


def remove(
    writer: WriterName,
    ids: Annotated[list[str], typer.Argument(help="As `paraph writers WRITER` lists them.")],
    store: StoreLocation = None,
    as_json: AsJson = False,
) -> None:
    """Remove some of a writer's references."""
    with existing(store) as opened:
        opened.remove_references(writer, ids)
    report(as_json, f"removed {', '.join(ids)} from {writer}", writer=writer, removed=ids)


def erase(writer: WriterName, store: StoreLocation = None, as_json: AsJson = False) -> None:
    """Remove a writer's name, signatures and all that came of them, for good."""
    with existing(store) as opened:
        left = opened.erase(writer)
    report(as_json, f"erased {writer}; the audit keeps the id {left}", writer=writer, id=left)


def unlock(writer: WriterName, store: StoreLocation = None, as_json: AsJson = False) -> None:
    """Lift a writer's lock."""
    with existing(store) as opened:
        opened.unlock(writer)
    report(as_json, f"unlocked {writer}", writer=writer)


def audit(
    writer: Annotated[str | None, typer.Argument(help="Only this writer's records.")] = None,
    id: Annotated[str | None, typer.Option(help="A decision's id, or an erased writer's.")] = None,
    context: Annotated[str | None, typer.Option(help="Only those with this context.")] = None,
    since: Annotated[datetime | None, typer.Option(help="A local date or time.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most records to show.")] = 100,
    probe: Annotated[
        Path | None, typer.Option(help="Write the kept probe of the decision --id to a new file.")
    ] = None,
    store: StoreLocation = None,
    as_json: AsJson = False,
) -> None:
    """Show decisions and changes, the newest first."""
    from paraph.formats import write

    if probe and not id:
        raise InvalidArgument("--probe needs the decision's --id")
    if probe and probe.exists():
        raise InvalidArgument(f"{probe} exists: name a new file for the probe")
    with existing(store) as opened:
        records = opened.audit(writer, id=id, context=context, since=since, limit=limit)
        if probe and id:
            write(opened.kept_probe(id), probe)
    if as_json:
        print_json([record.to_dict() for record in records])
        return
    rows = [
        (f"{r.at:%F %T}", r.action, r.writer or r.writer_id, r.outcome, r.context, r.actor, r.id)
        for r in records
    ]
    header = ("time (UTC)", "action", "writer", "outcome", "context", "actor", "id")
    print_table(header, [[cell or "-" for cell in row] for row in rows])


def configure(
    min_references: Annotated[int | None, typer.Option(help="Needed to verify a writer.")] = None,
    lockout_after: Annotated[
        int | None, typer.Option(help="Mismatches in a row that lock a writer; 0 for never.")
    ] = None,
    lockout_seconds: Annotated[int | None, typer.Option(help="The first lock's length.")] = None,
    lockout_max_seconds: Annotated[int | None, typer.Option(help="The longest lock.")] = None,
    audit_days: Annotated[int | None, typer.Option(help="How long the audit is kept.")] = None,
    probe_days: Annotated[
        int | None, typer.Option(help="How long probes are kept; 0 for not at all.")
    ] = None,
    store: StoreLocation = None,
    as_json: AsJson = False,
) -> None:
    """Show or change a store's rules."""
    from paraph.store import Policy, open_store

    given = {
        "min_references": min_references,
        "lockout_after": lockout_after,
        "lockout_seconds": lockout_seconds,
        "lockout_max_seconds": lockout_max_seconds,
        "audit_days": audit_days,
        "probe_days": probe_days,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    Policy().changed(**changes)  # A bad value must not make a store.
    with open_store(store, create=bool(changes)) as opened:
        policy = asdict(opened.configure(**changes) if changes else opened.policy())
    if as_json:
        print_json(policy)
    else:
        print_table(("setting", "value"), list(policy.items()))


def prune(store: StoreLocation = None, as_json: AsJson = False) -> None:
    """Delete what is past its retention, and clear a SQLite file of deleted rows."""
    with existing(store) as opened:
        deleted = opened.prune()
    report(as_json, f"deleted {deleted} expired rows", deleted=deleted)


def reindex(
    drop_others: Annotated[
        bool, typer.Option("--drop-others", help="Then delete other methods' summaries.")
    ] = False,
    store: StoreLocation = None,
    method: MethodName = None,
    as_json: AsJson = False,
) -> None:
    """Make the summaries that identify needs after a change of model. It can be resumed."""
    from paraph.store import open_store

    with open_store(store, method, create=False) as opened, progress_bar("Summarising") as progress:
        count = opened.reindex(drop_others=drop_others, progress=progress)
    report(as_json, f"summarised {counted(count, 'writer')}; identify is ready", writers=count)


def backup(
    file: Annotated[Path, typer.Argument(help="A new file.", show_default=False)],
    store: StoreLocation = None,
    as_json: AsJson = False,
) -> None:
    """Copy a live store to one encrypted file, and check the copy."""
    with existing(store) as opened:
        count = opened.backup(file)
    line = f"backed up {counted(count, 'writer')} to {file}; it opens only with the store's key"
    report(as_json, line, file=file, writers=count)


def restore(
    file: Annotated[Path, typer.Argument(help="A backup.", show_default=False)],
    store: StoreLocation = None,
    as_json: AsJson = False,
) -> None:
    """Fill a new or empty store from a backup."""
    import paraph.store

    count = paraph.store.restore(file, store)
    report(as_json, f"restored {counted(count, 'writer')}", file=file, writers=count)


def _state(status: "WriterStatus", template: "Enrollment") -> str:
    if status.retry_after:
        return f"locked for {math.ceil(status.retry_after)} s"
    return "ready" if template.ready else "needs more references"
