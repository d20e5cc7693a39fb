"""Bulk scores are those of templates and galleries, and come from fits blind to the writer."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from generated_corpus import altered, by_length, generated, in_two_folds, prints

import paraph
from paraph.errors import CorpusError
from paraph.evaluation import fold_of, measure_writers, protocols, writers_of
from paraph.methods import CalibratedMethod, resolve
from paraph.methods.tolerance import Tolerance
from paraph.signature import Evidence
from paraph.synthesis import devices

CORPUS = generated()


def no_pressure(signature):
    return signature.replace(pressure=None)


def no_time(signature):
    return signature.replace(t=None)


def templates(corpus, method, references=3, **options):
    return {
        w.name: paraph.enroll(
            [s.signature for s in w.genuine[:references]], method, check=False, **options
        )
        for w in writers_of(corpus)
    }


def assert_as_verify(trials, corpus, enrolled, transform=lambda signature: signature):
    probes = {sample.name: transform(sample.signature) for sample in corpus.samples}
    decisions = [
        enrolled[w].verify(probes[p]) for w, p in zip(trials.writer, trials.probe, strict=True)
    ]
    assert trials.score == pytest.approx([each.score for each in decisions], abs=1e-5)
    assert trials.distance == pytest.approx([each.distance for each in decisions], rel=1e-6)
    assert trials.evidence.tolist() == [len(each.evidence) for each in decisions]


@pytest.mark.parametrize(("method", "references"), [(None, 3), ("events", 1), ("tolerance", 4)])
def test_scores_are_those_of_verify(method, references):
    trials = paraph.evaluate(CORPUS, [method], references=references)[0].trials
    probes = 6 * (6 - references)
    assert Counter(trials.kind) == {"genuine": probes, "skilled": 18, "random": 5 * probes}
    assert_as_verify(trials, CORPUS, templates(CORPUS, method, references))


def test_each_pair_is_judged_on_the_evidence_that_verify_would_use():
    corpus = altered(
        CORPUS, {"0-g0": no_pressure, "1-g4": no_pressure, "2-f0": no_time, "3-g1": no_time}
    )
    (result,) = paraph.evaluate(corpus, "events", references=3)
    enrolled = templates(CORPUS, "events") | templates(
        replace(corpus, samples=corpus.samples[:9]), "events"
    )
    enrolled["3"] = templates(corpus, "events", shape_only=True)["3"]
    assert_as_verify(result.trials, corpus, enrolled)
    assert result.refused == ("2-f0",)
    assert result.evidence == ("shape", "timing", "pressure")


def test_pressure_or_all_but_shape_can_be_left_out():
    (timing,) = paraph.evaluate(CORPUS, "events", references=3, pressure=False)
    assert_as_verify(timing.trials, CORPUS, templates(CORPUS, "events"), no_pressure)
    (shape,) = paraph.evaluate(CORPUS, "events", references=3, shape_only=True)
    assert_as_verify(shape.trials, CORPUS, templates(CORPUS, "events", shape_only=True))


def test_a_transform_changes_probes_alone():
    def browser(signature):
        return devices.in_browser(signature, np.random.default_rng(0))

    (result,) = paraph.evaluate(CORPUS, "events", references=3, transform=browser)
    assert_as_verify(result.trials, CORPUS, templates(CORPUS, "events"), browser)


def test_drawn_references_are_scored_as_verify_would_and_are_no_probes():
    trials = paraph.evaluate(CORPUS, "events", protocol="random", references=3, seed=4)[0].trials
    assert set(trials.draw) == set(range(10))
    chosen = {
        w.name: [w.genuine[i] for i in protocols.at_random(w, 3, 4, 7)] for w in writers_of(CORPUS)
    }
    enrolled = {
        w: paraph.enroll([s.signature for s in own], "events", check=False)
        for w, own in chosen.items()
    }
    drawn = trials[trials.draw == 7]
    assert_as_verify(drawn, CORPUS, enrolled)
    assert not {sample.name for own in chosen.values() for sample in own} & set(drawn.probe)
    assert set(drawn.probe) != set(trials.probe[trials.draw == 6])


def test_searches_are_those_of_a_gallery():
    swapped = altered(CORPUS, {"0-g5": lambda _: CORPUS.samples[9].signature})
    found = paraph.evaluate(swapped, "tolerance", references=3)[0].searches
    enrolled = templates(swapped, "tolerance")
    probes = {sample.name: sample.signature for sample in swapped.samples}
    for at, (writer, name) in enumerate(zip(found.writer, found.probe, strict=True)):
        answer = paraph.Gallery(enrolled).identify(probes[name], top=6)
        others = paraph.Gallery({w: t for w, t in enrolled.items() if w != writer})
        assert found.rank[at] == 1 + [each.writer for each in answer.candidates].index(writer)
        assert found.named[at] == (answer.writer == writer)
        assert found.misnamed[at] == (answer.writer not in (None, writer))
        assert found.stranger_named[at] == bool(others.identify(probes[name]))
    assert found.named.any()
    assert found.misnamed.sum() == 1


@pytest.mark.parametrize("protocol", ["first", "random"])
def test_no_pair_is_measured_twice_nor_a_forgery_against_another_writer(protocol):
    samples, pairs = {sample.signature: sample for sample in CORPUS.samples}, Counter()

    def counted(probe, reference):
        pairs[samples[probe], samples[reference]] += 1
        return by_length(probe, reference)

    paraph.evaluate(CORPUS, [counted], protocol=protocol, references=3, draws=2)
    assert max(pairs.values()) == 1
    assert all(probe.genuine or probe.writer == reference.writer for probe, reference in pairs)


def test_a_writer_is_scored_by_the_fold_that_never_saw_them_or_left_out():
    (result,) = paraph.evaluate(CORPUS, [in_two_folds(CORPUS)], references=1)
    fold = {"0": 1, "1": 1, "2": 2, "3": 2, "4": 2}
    trials, searches = result.trials, result.searches
    assert (result.writers, result.out_of_fold, result.fitted_on, result.models) == (5, 5, 1, 2)
    assert trials.distance.tolist() == [fold[writer] for writer in trials.writer]
    assert trials.distance.tolist() == [fold[writer] for writer in trials.source]
    assert np.sum(trials.kind == "random") == 5 * (2 * 1 + 3 * 2)
    assert searches.rival.tolist() == [-fold[writer] for writer in searches.writer]
    assert set(searches.rank) == {5}


def test_folds_of_one_version_use_their_own_calibration_and_share_random_forgeries():
    method = Tolerance()
    own, borrowed = resolve("tolerance").calibration, resolve("events").calibration
    even = CalibratedMethod(method, own, prints(CORPUS, "135"))
    odd = CalibratedMethod(method, borrowed, prints(CORPUS, "024"))
    fitted = CalibratedMethod(method, own, prints(CORPUS, "012345"), (even, odd))
    trials = paraph.evaluate(CORPUS, [fitted], references=3)[0].trials
    enrolled = {name: templates(CORPUS, (even, odd)[int(name) % 2])[name] for name in "012345"}
    assert np.sum(trials.kind == "random") == 90
    assert_as_verify(trials, CORPUS, enrolled)


def test_a_method_fitted_on_everyone_is_refused():
    with pytest.raises(CorpusError, match="fitted on every one"):
        paraph.evaluate(CORPUS, [replace(in_two_folds(CORPUS), folds=())])


def test_a_large_corpus_is_searched_in_groups():
    (result,) = paraph.evaluate(CORPUS, [by_length], gallery_size=4)
    assert result.gallery_size == 3
    assert Counter(result.trials.kind) == {"genuine": 6, "skilled": 18, "random": 12}


def test_measured_writers_meet_only_impostors_of_their_own_fold():
    measured = measure_writers(
        in_two_folds(CORPUS), Evidence.TIMING, writers_of(CORPUS), impostors=8
    )
    assert {name: each.random.shape for name, each in measured.items()} == {
        "0": (6, 6),
        "1": (6, 6),
        "2": (8, 6),
        "3": (8, 6),
        "4": (8, 6),
    }
    assert measured["2"].skilled.tolist() == [[2] * 6] * 3


def test_folds_go_by_number_or_else_by_checksum():
    assert [fold_of(name) for name in ("1", "007", "40", "1234")] == [1, 3, 0, 2]
    assert {fold_of(f"writer {letter}") for letter in "abcdefgh"} == {0, 1, 2, 3}
