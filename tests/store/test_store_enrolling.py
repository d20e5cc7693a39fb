from datetime import UTC, datetime

import numpy as np
import pytest
from store.kit import ANA, BEN, LOW, STRANGER, dump, opened, signatures, signed

import paraph
from paraph.errors import EnrollmentRefused, InvalidArgument, UnknownWriter, UnusableSignature
from paraph.formats.corpus import Corpus, Sample, Unreadable, read_corpus
from paraph.signature import AirPath, Signature
from paraph.store import AlreadyEnrolled, IdempotencyConflict, NotEnrolled, NotFound

DOT = Signature([0, 1], [0, 1], t=[0, 0.01])


def test_references_come_back_whole(empty, location):
    plain = signed(ANA, 0)
    rich = plain.replace(
        channels={"azimuth": np.arange(len(plain)) / 3},
        air=AirPath([0.1], [0.2], [0.0], [0]),
        units_per_mm=2.5,
        device="pad",
        recorded_at=datetime(2024, 5, 1, tzinfo=UTC),
    )
    done = empty.enroll("ana", [rich, *signatures(ANA, 3, 1)])
    with opened(location) as later:
        stored = later.references("ana")
    assert stored == dict(zip(done.references, [rich, *signatures(ANA, 3, 1)], strict=True))


def test_one_at_a_time_is_ready_at_three_and_finished_when_expected(empty):
    progress = [empty.enroll("ana", [signed(ANA, n)], expected=4) for n in range(2)]
    with pytest.raises(NotEnrolled, match="2 of the 3"):
        empty.verify("ana", signed(ANA, 5))
    assert not empty.identify(signed(ANA, 5)).candidates
    progress += [empty.enroll("ana", signed(ANA, n)) for n in range(2, 4)]
    assert [(each.ready, each.remaining) for each in progress] == [
        (False, 3),
        (False, 2),
        (True, 1),
        (True, 0),
    ]
    with pytest.raises(AlreadyEnrolled):
        empty.enroll("ana", [signed(ANA, 4)])


def test_the_least_number_of_references_can_be_set(empty):
    empty.configure(min_references=1)
    assert empty.enroll("ana", [signed(ANA, 0)]).ready
    assert empty.verify("ana", signed(ANA, 5), threshold=LOW)


def test_a_refused_change_leaves_everything_as_it_was(store):
    before, ids = dump(store), list(store.references("ana"))
    untimed = [each.replace(t=None) for each in signatures(ANA, 9, 6)]
    for error, change in [
        (AlreadyEnrolled, lambda: store.enroll("ana", signatures(ANA, 9, 6))),
        (AlreadyEnrolled, lambda: store.enroll("ana", signatures(BEN, 3), device="phone")),
        (EnrollmentRefused, lambda: store.enroll("ana", [signed(ANA, 6)], replace=True)),
        (EnrollmentRefused, lambda: store.add_references("ana", [signed(ANA, 0)])),
        (EnrollmentRefused, lambda: store.add_references("ana", [signed(STRANGER, 0)])),
        (EnrollmentRefused, lambda: store.add_references("ana", untimed, shape_only=True)),
        (
            EnrollmentRefused,
            lambda: store.add_references("ana", untimed, device="paper", shape_only=True),
        ),
        (EnrollmentRefused, lambda: store.remove_references("ana", ids[:2])),
        (EnrollmentRefused, lambda: store.remove_references("ana", ids)),
        (NotFound, lambda: store.remove_references("ana", [ids[0], "unknown"])),
        (UnknownWriter, lambda: store.add_references("ben", signatures(BEN, 3))),
        (UnusableSignature, lambda: store.enroll("ben", [*signatures(BEN, 3), DOT])),
        (InvalidArgument, lambda: store.enroll("ben", [])),
        (InvalidArgument, lambda: store.enroll("ben", None)),
        (InvalidArgument, lambda: store.enroll("ben", ["a.json"])),
        (InvalidArgument, lambda: store.enroll("ben", signatures(BEN, 3), expected=21)),
        (InvalidArgument, lambda: store.configure(audit_days=0)),
        (InvalidArgument, lambda: store.configure(colour=1)),
    ]:
        with pytest.raises(error):
            change()
    assert dump(store) == before


def test_an_unfinished_enrolment_is_no_door_to_another_device(empty):
    empty.enroll("ana", signatures(ANA, 3), expected=5)
    with pytest.raises(AlreadyEnrolled):
        empty.enroll("ana", signatures(BEN, 3), device="phone")


def test_removing_a_reference_does_not_reopen_the_enrolment(store):
    store.remove_references("ana", list(store.references("ana"))[:1])
    assert list(store.references("ana").values()) == signatures(ANA, 4, 1)
    with pytest.raises(AlreadyEnrolled):
        store.enroll("ana", [signed(ANA, 6)])


def test_each_device_has_its_own_template(empty):
    empty.enroll("ana", signatures(ANA, 4), device="Desk")
    assert empty.verify("ana", signed(ANA, 5), threshold=LOW)
    phone = empty.add_references("ana", signatures(BEN, 4), device="phone")
    assert empty.verify("ana", signed(BEN, 5), device="phone")
    assert not empty.verify("ana", signed(BEN, 6), device="desk")
    assert empty.identify(signed(BEN, 5)).writer == "ana"
    for unclear in (None, "tablet"):
        with pytest.raises(NotEnrolled, match="'desk', 'phone'"):
            empty.verify("ana", signed(ANA, 6), device=unclear)
    empty.remove_references("ana", phone.references)
    assert [each.device for each in empty.status("ana").templates] == ["desk"]


def test_every_untimed_file_of_a_corpus_is_refused(empty, tmp_path):
    (tmp_path / "corpus" / "ana").mkdir(parents=True)
    for number, each in enumerate(signatures(ANA, 4)):
        paraph.write(each.replace(t=None), tmp_path / "corpus" / "ana" / f"{number}.json")
    *files, writer = empty.enroll_corpus(read_corpus(tmp_path / "corpus")).refused
    assert ["--shape-only" in each.reason for each in files] == [True] * 4
    assert "has 0 usable" in writer.reason


def test_untimed_references_need_shape_only_once(empty):
    untimed = [each.replace(t=None) for each in signatures(ANA, 6)]
    with pytest.raises(EnrollmentRefused, match="has no time"):
        empty.enroll("ana", untimed[:3])
    empty.enroll("ana", untimed[:3], shape_only=True)
    assert empty.add_references("ana", untimed[3]).shape_only
    assert empty.verify("ana", untimed[5]).evidence == ("shape",)


def test_names_in_any_script_stay_text(empty):
    names = ["Zoë", "zoë", "李明", "علی\u200cپور", "'; DROP TABLE paraph_writers; --", "../%s"]
    for name in names:
        empty.enroll(name, [signed(ANA, 0)])
    assert [status.writer for status in empty.writers()] == sorted(names)
    assert empty.status(" Zoe\u0308 ").writer == "Zoë"
    for bad in ("", " ", "a\0b", "a\nb", "\ud800", "a" * 257, None, 7):
        with pytest.raises(InvalidArgument):
            empty.enroll(bad, [signed(ANA, 0)])


def test_a_retried_enrolment_gets_its_first_answer(empty):
    first = empty.enroll("ana", signatures(ANA, 3), idempotency_key="k")
    assert empty.enroll("ana", signatures(ANA, 3), idempotency_key="k") == first
    with pytest.raises(IdempotencyConflict):
        empty.enroll("ben", signatures(ANA, 3), idempotency_key="k")


def test_another_method_needs_no_new_enrolment(store, location):
    for number, method in enumerate((None, "events"), 5):
        with opened(location, method=method) as later:
            stored = later.verify("ana", signed(ANA, number))
        direct = paraph.enroll(signatures(ANA, 4), method, check=False).verify(signed(ANA, number))
        assert stored.score == direct.score


def test_bulk_enrolment_lists_what_it_refused(store):
    def samples(writer, items, kind="genuine"):
        return [Sample(each, writer, kind, name=f"{writer}{n}") for n, each in enumerate(items)]

    corpus = Corpus(
        "batch",
        (
            *samples("ana", signatures(ANA, 3)),
            *samples("ben", [DOT, signed(BEN, 0), *signatures(BEN, 5)]),
            *samples("cy", signatures(STRANGER, 2)),
            *samples("cy", signatures(STRANGER, 4, 2), kind="skilled"),
        ),
        (Unreadable("di0", "di", "genuine", "is empty"),),
    )
    report = store.enroll_corpus(corpus, references=4)
    assert [each.writer for each in report.enrolled] == ["ben"]
    assert list(store.references("ben").values()) == signatures(BEN, 4)
    assert {(each.writer, each.file) for each in report.refused} == {
        ("ana", None),
        ("ben", "ben0"),
        ("ben", "ben2"),
        ("cy", None),
        ("di", "di0"),
        ("di", None),
    }
