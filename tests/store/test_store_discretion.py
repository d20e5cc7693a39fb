from contextlib import suppress

import pytest
from store.kit import ANA, STRANGER, dump, signatures, signed

from paraph.errors import UnusableSignature
from paraph.store import IdempotencyConflict


def test_an_unknown_writer_is_rejected_audited_and_stays_so_on_a_retry(store):
    def attempt(writer="newcomer"):
        return store.verify_discreetly(writer, signed(ANA, 5), context="17", idempotency_key="k")

    first = attempt()
    assert not first
    (record,) = store.audit(context="17")
    assert (record.id, record.outcome, record.writer_id) == (first.id, "not_enrolled", None)
    assert "newcomer" not in repr(dump(store))
    store.enroll("newcomer", signatures(ANA, 4))
    assert attempt() == first
    with pytest.raises(IdempotencyConflict):
        attempt("ana")


def test_erasure_finds_every_attempt_that_was_not_judged(empty):
    def attempt(context, writer="ana", probe=None, **options):
        options |= {"context": context, "idempotency_key": context}
        with suppress(UnusableSignature):
            empty.verify_discreetly(writer, probe or signed(ANA, 5), **options)

    attempt("unknown")
    empty.enroll("ana", signatures(ANA, 2))
    attempt("unready")
    empty.enroll("ana", signed(ANA, 2))
    attempt("no such device", device="phone")
    attempt("untimed", probe=signed(ANA, 5).replace(t=None))
    attempt("another's", "ben")
    theirs = [each.context for each in empty.audit("ana") if each.action == "verify"]
    assert theirs == ["untimed", "no such device", "unready"]
    empty.erase("ana")
    assert [each.context for each in empty.audit() if each.context] == ["another's"]
    rows = dump(empty)
    assert sum(any((r.sealed, r.context_tag, r.claimed_tag)) for r in rows["paraph_audit"]) == 1
    assert len(rows["paraph_answers"]) == 1


def test_a_probe_with_no_time_is_accepted_or_else_gets_one_error(store):
    untimed = [each.replace(t=None) for each in signatures(ANA, 6)]
    store.enroll("traced", untimed[:5], shape_only=True)
    assert store.verify_discreetly("traced", untimed[5], security="lenient")
    for writer in ("ana", "traced", "nobody"):
        with pytest.raises(UnusableSignature, match="can match only a writer enrolled with shape"):
            store.verify_discreetly(writer, signed(STRANGER, 0).replace(t=None))
