"""The safety rules of enrolment and verification, for every shipped method."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest

import paraph
from paraph import Reason, Signature, errors
from paraph.matching import replay, threshold_for
from paraph.methods import catalog, resolve
from paraph.methods.tolerance import Tolerance
from paraph.signature import MAX_POINTS
from paraph.synthesis import Writer, marks

ANA, STRANGER = Writer(1), Writer(4)
REFERENCES, GENUINE = ANA.signatures(5), ANA.sign(5)


@pytest.fixture(params=catalog.names())
def method(request):
    return request.param


@pytest.fixture
def template(method):
    return paraph.enroll(REFERENCES, method)


def test_the_writer_is_accepted_and_a_stranger_is_not(template):
    genuine, other = template.verify(GENUINE), template.verify(STRANGER.sign(0))
    assert (bool(genuine), genuine.reason, genuine.threshold) == (True, "match", 1.4)
    assert (bool(other), other.accepted, other.reason) == (False, False, "mismatch")
    assert genuine.distance < other.distance


def test_a_score_equal_to_the_threshold_is_accepted(template):
    score = template.verify(GENUINE).score
    assert template.verify(GENUINE, threshold=score)
    assert not template.verify(GENUINE, threshold=math.nextafter(score, math.inf))


def test_the_security_levels():
    assert [*map(threshold_for, ("lenient", None, "STRICT"))] == [1.0, 1.4, 2.0]
    for wrong in (("lax", None), ("strict", 1), (None, math.nan), (None, "2"), (None, 10**400)):
        with pytest.raises(errors.InvalidArgument):
            threshold_for(*wrong)


@pytest.mark.parametrize("distance", [math.nan, math.inf])
def test_a_score_that_is_not_finite_rejects(distance):
    class Broken(Tolerance):
        def distances(self, probes, references, workers=1):
            found = super().distances(probes, references)
            return found if len(probes) > 1 else found + distance

    template = paraph.enroll(REFERENCES, replace(resolve("tolerance"), method=Broken()))
    decision = template.verify(GENUINE, threshold=-1e300)
    assert decision.reason is Reason.MISMATCH
    assert json.loads(json.dumps(decision.to_dict(), allow_nan=False))["score"] is None


def test_settings_with_no_calibration_decide_nothing():
    with pytest.raises(errors.MethodError, match="no calibration"):
        paraph.enroll(REFERENCES, Tolerance(tolerance=0.123))


def test_pressure_counts_only_if_all_have_it(template, method):
    bare = GENUINE.replace(pressure=None)
    assert template.verify(GENUINE).evidence == ("shape", "timing", "pressure")
    assert template.verify(bare).evidence == ("shape", "timing")
    mixed = paraph.enroll([REFERENCES[0].replace(pressure=None), *REFERENCES[1:]], method)
    assert mixed.verify(GENUINE) == mixed.verify(bare) == template.verify(bare)


def test_shape_alone_is_judged_only_when_asked_for(template, method):
    untimed = [each.replace(t=None) for each in REFERENCES]
    with pytest.raises(errors.UnusableSignature, match="has no time"):
        template.verify(GENUINE.replace(t=None))
    with pytest.raises(errors.EnrollmentRefused, match=r"reference 5 has no time.*shape_only"):
        paraph.enroll([*REFERENCES[:4], untimed[4]], method, check=False)
    shapes = paraph.enroll(untimed, method, shape_only=True)
    assert shapes.verify(GENUINE) == shapes.verify(GENUINE.replace(t=None, pressure=None))
    assert shapes.verify(GENUINE).evidence == ("shape",)
    assert shapes.verify(REFERENCES[0]).reason is Reason.REPLAY


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (REFERENCES[0].replace(x=2 * REFERENCES[0].x), "is a copy of reference 1"),
        (marks.line(np.random.default_rng(0)), "is little more than a line"),
        (marks.scribble(np.random.default_rng(0), 20), "does not look like the other"),
    ],
)
def test_enrolment_names_the_reference_at_fault(method, odd, words):
    references = [*REFERENCES[:2], odd.replace(source="odd.json"), *REFERENCES[2:]]
    with pytest.raises(errors.EnrollmentRefused, match=rf"reference 3 \(odd.json\) {words}") as no:
        paraph.enroll(references, method)
    assert no.value.position == 2
    assert len(paraph.enroll(references, method, check=False)) == 6


def test_two_references_of_another_writer_cannot_vouch_for_each_other():
    with pytest.raises(errors.EnrollmentRefused, match="reference 1 does not look like"):
        paraph.enroll([*STRANGER.signatures(2), *REFERENCES[:3]])


def test_identical_or_sloppy_references_do_not_move_the_bar_far(method):
    def allowance(references):
        template = paraph.enroll(references, method, check=False)
        return template.prepared(template.evidence).allowance

    scribbles = [marks.scribble(np.random.default_rng(n), 1 + 3 * n) for n in range(5)]
    assert 0.5 < allowance(REFERENCES[:1] * 5) < 1 < allowance(scribbles) < 2


def test_one_to_twenty_references():
    many = ANA.signatures(21)
    assert paraph.enroll(many[:1]).quality.consistency is None
    assert paraph.enroll(iter(many[:20])).verify(many[20])
    for wrong in ([], many, many[0], "a.json", ["a.json"]):
        with pytest.raises(paraph.ParaphError):
            paraph.enroll(wrong)


def test_a_template_that_is_easy_to_forge_is_warned_of(template, method):
    assert template.quality.warnings == ()
    rings = [marks.circle(np.random.default_rng(n)) for n in range(3)]
    assert "is simple" in paraph.enroll(rings, method, check=False).quality.warnings[0]
    crowd = [Writer(seed).sign(0) for seed in range(5)]
    assert "differ widely" in paraph.enroll(crowd, method, check=False).quality.warnings[-1]


def test_a_replay_keeps_its_score_and_is_rejected(template):
    first = template.verify(GENUINE)
    again = template.verify(GENUINE, seen=replay.sketch(GENUINE)[None])
    assert (again, bool(again)) == (replace(first, reason=Reason.REPLAY), False)
    assert template.verify(REFERENCES[3], threshold=-1000).reason is Reason.REPLAY


def test_what_is_seen_must_be_sketches():
    template, sketch = paraph.enroll(REFERENCES), replay.sketch(GENUINE)
    for seen in (sketch, sketch[None] / 2, sketch[None, 1:], [GENUINE], "seen"):
        with pytest.raises(errors.InvalidArgument, match="seen must be"):
            template.verify(GENUINE, seen=seen)


def test_what_is_not_the_whole_signature_is_rejected(template):
    rng = np.random.default_rng(0)
    probes = [marks.scribble(rng), marks.line(rng), marks.circle(rng)]
    probes += [marks.first_half(GENUINE), marks.with_scribble(GENUINE, rng)]
    assert [template.verify(probe).reason for probe in probes] == ["mismatch"] * 5


@pytest.mark.parametrize(
    ("probe", "kind", "words"),
    [
        (Signature(range(11), range(11), np.arange(11) / 20), errors.UnusableSignature, "11 dist"),
        (Signature([0] * 99, [0] * 99, np.arange(99) / 99), errors.UnusableSignature, "too short"),
        (GENUINE.replace(t=GENUINE.t * 1000), errors.UnusableSignature, "time in seconds"),
        (GENUINE.replace(t=GENUINE.t / 1000), errors.UnusableSignature, "time is in seconds"),
        (Signature(*[np.arange(1300) / 10] * 3), errors.LimitExceeded, "limit of 120 s"),
        ("probe.json", errors.InvalidArgument, "see paraph.read"),
    ],
)
def test_a_probe_that_cannot_be_judged_is_an_error(probe, kind, words):
    with pytest.raises(kind, match=words):
        paraph.enroll(REFERENCES).verify(probe)


def test_a_long_interruption_is_no_reason_to_refuse(template):
    assert GENUINE.stroke[-1] > 0
    paused = GENUINE.replace(t=GENUINE.t + 600 * (GENUINE.stroke > 0))
    assert math.isfinite(template.verify(paused).score)


@pytest.mark.parametrize("points_per_stroke", [1, MAX_POINTS])
def test_the_largest_probe_is_decided(template, points_per_stroke):
    x, y, pressure = np.random.default_rng(0).random((3, MAX_POINTS))
    t, stroke = np.linspace(0, 119, MAX_POINTS), np.arange(MAX_POINTS) // points_per_stroke
    assert template.verify(Signature(x, y, t, pressure, stroke)).reason is Reason.MISMATCH
