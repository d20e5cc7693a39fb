"""Which scale, which bar and which earlier signatures a decision is held to."""

import math
from dataclasses import replace

import pytest

import paraph
from paraph.matching import replay, search
from paraph.methods import resolve
from paraph.methods.calibration import Scale
from paraph.methods.tolerance import Tolerance
from paraph.signature import Evidence
from paraph.synthesis import Writer

METHOD = resolve("tolerance")
REFERENCES, GENUINE = Writer(1).signatures(5), Writer(1).sign(5)


@pytest.fixture(scope="module")
def templates():
    """Ana, and another writer."""
    other = paraph.enroll(Writer(4).signatures(5), METHOD)
    return paraph.enroll(REFERENCES, METHOD), other


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("evidence", [Evidence.TIMING, Evidence.PRESSURE])
def test_a_score_is_on_the_scale_for_its_evidence_and_number_of_references(evidence, count):
    decision = paraph.enroll(REFERENCES[:count], METHOD).verify(evidence.restrict(GENUINE))
    scales = dict(enumerate(METHOD.calibration.scales[evidence], start=1))
    assert decision.score == scales[count].score(decision.distance)


@pytest.mark.parametrize("score", [math.nan, math.inf])
def test_a_score_that_is_not_finite_neither_matches_nor_names(templates, score, monkeypatch):
    monkeypatch.setattr(Scale, "score", lambda *_: score)
    assert templates[0].verify(GENUINE).reason == "mismatch"
    found = paraph.Gallery({"ana": templates[0]}).identify(GENUINE)
    assert (found.writer, found.candidates) == (None, ())


def test_a_copy_of_a_reference_is_a_replay_whatever_else_was_seen(templates):
    assert templates[0].verify(REFERENCES[2], seen=replay.sketch(GENUINE)[None]).reason == "replay"


def test_a_template_that_gives_nan_does_not_hide_the_writer(templates):
    class Broken(Tolerance):
        def distances(self, probes, references, workers=1):
            return super().distances(probes, references) * math.nan

    broken = paraph.enroll(REFERENCES, replace(METHOD, method=Broken(tolerance=0.123)), check=False)
    assert paraph.Gallery({"broken": broken, "ana": templates[0]}).identify(GENUINE).writer == "ana"


@pytest.mark.parametrize("others", [0, 3, search.SMALL + 30])
@pytest.mark.parametrize("exhaustive", [False, True])
def test_the_bar_rises_with_every_template_in_the_gallery(templates, others, exhaustive):
    ana, other = templates
    gallery = paraph.Gallery({"ana": [ana, ana]} | {f"w{n}": other for n in range(others)})
    best = gallery.identify(GENUINE, security="strict", exhaustive=exhaustive).candidates[0]
    scale = METHOD.calibration.scale(Evidence.PRESSURE, 5)
    assert best.threshold == scale.search_threshold(2.0, 2 + others)


def test_a_score_equal_to_the_threshold_names_the_writer(templates):
    gallery = paraph.Gallery({"ana": templates[0], "other": templates[1]})
    score = gallery.identify(GENUINE).candidates[0].score
    assert gallery.identify(GENUINE, threshold=score).writer == "ana"
    assert gallery.identify(GENUINE, threshold=math.nextafter(score, math.inf)).writer is None
