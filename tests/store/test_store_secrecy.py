"""Encryption, keys and erasure."""

import logging
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import sqlalchemy as sa
from platformdirs import user_config_path
from store.faults import failing_in_turn
from store.kit import ANA, BEN, KEY, LOW, dump, execute, opened, signatures, signed

from paraph.errors import InvalidArgument, UnknownWriter
from paraph.store import (
    DamagedStore,
    NotFound,
    StoreUnavailable,
    WrongKey,
    audit,
    database,
    generate_key,
    open_store,
    restore,
    rotation,
    schema,
)
from paraph.store.history import History
from paraph.store.records import Record, Roll
from paraph.store.sealing import Cipher, random_id


def key_files():
    return sorted((user_config_path("paraph") / "keys").glob("*"))


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


def test_no_name_label_context_or_ink_is_in_the_clear(empty):
    empty.configure(probe_days=1)
    empty.enroll("Annabelle", signatures(ANA, 3), device="her-phone", idempotency_key="first-try")
    decision = empty.verify("Annabelle", signed(ANA, 5), threshold=LOW, context="order-17")
    rows = repr(dump(empty))
    for text in ("Annabelle", "her-phone", "first-try", "order-17", '"x"', repr(decision.score)):
        assert text not in rows


def test_a_row_moved_to_another_writer_or_lost_is_noticed(store, location):
    store.enroll("ben", signatures(BEN, 4))
    references, writers = schema.references, schema.writers
    ana, ben = (next(iter(store.references(name))) for name in ("ana", "ben"))
    sealed = {row.id: row.sealed for row in dump(store)[references.name]}
    execute(store, references.update().where(references.c.id == ana).values(sealed=sealed[ben]))
    execute(store, references.delete().where(references.c.id == ben))
    for name in ("ana", "ben"):
        with pytest.raises(DamagedStore):
            store.verify(name, signed(BEN, 5))
    first, second = dump(store)[writers.name]
    execute(store, writers.update().where(writers.c.id == first.id).values(tag="spare"))
    execute(store, writers.update().where(writers.c.id == second.id).values(tag=first.tag))
    with pytest.raises(DamagedStore):
        store.writers()


def test_a_wrong_or_missing_key_never_leads_to_a_fresh_one(store, location):
    before = dump(store)
    for key in (None, generate_key(), "", "short"):
        with pytest.raises(WrongKey, match="PARAPH_KEY"):
            opened(location, key=key)
    assert dump(store) == before
    assert key_files() == []


def test_postgres_gets_no_key_file(postgres):
    with pytest.raises(WrongKey, match="needs PARAPH_KEY"):
        open_store(postgres.new_database())
    assert key_files() == []


def test_a_new_sqlite_store_gets_a_private_key_file(tmp_path, caplog, monkeypatch):
    with caplog.at_level(logging.WARNING), opened(tmp_path / "s.db", key=None) as store:
        store.enroll("ana", signatures(ANA, 3))
    (file,) = key_files()
    assert str(file) in caplog.text
    assert "Back it up" in caplog.text
    assert [path.stat().st_mode & 0o777 for path in (file, tmp_path / "s.db")] == [0o600] * 2
    key = file.read_text()
    file.write_text(generate_key())
    with pytest.raises(WrongKey, match="restore it"):
        open_store(tmp_path / "s.db")
    monkeypatch.setenv("PARAPH_KEY", key)
    with open_store(tmp_path / "s.db") as store:
        assert store.check() == 1


def test_a_key_file_rotates_under_a_live_store_and_old_backups_still_open(tmp_path):
    with opened(tmp_path / "s.db", key=None) as live, open_store(tmp_path / "s.db") as other:
        live.enroll("ana", signatures(ANA, 3))
        live.backup(tmp_path / "old")
        (old_key,) = key_files()
        assert other.rotate_key() == 1
        live.enroll("ben", signatures(BEN, 3))
    assert restore(tmp_path / "old", tmp_path / "restored.db") == 1
    old_key.unlink()
    with open_store(tmp_path / "s.db") as store:
        assert store.check() == 2


def test_a_rotation_cut_short_anywhere_can_be_resumed(store, location, monkeypatch):
    monkeypatch.setattr(rotation, "_BATCH", 1)
    store.enroll("ben", signatures(BEN, 3))
    new, keys_in_use = generate_key(), set()
    with opened(location, key=f"{new},{KEY}") as both:
        for _ in failing_in_turn(both, both.rotate_key):
            assert both.check() == 2
            used = {row.key_id for row in dump(both)["paraph_writers"]}
            keys_in_use.add(len(used))
            if used == {both.keyring.given[0]}:
                break
        with pytest.raises(InvalidArgument, match="wholly under"):
            both.rotate_key()
    assert keys_in_use == {1, 2}
    with pytest.raises(WrongKey):  # Else this enrolment would go when the old key does.
        store.enroll("cy", signatures(BEN, 3))
    with opened(location, key=new) as rotated:
        assert rotated.verify("ana", signed(ANA, 5), threshold=LOW)
        assert rotated.check() == 2


def test_erasure_leaves_only_bare_audit_records(store):
    store.configure(probe_days=1)
    store.remove_references("ana", list(store.references("ana"))[:1])
    decision = store.verify("ana", signed(ANA, 5), threshold=LOW, context="c", idempotency_key="k")
    left = store.erase("ana")
    assert {name for name, rows in dump(store).items() if rows} == {
        "paraph_settings",
        "paraph_audit",
        "paraph_changes",  # Numbers, and the audit's random id.
    }
    records = store.audit(id=left)
    assert [each.action for each in records] == ["erase", "verify", "remove_references", "enroll"]
    assert not any(each.writer or each.context or each.details for each in records)
    assert store.audit(context="c") == []
    with pytest.raises(NotFound):
        store.kept_probe(decision.id)
    with pytest.raises(UnknownWriter):
        store.erase("ana")
    store.enroll("ana", signatures(BEN, 3))
    assert len(store.audit("ana")) == 1


def test_erasure_leaves_nothing_in_a_sqlite_file_or_journal(tmp_path):
    path, rng = tmp_path / "s.db", np.random.default_rng(0)
    with opened(path) as store, opened(path):
        store.enroll("ana", signatures(ANA, 3))
        records = [Record(random_id(), str(n), Cipher.random()) for n in range(120)]
        with store.database.writing() as connection:  # Rows that grow, so that SQLite moves them.
            settings = store.settings(connection)
            for record in records:
                store.insert(connection, record)
                History().extended(connection, record, rng.integers(0, 99, 256, np.int8))
            for record in records * 3:
                ids = [random_id()] * rng.integers(40)
                store.save_rolls(connection, record, [Roll(None, ids, False, 0)])
                audit.log(store, connection, settings, "verify", record, context=random_id())
        for name in ("ana", *map(str, range(0, 120, 6))):
            owner, tables = store.status(name).id, dump(store)
            (row,) = (row for row in tables.pop("paraph_writers") if row.id == owner)
            del tables["paraph_changes"]
            rows = [row for rows in tables.values() for row in rows if owner in row]
            traces = [row.wrapped_key, row.tag.encode(), *(r.sealed[:24] for r in (row, *rows))]
            traces += [r.context_tag.encode() for r in rows if getattr(r, "context_tag", None)]
            assert row.wrapped_key in on_disk(path)
            store.erase(name)
            content = on_disk(path)
            assert not any(trace in content for trace in traces)


def test_erasure_says_so_when_a_reader_holds_the_journal(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_PATIENCE", 0.05)
    path = Path(tmp_path, "s.db")
    with opened(path) as store, closing(sqlite3.connect(path)) as reader:
        store.enroll("ana", signatures(ANA, 3))
        reader.execute("BEGIN")
        (key,) = reader.execute("SELECT wrapped_key FROM paraph_writers").fetchone()
        with pytest.raises(StoreUnavailable, match="paraph prune"):
            store.erase("ana")
        reader.rollback()
        store.prune()
        assert key not in on_disk(path)


def test_erasure_waits_for_the_checkpoint_of_another_connection(tmp_path):
    path = Path(tmp_path, "s.db")
    with opened(path) as store, ThreadPoolExecutor() as threads:
        store.enroll("ana", signatures(ANA, 3))
        writer, rival = (sqlite3.connect(path, check_same_thread=False) for _ in range(2))
        (key,) = writer.execute("SELECT wrapped_key FROM paraph_writers").fetchone()

        @sa.event.listens_for(store.database.engine, "after_cursor_execute")
        def checkpoint_behind_a_writer(_connection, _cursor, statement, *_):
            if statement == "VACUUM":
                writer.execute("BEGIN IMMEDIATE")
                threads.submit(lambda: rival.execute("PRAGMA wal_checkpoint(FULL)").fetchall())
                time.sleep(0.1)
                threads.submit(lambda: (time.sleep(0.1), writer.rollback()))

        store.erase("ana")
        assert key not in on_disk(path)
    writer.close()
    rival.close()


def test_a_file_that_cannot_be_rebuilt_is_still_zeroed_and_the_caller_is_told(tmp_path):
    path = Path(tmp_path, "s.db")
    with opened(path) as store:
        store.enroll("ana", signatures(ANA, 3))
        (row,) = dump(store)["paraph_writers"]

        @sa.event.listens_for(store.database.engine, "checkout")
        def forbid_the_copy(connection, *_):
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)

        with pytest.raises(StoreUnavailable, match="the writer is erased, but"):
            store.erase("ana")
        assert row.wrapped_key not in on_disk(path)
        assert Path(f"{path}-wal").stat().st_size == 0


def test_api_keys_are_hashed_scoped_and_revocable(empty, location):
    first, _ = empty.api_keys.create_first()
    key, secret = empty.api_keys.create(["Verify", "enroll"], "shop")
    assert secret[-48:] not in repr(dump(empty))
    assert empty.api_keys.authenticate(secret) == key
    assert [key.allows(scope) for scope in first.scopes] == [True, True, False, False, False]
    for wrong in (secret[:-1], "", "\ud800", None):
        assert empty.api_keys.authenticate(wrong) is None
    for scopes in ([], ["root"], "verify", None):
        with pytest.raises(InvalidArgument):
            empty.api_keys.create(scopes)
    with opened(location) as other:
        other.api_keys.revoke(key.id)
        other.api_keys.revoke(first.id)
    assert empty.api_keys.authenticate(secret) is None
    assert empty.api_keys.create_first() is None
    assert not any(each.allows("verify") for each in empty.api_keys.all())


def test_writing_to_the_database_neither_makes_widens_nor_revives_an_api_key(empty, tmp_path):
    keys = schema.api_keys
    with opened(tmp_path / "theirs.db") as theirs:
        _, planted = theirs.api_keys.create(["admin"])
        (row,) = dump(theirs)[keys.name]
    (narrow, widened), (old, revived) = (empty.api_keys.create(["verify"]) for _ in range(2))
    empty.api_keys.revoke(old.id)
    execute(empty, keys.insert().values(row._asdict()))
    execute(empty, keys.update().where(keys.c.id == narrow.id).values(scopes="admin"))
    execute(empty, keys.update().values(revoked_at=None))
    assert [empty.api_keys.authenticate(each) for each in (planted, widened, revived)] == [None] * 3


def test_an_api_key_outlives_a_rotation_and_a_restore(empty, location, tmp_path):
    key, secret = empty.api_keys.create(["verify"])
    new = generate_key()
    with opened(location, key=f"{new},{KEY}") as store:
        store.rotate_key()
        store.backup(tmp_path / "backup.db")
    restore(tmp_path / "backup.db", tmp_path / "restored.db", key=new)
    with opened(tmp_path / "restored.db", key=new) as restored:
        assert restored.api_keys.authenticate(secret) == key
