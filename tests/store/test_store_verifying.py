import json
import math
from datetime import UTC, datetime

import numpy as np
import pytest
from store.kit import ANA, BEN, HIGH, LOW, METHOD, STRANGER, dump, opened, signatures, signed

import paraph
from paraph.errors import InvalidArgument, UnknownWriter, UnusableSignature
from paraph.matching.replay import SKETCH_SIZE
from paraph.signature import Signature
from paraph.store import IdempotencyConflict, NotFound
from paraph.store.history import KEPT, History

DAY = 86_400


def guess(store, times=1, **options):
    return [store.verify("ana", signed(BEN, 0), threshold=HIGH, **options) for _ in range(times)]


def test_the_store_decides_as_the_template_does(store):
    template = paraph.enroll(signatures(ANA, 4), METHOD)
    for probe in (signed(ANA, 5), signed(BEN, 0), signed(ANA, 0)):
        stored = store.verify("ana", probe, context="order 17")
        assert isinstance(stored, paraph.Decision)
        assert stored.to_dict().items() >= template.verify(probe).to_dict().items()
        (record,) = store.audit(id=stored.id)
        assert (record.writer, record.outcome, record.context) == ("ana", stored.reason, "order 17")
        assert record.details["score"] == stored.score


def test_bad_input_changes_nothing(store):
    before = dump(store)
    for error, writer, probe, options in [
        (UnknownWriter, "ben", signed(BEN, 0), {}),
        (UnusableSignature, "ana", Signature([0, 1], [0, 1]), {}),
        (UnusableSignature, "ben", Signature([0, 1], [0, 1]), {}),  # Tells nothing of who exists.
        (UnusableSignature, "ana", signed(ANA, 5).replace(t=None), {}),
        (InvalidArgument, "ana", "probe.json", {}),
        (InvalidArgument, "ana", signed(ANA, 5), {"context": {"order": 1}}),
        (InvalidArgument, "ana", signed(ANA, 5), {"threshold": math.nan}),
    ]:
        with pytest.raises(error):
            store.verify(writer, probe, **options)
    assert dump(store) == before


def test_copies_are_replays_in_any_process_and_on_any_device(store, location):
    store.add_references("ana", signatures(ANA, 9, 6), device="phone")
    store.remove_references("ana", list(store.references("ana"))[:1])
    assert store.verify("ana", signed(ANA, 5), threshold=LOW)
    with opened(location) as other:
        for number in (0, 1, 5):  # A removed reference, another device's, and an accepted probe.
            original = signed(ANA, number)
            moved = original.replace(x=2 * original.x + 5, y=2 * original.y)
            assert other.verify("ana", moved, device="phone", threshold=LOW).reason == "replay"


def test_a_rejected_probe_is_not_remembered(store):
    assert not store.verify("ana", signed(ANA, 5), threshold=HIGH)
    assert store.verify("ana", signed(ANA, 5), threshold=LOW)


def test_the_history_holds_the_last_thousand_however_it_was_read(store):
    total = KEPT + 60
    sketches = np.random.default_rng(0).integers(-127, 128, (total, SKETCH_SIZE), np.int8)
    with store.database.writing() as connection:
        _, record = store.find(connection, "ana")
        stages = [History()]
        for sketch in sketches:
            stages.append(stages[-1].extended(connection, record, sketch))
        store.update(connection, record.id, accepted=total)
        _, record = store.find(connection, "ana")
        for count in (0, 1, 59, 60, 61, 75, 1000, total - 1, total):
            history = stages[count].caught_up(connection, record)
            assert np.array_equal(history.sketches(), sketches[-KEPT:])
    assert len(dump(store)["paraph_sketches"]) == 41
    assert store.verify("ana", signed(ANA, 5), threshold=LOW)
    assert store.verify("ana", signed(ANA, 5), threshold=LOW).reason == "replay"


def test_the_lock_starts_at_30_seconds_and_doubles_to_an_hour(store, clock):
    assert [each.reason for each in guess(store, 4)] == ["mismatch"] * 4
    for seconds in (30, 60, 120, 240, 480, 960, 1920, 3600, 3600):
        assert guess(store)[0].reason == "mismatch"
        clock.now += seconds - 1
        locked = store.verify("ana", signed(ANA, 5), threshold=LOW)
        assert (locked.reason, locked.retry_after, bool(locked)) == ("locked", 1, False)
        clock.now += 1
    assert math.isnan(locked.score)
    assert json.loads(json.dumps(locked.to_dict(), allow_nan=False))["score"] is None
    assert store.verify("ana", signed(ANA, 5), threshold=LOW)
    assert store.status("ana").mismatches == 0


def test_nothing_but_a_match_resets_the_count(store, clock):
    assert store.verify("ana", signed(ANA, 5), threshold=LOW, idempotency_key="k")
    guess(store, 4)
    clock.now += 3600
    assert store.verify("ana", signed(ANA, 5), threshold=LOW).reason == "replay"
    assert store.verify("ana", signed(ANA, 5), threshold=LOW, idempotency_key="k")
    store.identify(signed(ANA, 9))
    store.add_references("ana", signatures(ANA, 9, 6), device="phone")
    assert store.status("ana").mismatches == 4
    guess(store, device="phone")
    assert guess(store)[0].reason == "locked"


def test_an_administrator_can_lift_and_configure_the_lock(store, location):
    with opened(location) as administrator:
        administrator.configure(lockout_after=2, lockout_seconds=7)
        assert guess(store, 3)[-1].retry_after == 7
        administrator.unlock("ana")
        administrator.configure(lockout_after=0)
    assert {each.reason for each in guess(store, 7)} == {"mismatch"}


def test_an_idempotency_key_is_bound_to_actor_writer_and_body(store, clock):
    store.enroll("ben", signatures(BEN, 3))
    shop, options = store.acting_as("shop"), {"threshold": LOW, "idempotency_key": "k"}
    first = shop.verify("ana", signed(ANA, 5), **options)
    before = dump(store)
    assert first
    assert shop.verify("ana", signed(ANA, 5), **options) == first
    for writer, number, context in (("ana", 6, None), ("ben", 5, None), ("ana", 5, "order 2")):
        with pytest.raises(IdempotencyConflict):
            shop.verify(writer, signed(ANA, number), context=context, **options)
    assert dump(store) == before
    assert store.audit(id=first.id)[0].actor == "shop"
    assert store.acting_as("thief").verify("ana", signed(ANA, 5), **options).reason == "replay"
    clock.now += DAY
    assert shop.verify("ana", signed(ANA, 5), **options).reason == "replay"


def test_a_retry_never_gets_a_match_that_misses_its_own_threshold(store):
    options = {"writer": "ana", "probe": signed(ANA, 5), "idempotency_key": "k"}
    first = store.verify(threshold=LOW, **options)
    assert store.verify(threshold=first.score, **options) == first
    with pytest.raises(IdempotencyConflict):
        store.verify(threshold=HIGH, **options)


def test_a_copy_of_a_removed_reference_is_explained_as_one(store):
    store.enroll("ana", signatures(ANA, 8, 5), replace=True)
    found = store.explain("ana", signed(ANA, 0), threshold=LOW).explanation
    assert (found.decision.reason, found.strength.grade) == ("replay", "inconclusive")


def test_identify_writes_only_its_audit_record(store):
    store.enroll("ben", signatures(BEN, 4))
    before = dump(store)
    assert store.identify(signed(BEN, 5)).writer == "ben"
    assert not store.identify(signed(STRANGER, 0), context="door 2")
    after = dump(store)
    assert [table for table in after if after[table] != before[table]] == ["paraph_audit"]
    found = [(each.outcome, each.writer, each.context) for each in store.audit(limit=2)]
    assert found == [("nobody", None, "door 2"), ("named", "ben", None)]


def test_a_cache_too_small_for_anything_changes_no_answer(store, location):
    with opened(location, cache_megabytes=0.01) as small:
        assert (
            small.identify(signed(ANA, 5)).candidates == store.identify(signed(ANA, 5)).candidates
        )
        reasons = [small.verify("ana", signed(ANA, 5), threshold=LOW).reason for _ in range(2)]
    assert reasons == ["match", "replay"]


def test_probes_and_audit_are_kept_for_their_time(store, clock):
    with pytest.raises(NotFound):
        store.kept_probe(guess(store)[0].id)
    store.configure(probe_days=2, audit_days=10)
    (decision,) = guess(store)
    assert store.kept_probe(decision.id) == signed(BEN, 0)
    clock.now += 2 * DAY
    with pytest.raises(NotFound):
        store.kept_probe(decision.id)
    assert store.prune() == 1
    clock.now += 8 * DAY
    assert store.audit() == []
    guess(store)
    assert len(dump(store)["paraph_audit"]) == 1


def test_the_audit_can_be_searched_and_paged(store, clock):
    store.enroll("ben", signatures(BEN, 3))
    clock.now += 60
    ids = [guess(store, context=context)[0].id for context in ("a", "b", "a")]
    assert [each.id for each in store.audit(context="a")] == [ids[2], ids[0]]
    assert [each.action for each in store.audit("ben")] == ["enroll"]
    assert len(store.audit(since=datetime.fromtimestamp(clock.now, UTC))) == 3
    page = store.audit(limit=2)
    assert page + store.audit(before=page[-1].number) == store.audit()
