"""Opening, upgrading, backing up and restoring."""

import gzip
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from store.kit import ANA, BEN, HIGH, KEY, LOW, Clock, dump, execute, opened, signatures, signed
from store.make_fixture import FIXTURES, fill

from paraph.errors import InvalidArgument, MethodError, StoreError
from paraph.store import (
    DamagedStore,
    MissingStore,
    StoreUnavailable,
    WrongKey,
    backups,
    generate_key,
    open_store,
    restore,
    schema,
)


def test_the_migrations_make_the_schema(empty):
    with empty.database.reading() as connection:
        options = {"version_table": schema.VERSION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        assert context.get_current_revision() == schema.VERSION
        assert compare_metadata(context, schema.metadata) == []


def test_a_newer_store_is_refused_untouched(store, location):
    execute(store, sa.text("UPDATE paraph_version SET version_num = '99'"))
    before = dump(store)
    with pytest.raises(StoreError, match="newer release"):
        opened(location)
    assert dump(store) == before


def test_another_kind_of_file_is_refused_untouched(tmp_path):
    (tmp_path / "notes").write_text("not a database\n" * 99)
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("CREATE TABLE orders (id)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in (*before, tmp_path, tmp_path / "notes" / "s.db", tmp_path / ("x" * 300)):
        with pytest.raises(StoreError):
            opened(path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_failed_opening_makes_nothing(tmp_path):
    with pytest.raises(MissingStore):
        open_store(tmp_path / "new" / "s.db", create=False)
    with pytest.raises(MethodError):
        open_store(tmp_path / "s.db", "guesswork")
    for location in ("", ":memory:", "mysql://a/b", "://", 7):
        with pytest.raises(InvalidArgument):
            open_store(location)
    with pytest.raises(StoreUnavailable) as caught:
        opened(f"postgresql://ana:hunter2@/db?host={tmp_path}")
    assert "hunter2" not in str(caught.value)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["a b?#%20.db", "签名.db"])
def test_any_file_name_will_do(tmp_path, name):
    opened(tmp_path / name).close()
    assert [path.name for path in tmp_path.iterdir()] == [name]


def assert_whole(store):
    """Check for all that `fill` stored, reading each signature from the store itself."""
    zoe, ming = store.writers()
    assert (zoe.writer, zoe.mismatches, zoe.templates[0].device) == ("Zoë", 1, "desk")
    assert (ming.writer, ming.templates[0].remaining) == ("李明", 3)
    sums = [
        (each.x + each.y + each.t + each.pressure).sum()
        for each in store.references("Zoë").values()
    ]
    assert sums == pytest.approx([6234.513635, 6686.630579, 5810.594667], abs=1e-6)
    (secret,) = (each.context for each in store.audit("Zoë") if each.outcome == "mismatch")
    assert store.api_keys.all() == [store.api_keys.authenticate(secret)]
    (record,) = store.audit(context="order 17")
    probe = store.kept_probe(record.id)
    assert store.verify("Zoë", probe, context="order 17", idempotency_key="k").id == record.id
    assert store.verify("Zoë", probe, threshold=LOW).reason == "replay"
    reasons = [store.verify("Zoë", signed(BEN, 2), threshold=HIGH).reason for _ in range(2)]
    assert reasons == ["mismatch", "locked"]
    assert store.check() == 2


@pytest.mark.parametrize("version", range(1, int(schema.VERSION) + 1))
def test_every_released_version_opens_and_restores(version, tmp_path, location):
    old = tmp_path / "old.db"
    old.write_bytes(gzip.decompress((FIXTURES / f"version-{version}.db.gz").read_bytes()))
    restore(old, location, key=KEY)
    for place in (old, location):
        with opened(place, method=None, clock=Clock()) as store:
            assert_whole(store)


def test_a_backup_holds_every_row_and_restores_on_either_database(
    empty, tmp_path, postgres, monkeypatch
):
    monkeypatch.setattr(backups, "_BATCH", 2)
    fill(empty)
    assert empty.backup(tmp_path / "backup") == 2
    original, content = dump(empty), (tmp_path / "backup").read_bytes()
    for place in (tmp_path / "restored.db", postgres.new_database()):
        assert restore(tmp_path / "backup", place, key=KEY) == 2
        with opened(place, clock=Clock()) as restored:
            rows = dump(restored)
            assert rows["paraph_audit"].pop().action == "restore"
            assert {k: set(v) for k, v in rows.items()} == {k: set(v) for k, v in original.items()}
            assert restored.verify("Zoë", signed(ANA, 6), threshold=LOW)
    assert (tmp_path / "backup").read_bytes() == content


def test_a_backup_is_of_one_moment(store, tmp_path, monkeypatch):
    copy = backups._copy

    def interrupted(source, target):
        source.execute(schema.settings.select()).all()
        store.enroll("ana", signatures(BEN, 3), replace=True)
        copy(source, target)

    monkeypatch.setattr(backups, "_copy", interrupted)
    store.backup(tmp_path / "backup")
    with opened(tmp_path / "backup") as saved:
        assert list(saved.references("ana").values()) == signatures(ANA, 4)


def test_backup_and_restore_destroy_nothing(store, location, tmp_path):
    saved, before = tmp_path / "backup", dump(store)
    store.backup(saved)
    with pytest.raises(StoreError, match="never overwrites"):
        store.backup(saved)
    with pytest.raises(StoreError, match="not empty"):
        restore(saved, location, key=KEY)
    assert dump(store) == before
    with pytest.raises(WrongKey):
        restore(saved, tmp_path / "new.db", key=generate_key())
    with pytest.raises(StoreError, match="no backup"):
        restore(tmp_path / "missing", tmp_path / "new.db", key=KEY)
    saved.write_bytes(saved.read_bytes()[:-20_000])
    with pytest.raises(DamagedStore):
        restore(saved, tmp_path / "new.db", key=KEY)
    assert not (tmp_path / "new.db").exists()


def test_a_process_that_had_the_empty_store_open_follows_a_restore(empty, location, tmp_path):
    with opened(tmp_path / "other.db") as other:
        other.enroll("ana", signatures(ANA, 3))
        other.backup(tmp_path / "backup")
    restore(tmp_path / "backup", location, key=KEY)
    empty.enroll("ben", signatures(BEN, 3))
    with opened(location) as later:
        assert [later.status(name).writer for name in ("ana", "ben")] == ["ana", "ben"]
