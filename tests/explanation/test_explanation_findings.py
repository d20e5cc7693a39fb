import json
from functools import cache
from itertools import permutations

import numpy as np
import pytest
from explanation import alterations

import paraph
from paraph.formats.rows import flipped
from paraph.matching.explanation import Grade, Standing
from paraph.matching.explanation.strength import strength
from paraph.methods import CalibratedMethod, resolve
from paraph.methods.catalog import names
from paraph.signature import Evidence, Signature
from paraph.synthesis import Writer

ANA, BEN = Writer(1), Writer(2)
REFERENCES = ANA.signatures(5)
GENUINE, STRANGER = ANA.sign(5), BEN.sign(0)


@cache
def enrolled(method=None, count=5, shape_only=False):
    return paraph.enroll(REFERENCES[:count], method, shape_only=shape_only, check=False)


def standings(explanation):
    return {each.aspect: each.standing for each in explanation.differences}


@pytest.mark.parametrize("method", names())
@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("evidence", Evidence)
def test_costs_add_up_to_the_distance_that_decided(method, count, evidence):
    template, probe = enrolled(method, count, evidence is Evidence.SHAPE), ANA.forge(0)
    probe = probe if evidence is Evidence.PRESSURE else probe.replace(pressure=None)
    found = template.explain(probe, security="strict")
    assert found.decision == template.verify(probe, security="strict")
    assert found.costs.min() >= 0
    assert found.costs.sum() == pytest.approx(found.decision.distance, rel=1e-5)
    for each in found.comparisons:
        assert each.cost == pytest.approx(each.distance * each.weight, rel=1e-5)
    nearest = min(each.distance for each in found.comparisons)
    assert found.course().costs.sum() == pytest.approx(nearest, rel=1e-5)
    assert len(json.loads(json.dumps(found.to_dict(), allow_nan=False))["comparisons"]) == count


@pytest.mark.parametrize("method", names())
def test_a_script_visits_every_symbol_in_order_and_says_when(method):
    found = enrolled(method).explain(GENUINE)
    for script in found.comparisons[0].scripts.values():
        for symbols, times, signature, gap in (
            (script.probe, script.probe_times, GENUINE, "insert"),
            (script.reference, script.reference_times, REFERENCES[0], "delete"),
        ):
            assert symbols[symbols >= 0].tolist() == list(range(symbols.max() + 1))
            assert script.operations.count(gap) == (symbols < 0).sum()
            assert (np.diff(times) >= 0).all()
            assert times[[0, -1]] == pytest.approx([0, signature.duration], abs=0.1)


def test_a_method_that_does_not_locate_its_symbols_is_explained_too():
    shipped = resolve("tolerance")

    class Own:
        name = version = "own"
        encode, distances = shipped.method.encode, shipped.method.distances
        align, summarize = shipped.method.align, shipped.method.summarize

    found = paraph.enroll(REFERENCES, CalibratedMethod(Own(), shipped.calibration)).explain(GENUINE)
    assert found.costs.sum() == pytest.approx(enrolled("tolerance").verify(GENUINE).distance)


@pytest.mark.parametrize("method", names())
@pytest.mark.parametrize("alter", [alterations.looped, alterations.slowed, alterations.skipped])
@pytest.mark.parametrize("start", [0.15, 0.45, 0.7])
def test_a_passage_altered_on_purpose_is_the_one_highlighted(method, alter, start):
    probe, span = alter(REFERENCES[2], alterations.passage(REFERENCES[2], start))
    assert alterations.highlighted(enrolled(method).explain(probe), span)


@pytest.mark.parametrize("start", [0.15, 0.45, 0.7])
def test_it_is_also_found_among_the_writers_own_variation(start):
    probe, span = alterations.looped(GENUINE, alterations.passage(GENUINE, start))
    assert alterations.highlighted(enrolled().explain(probe), span)


@pytest.mark.parametrize("method", names())
def test_what_was_left_out_is_missing_one_way_and_extra_the_other(method):
    whole, part = REFERENCES[0], alterations.passage(REFERENCES[0], 0.4)
    cut, _ = alterations.skipped(whole, part)
    start, end = whole.t[[part.start, part.stop]] - whole.t[0]
    short, long = (
        paraph.enroll([a], method).explain(b).course() for a, b in permutations([whole, cut])
    )
    for marked, unmarked in ((short.missing, short.extra), (long.extra, long.missing)):
        # Where movements repeat, equally cheap scripts put the gap a little earlier or later.
        assert {start < sum(span) / 2 < end for span in marked} == {True}
        assert unmarked == []


def test_each_difference_answers_to_its_own_aspect():
    usual = REFERENCES[2]
    assert set(standings(enrolled().explain(usual)).values()) == {Standing.WITHIN}
    ramp = np.linspace(0.1, 2, len(usual)) ** 2
    for aspect, probe in {
        "duration": usual.replace(t=usual.t * 2),
        "strokes": usual.replace(stroke=np.arange(len(usual)) // 10),
        "pressure": usual.replace(pressure=usual.pressure * ramp),
        "shape": usual.replace(y=usual.y * 2),
        "rhythm": alterations.slowed(usual, alterations.passage(usual, 0.3, 0.4))[0],
    }.items():
        assert standings(enrolled().explain(probe))[aspect] is Standing.FAR_OUTSIDE, aspect


def test_differences_ignore_the_devices_units():
    other = GENUINE.replace(
        x=GENUINE.x * 40 + 7, y=GENUINE.y * 40, pressure=GENUINE.pressure * 1023
    )
    first, second = ([d.probe for d in enrolled().explain(s).differences] for s in (GENUINE, other))
    assert first == pytest.approx(second, rel=0.02)


def test_only_what_was_judged_is_described():
    assert list(standings(enrolled(shape_only=True).explain(GENUINE))) == ["strokes", "shape"]
    assert "pressure" not in standings(enrolled().explain(GENUINE.replace(pressure=None)))
    assert set(standings(enrolled(count=1).explain(GENUINE)).values()) == {Standing.UNKNOWN}


def test_odd_and_duplicate_references_are_pointed_out_and_kept_out_of_the_variation():
    template = paraph.enroll([*REFERENCES[:3], STRANGER, REFERENCES[1]], check=False)
    found = template.explain(GENUINE)
    assert (found.odd, found.duplicates, found.peers) == ([3], {4: 1}, [0, 1, 2])
    assert found.differences[0].references == tuple(each.duration for each in REFERENCES[:3])
    assert found.strength.grade is not Grade.STRONG_FOR
    like_the_odd_one = template.explain(BEN.sign(1)).strength
    assert like_the_odd_one.grade is Grade.INCONCLUSIVE
    assert "doubtful_references" in like_the_odd_one.doubts


def test_the_grade_follows_the_evidence_and_not_the_threshold():
    assert enrolled().explain(GENUINE, threshold=99).strength.grade.endswith("for")
    found = enrolled().explain(STRANGER, threshold=-99)
    assert found.decision.accepted
    assert found.strength.grade is Grade.STRONG_AGAINST
    assert found.strength.corpus == resolve().calibration.corpus


@pytest.mark.parametrize(
    ("probe", "doubt"), [(REFERENCES[0], "copy"), (flipped(GENUINE), "upside_down")]
)
def test_a_copy_or_a_flipped_file_is_inconclusive(probe, doubt):
    found = enrolled().explain(probe).strength
    assert (found.grade, found.doubts) == (Grade.INCONCLUSIVE, (doubt,))


@pytest.mark.parametrize(
    ("score", "doubts", "grade", "binding"),
    [
        (2.0, [], "strong for", ()),
        (1.4, ["shape_only"], "moderate for", ()),
        (1.39, [], "inconclusive", ()),
        (float("inf"), [], "inconclusive", ()),
        (float("nan"), [], "inconclusive", ()),
        (5, ["few_references", "within_variation"], "moderate for", ("few_references",)),
        (-1, ["few_references", "easy_to_forge"], "moderate against", ("few_references",)),
        (-1, ["within_variation"], "inconclusive", ("within_variation",)),
    ],
)
def test_doubts_only_ever_weaken_a_grade(score, doubts, grade, binding):
    found = strength(score, "a corpus", doubts)
    assert (found.grade, found.doubts) == (grade, binding)


def test_what_cannot_be_verified_cannot_be_explained():
    for probe in (GENUINE.replace(t=None), Signature([0, 1], [0, 1]), "a.json"):
        with pytest.raises(paraph.ParaphError):
            enrolled().explain(probe)
