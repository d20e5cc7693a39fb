"""Shortlists, and the summaries behind them."""

import threading

import pytest
import sqlalchemy as sa
from store.faults import at_once, failing_in_turn
from store.kit import ANA, BEN, HIGH, LOW, dump, execute, opened, signatures, signed

from paraph.matching import search
from paraph.store import (
    NotReady,
    audit,
    changes,
    identifying,
    reindexing,
    schema,
    summaries,
    templates,
)
from paraph.store.records import Record, Roll
from paraph.store.sealing import Cipher, random_id

CROWD = (ANA, BEN, 3, 5)  # Seeds.
NEW_MODEL = "events"


@pytest.fixture(autouse=True)
def _few_are_many(monkeypatch):
    for name, value in (("SMALL", 0), ("FIRST_ROUND", 1), ("DEEPEST", 2)):
        monkeypatch.setattr(search, name, value)
    monkeypatch.setattr(identifying, "WAITED_FOR", 1)
    monkeypatch.setattr(reindexing, "_BATCH", 2)
    monkeypatch.setattr(summaries, "_PAGE", 3)


@pytest.fixture
def crowd(empty):
    for seed in CROWD:
        empty.enroll(f"w{seed}", signatures(seed, 3))
    return empty


def best(store, seed, **options):
    found = store.identify(signed(seed, 0), top=1, **options).candidates
    return found[0].writer if found else None


def test_only_the_shortlist_is_decrypted(crowd, monkeypatch):
    read, names = templates.read_references, []
    monkeypatch.setattr(
        templates, "read_references", lambda c, r: names.append(r.name) or read(c, r)
    )
    quick = crowd.identify(signed(BEN, 0), top=1)
    assert names == [f"w{BEN}"]
    full = crowd.identify(signed(BEN, 0), top=1, exhaustive=True)
    assert len(names) == len(CROWD)
    assert (quick.writer, quick.candidates) == (full.writer, full.candidates)


@pytest.mark.parametrize("kept", [changes.KEPT, 1])
def test_every_change_by_another_process_shows_at_once(crowd, location, monkeypatch, kept):
    monkeypatch.setattr(changes, "KEPT", kept)
    assert best(crowd, 6) != "new"
    with opened(location) as other:
        other.enroll("new", signatures(6, 2))
        assert best(crowd, 6) != "new"
        other.configure(min_references=2)
        assert best(crowd, 6) == "new"
        other.enroll("new", signatures(7, 3), replace=True)
        phone = other.add_references("new", signatures(8, 3), device="phone")
        assert (best(crowd, 7), best(crowd, 8)) == ("new", "new")
        other.remove_references("new", phone.references)
        assert crowd.index.caught_up(crowd)[0].templates == len(CROWD) + 1
        other.erase("new")
    assert best(crowd, 7) != "new"
    assert crowd.index.caught_up(crowd)[0].templates == len(CROWD)
    assert len(dump(crowd)["paraph_changes"]) == min(kept, len(CROWD) + 5)


def test_simultaneous_enrolments_are_all_found(location):
    def enroll_and_search(store, number):
        best(store, ANA)
        store.enroll(f"w{number}", signatures(CROWD[number], 3))
        return best(store, CROWD[number]) == f"w{number}"

    assert at_once(location, enroll_and_search, 2, 2) == {True: 4}


def test_a_new_model_verifies_at_once_and_identifies_when_ready(crowd, location, monkeypatch):
    seal, allowed = summaries.seal, threading.Event()
    monkeypatch.setattr(summaries, "seal", lambda *given: allowed.wait(60) and seal(*given))
    with opened(location, method=NEW_MODEL) as new:
        with pytest.raises(NotReady, match="4 writers") as caught:
            best(new, BEN)
        assert caught.value.remaining == 4
        assert new.verify(f"w{ANA}", signed(ANA, 5), threshold=LOW)
        assert best(new, BEN, exhaustive=True) == best(crowd, BEN) == f"w{BEN}"
        allowed.set()
        new.reindexer._thread.join()
        assert best(new, BEN) == f"w{BEN}"
        assert new.reindex(drop_others=True) == 0
        assert [row.method for row in dump(new)["paraph_summaries"]] == [new.method.version] * 4


def test_reindexing_resumes_where_it_was_cut_short(crowd, location):
    class Cut(Exception):
        pass

    def cut(done, total):
        raise Cut

    with opened(location, method=NEW_MODEL) as new, pytest.raises(Cut):
        new.reindex(progress=cut)
    with opened(location, method=NEW_MODEL) as new:
        steps = []
        assert new.reindex(progress=lambda *step: steps.append(step)) == 2
        assert steps == [(2, 2)]
        assert best(new, ANA) == f"w{ANA}"


def test_a_failure_at_any_statement_of_reindexing_hides_nobody(store, location):
    with opened(location, method=NEW_MODEL) as new:
        for _ in failing_in_turn(new, new.reindex):
            rows = dump(new)
            assert len(rows["paraph_summaries"]) == len(rows["paraph_changes"])
        assert new.index.caught_up(new)[1] == []


def test_a_change_during_reindexing_wins(crowd, location, monkeypatch):
    seal, changed = summaries.seal, []

    def interrupted(vault, record, *rest):
        if vault is not crowd and not changed:
            changed.append(record.name)
            crowd.enroll(record.name, signatures(7, 3), replace=True)
        return seal(vault, record, *rest)

    monkeypatch.setattr(summaries, "seal", interrupted)
    with opened(location, method=NEW_MODEL) as new:
        assert new.reindex() == len(CROWD) - 1
        assert [best(new, 7)] == changed


def test_a_summary_that_is_lost_or_moved_is_made_again(crowd, location):
    table, ben = schema.summaries, crowd.status(f"w{BEN}").id
    other = next(row.sealed for row in dump(crowd)[table.name] if row.writer_id != ben)
    for damage in (table.update().values(sealed=other), table.delete()):
        execute(crowd, damage.where(table.c.writer_id == ben))
        with opened(location) as later:
            assert best(later, BEN) == f"w{BEN}"
        assert len({row.sealed for row in dump(crowd)[table.name]}) == len(CROWD)


def test_no_summary_is_stored_in_the_clear(store):
    with store.database.reading() as connection:
        ((_, (counted,)),) = summaries.read_all(store, connection)
    (row,) = dump(store)["paraph_summaries"]
    assert counted.summary.vector.any()
    assert counted.summary.vector.tobytes()[:16] not in row.sealed


def test_the_database_works_no_harder_among_many_writers(tmp_path):
    with opened(tmp_path / "s.db", cache_megabytes=0, clock=lambda: 1.8e9) as store:
        store.configure(lockout_after=0)
        store.enroll("ana", signatures(ANA, 3))
        store.enroll("ben", signatures(BEN, 3))
        steps = []

        @sa.event.listens_for(store.database.engine, "checkout")
        def count(connection, *_):
            connection.set_progress_handler(lambda: steps.append(1), 1)

        def work():
            for _ in range(2):  # The first reads the summaries, and sweeps.
                steps.clear()
                store.verify("ana", signed(ANA, 5), threshold=HIGH)
                assert best(store, ANA) == "ana"
                assert store.audit(context="order 17") == []
            return len(steps)

        few = work()
        with store.database.writing() as connection:
            settings = store.settings(connection)
            records = [Record(random_id(), str(n), Cipher.random()) for n in range(150)]
            for record in records:
                rolls = [Roll(None, [random_id()] * 3, False, 0)]
                own = {rolls[0].references[0]: signed(BEN, 0)}
                store.insert(connection, record)
                audit.log(store, connection, settings, "enroll", record, context=record.name)
                store.save_rolls(connection, record, rolls)
                templates.write_references(connection, record, own)
                summaries.add(store, connection, record, summaries.seal(store, record, rolls, own))
            changes.announce(connection, [record.id for record in records])
        assert work() < few + 20
