"""Looking at a store's writers, and what an administrator can set."""

from paraph.matching import Template
from paraph.signature import Signature
from paraph.store import audit, schema, templates
from paraph.store.database import retrying
from paraph.store.history import History, of_removed
from paraph.store.names import device_label, writer_name
from paraph.store.policy import Policy
from paraph.store.records import WriterStatus
from paraph.store.vault import Vault


def writers(store: Vault) -> list[WriterStatus]:
    """List every writer, by name."""
    with store.database.snapshot() as connection:
        policy, records = store.settings(connection).policy, store.everyone(connection)
    records.sort(key=lambda record: record.name)
    return [record.status(policy, store.clock()) for record in records]


def status(store: Vault, writer: str) -> WriterStatus:
    """Tell how far a writer's enrolment has come, and whether they are locked."""
    with store.database.reading() as connection:
        settings, record = store.find(connection, writer_name(writer))
    return record.status(settings.policy, store.clock())


def references(store: Vault, writer: str, *, device: str | None = None) -> dict[str, Signature]:
    """Return the references of one of a writer's templates, by id and oldest first."""
    with store.database.snapshot() as connection:
        _, record = store.find(connection, writer_name(writer))
        stored = templates.read_references(connection, record)
    return {each: stored[each] for each in record.roll_for(device_label(device)).references}


@retrying
def template(store: Vault, writer: str, *, device: str | None = None) -> Template:
    """Return a writer's template, for review. Using it bypasses lockout, history and audit."""
    with store.database.reading() as connection:
        _, record = store.find(connection, writer_name(writer))
    return templates.load(store, record).by_device[record.roll_for(device_label(device)).device]


@retrying
def unlock(store: Vault, writer: str) -> None:
    """Lift a writer's lock, and forget their mismatches."""
    with store.database.writing() as connection:
        settings, record = store.find(connection, writer_name(writer))
        store.lock(connection, record)
        store.update(connection, record.id, mismatches=0, locked_until=0)
        audit.log(store, connection, settings, "unlock", record)


def policy(store: Vault) -> Policy:
    """Return the store's rules. It needs the database and the key, so it tells readiness too."""
    with store.database.reading() as connection:
        return store.settings(connection).policy


def configure(store: Vault, **changes: int) -> Policy:
    """Change fields of the `Policy`, for every process at once."""
    with store.database.writing() as connection:
        settings = store.locked_settings(connection)
        changed = settings.policy.changed(**changes)
        connection.execute(schema.settings.update().values(policy=changed.to_json()))
        logged = {name: getattr(changed, name) for name in changes}
        audit.log(store, connection, settings, "configure", changes=logged)
    return changed


def check(store: Vault) -> int:
    """Decrypt every reference and replay history, and return the number of writers.

    Raises:
        DamagedStore: One is missing or altered.
    """
    with store.database.snapshot() as connection:
        store.settings(connection)
        records = store.everyone(connection)
        for record in records:
            templates.read_references(connection, record)
            History().caught_up(connection, record)
            of_removed(connection, record)
    return len(records)
