from collections import Counter

import pytest
from store.faults import at_once
from store.kit import ANA, BEN, HIGH, LOW, opened, signatures, signed

from paraph.errors import UnknownWriter
from paraph.matching import Template


@pytest.fixture
def enrolled(location):
    with opened(location) as store:  # Closed again, since a connection must not cross a fork.
        store.enroll("ana", signatures(ANA, 4))
    return location


def test_one_of_fifty_simultaneous_submissions_is_accepted(enrolled):
    probe = signed(ANA, 5)
    reasons = at_once(enrolled, lambda store, _: store.verify("ana", probe, threshold=LOW).reason)
    assert reasons == {"match": 1, "replay": 49}
    with opened(enrolled) as store:
        assert Counter(record.outcome for record in store.audit()) == reasons | {None: 1}


def test_simultaneous_guesses_cannot_pass_the_lockout(enrolled):
    probe = signed(BEN, 0)

    def guess(store, _):
        return store.verify("ana", probe, threshold=HIGH).reason

    assert at_once(enrolled, guess, 3, 8) == {"mismatch": 5, "locked": 19}


def test_simultaneous_retries_all_get_one_answer(enrolled):
    probe = signed(ANA, 5)

    def retry(store, _):
        decision = store.verify("ana", probe, threshold=LOW, idempotency_key="once")
        return decision.accepted and decision.id

    (answer,) = at_once(enrolled, retry, 2, 4)
    with opened(enrolled) as store:
        assert store.audit(id=answer)[0].outcome == "match"


def test_rivals_make_one_store_and_one_enrolment(location):
    references = signatures(ANA, 3)
    outcomes = at_once(location, lambda store, _: store.enroll("ana", references).ready, 3, 2)
    assert outcomes == {True: 1, "AlreadyEnrolled": 5}


def test_simultaneous_additions_are_all_kept(enrolled):
    def add(store, number):
        return len(store.add_references("ana", [signed(ANA, 4 + number)]).references)

    assert at_once(enrolled, add, 2, 2) == dict.fromkeys(range(5, 9), 1)


def test_rivals_make_one_first_api_key(enrolled):
    made = at_once(enrolled, lambda store, _: bool(store.api_keys.create_first()), 2, 3)
    assert made == {True: 1, False: 5}


def test_another_process_s_changes_show_at_once(store, location):
    assert store.verify("ana", signed(ANA, 5))
    with opened(location) as other:
        other.enroll("ana", signatures(BEN, 4), replace=True)
        assert store.verify("ana", signed(ANA, 6)).reason == "mismatch"
        assert store.identify(signed(BEN, 5)).writer == "ana"
        other.erase("ana")
    assert store.identify(signed(BEN, 5)).candidates == ()
    with pytest.raises(UnknownWriter):
        store.verify("ana", signed(BEN, 5))


def test_an_erasure_during_the_alignment_wins(store, location, monkeypatch):
    align = Template.verify

    def interrupted(*arguments, **options):
        with opened(location) as other:
            other.erase("ana")  # This would wait for ever if the alignment held a lock.
        return align(*arguments, **options)

    monkeypatch.setattr(Template, "verify", interrupted)
    with pytest.raises(UnknownWriter):
        store.verify("ana", signed(ANA, 5), threshold=LOW)
    assert [record.action for record in store.audit()] == ["erase", "enroll"]
