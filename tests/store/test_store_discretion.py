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


def test_a_probe_with_no_time_is_accepted_or_else_gets_one_error(store):
    untimed = [each.replace(t=None) for each in signatures(ANA, 6)]
    store.enroll("traced", untimed[:5], shape_only=True)
    assert store.verify_discreetly("traced", untimed[5], security="lenient")
    for writer in ("ana", "traced", "nobody"):
        with pytest.raises(UnusableSignature, match="can match only a writer enrolled with shape"):
            store.verify_discreetly(writer, signed(STRANGER, 0).replace(t=None))
