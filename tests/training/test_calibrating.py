import json
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pytest
from small_corpora import corpus, on_disk
from typer.testing import CliRunner

import paraph
from paraph.cli import app
from paraph.cli.rates import print_levels
from paraph.errors import CorpusError, InvalidArgument
from paraph.formats.corpus import Corpus, Sample
from paraph.methods import CalibratedMethod, resolve
from paraph.methods.tolerance import Tolerance
from paraph.signature import Evidence, Signature
from paraph.synthesis import Writer
from paraph.training.calibrating import calibrate_and_check, check
from paraph.training.levels import LevelCheck
from paraph.training.population import Population, fingerprints

QUICK = Tolerance(weights={"Y": 1, "P": 1}, rate=20)


@cache
def calibrated():
    return calibrate_and_check(corpus(), QUICK, workers=1)


def only(wanted):
    return Corpus("part", tuple(filter(wanted, corpus().samples)))


@dataclass(frozen=True)
class Stretched:
    """The same order of distances as `QUICK`, on another scale."""

    factor: float = 1
    power: float = 1
    name = "stretched"
    encode, align, summarize = QUICK.encode, QUICK.align, QUICK.summarize

    @property
    def version(self):
        return repr(self)

    def distances(self, probes, references, *, workers=1):
        return self.factor * QUICK.distances(probes, references) ** self.power


def test_a_score_gives_the_share_of_new_forgeries_that_reach_it():
    method = paraph.calibrate(corpus(0, 24), QUICK, workers=1)
    trials = paraph.evaluate(corpus(24, 24), method, references=2, workers=1)[0].trials
    forged = trials.score[trials.kind == "skilled"]
    assert 0.2 < np.mean(forged >= 0.3) <= 0.5
    assert np.mean(forged >= 1) <= 0.1 < np.mean(trials.score[trials.kind == "genuine"] >= 1)


def test_each_writer_is_rated_by_a_calibration_that_never_saw_them():
    method = calibrated().method
    result = paraph.evaluate(corpus(), method, references=2, workers=1)[0]
    assert (result.out_of_fold, result.fitted_on) == (8, 0)

    def swapped(sample):
        return replace(sample, signature=Writer(99).sign(int(sample.name[1])))

    samples = [swapped(s) if s.writer == "1" and not s.genuine else s for s in corpus().samples]
    other = paraph.calibrate(Corpus("generated", tuple(samples)), QUICK, workers=1)
    same = [a.calibration == b.calibration for a, b in zip(method.folds, other.folds, strict=True)]
    assert same == [False, True, False, False]


def test_folds_on_different_scales_are_brought_to_one():
    population = Population.of(corpus())

    def trained(method, held_out):
        seen = fingerprints(w for w in population.writers if population.folds[w.name] != held_out)
        return CalibratedMethod(method, None, seen, (), seen)

    def bars(*folds):
        folds = tuple(trained(method, fold) for fold, method in enumerate(folds))
        fitted = paraph.calibrate(population, replace(trained(Stretched(), None), folds=folds))
        return [
            fit.calibration.scale(Evidence.SHAPE, 1).distances for fit in (fitted, *fitted.folds)
        ]

    alike = bars(*[Stretched()] * 4)
    apart = bars(Stretched(3), Stretched(0.5), Stretched(1, 2), Stretched(2, 0.5))
    # Rounding parts distances that tied, which can move a bar to the next forgery.
    np.testing.assert_allclose(apart[:2], np.multiply(alike[:2], [[1], [3]]), rtol=0.02)


def test_scales_go_on_past_the_corpus_and_only_get_stricter():
    scales = calibrated().method.calibration.scales[Evidence.PRESSURE]
    assert (np.diff([scale.distances for scale in scales[3:]], axis=0) <= 0).all()
    template = paraph.enroll(Writer(50).signatures(20), calibrated().method, check=False)
    assert not template.verify(Writer(51).sign(0))


def with_easy_forgeries(base, kind):
    easy = (Sample(Writer(90 + n).sign(0), str(at), kind) for at in range(8) for n in range(9))
    return Corpus("generated", (*base.samples, *easy))


@pytest.mark.parametrize("kind", ["random", "simple", "blind", "low-force"])
def test_easier_forgeries_never_lower_the_bar(kind):
    mixed = paraph.calibrate(with_easy_forgeries(corpus(), kind), QUICK, workers=1)
    assert mixed.calibration == calibrated().method.calibration


def test_a_forger_who_saw_no_signature_is_not_skilled():
    genuine = only(lambda sample: sample.genuine)
    assert Population.of(with_easy_forgeries(genuine, "low-force")).forged
    with pytest.raises(CorpusError, match="no skilled forgeries"):
        paraph.calibrate(with_easy_forgeries(genuine, "blind"), QUICK)


def test_an_odd_signature_without_pressure_is_left_out():
    odd = Writer(0).forge(7)
    extra = Sample(Signature(odd.x, odd.y, odd.t, stroke=odd.stroke), "0", "skilled")
    mixed = Corpus("generated", (*corpus().samples, extra))
    assert paraph.calibrate(mixed, QUICK, workers=1).calibration == calibrated().method.calibration


@pytest.mark.parametrize("evidence", [Evidence.SHAPE, Evidence.TIMING])
def test_only_the_evidence_that_a_corpus_holds_is_calibrated(evidence):
    samples = (replace(s, signature=evidence.restrict(s.signature)) for s in corpus().samples)
    method = paraph.calibrate(Corpus("poorer", tuple(samples)), QUICK, workers=1)
    assert method.calibration.best_evidence is evidence


def test_a_corpus_given_twice_counts_once():
    assert len(Population.of([corpus(), corpus(), corpus(4)]).writers) == 12


def test_folds_are_even_whatever_the_writers_are_called():
    assert list(Population.of(corpus(1)).folds.values()) == [1, 2, 3, 0, 1, 2, 3, 0]
    renamed = Corpus(
        "hundreds", tuple(replace(s, writer=f"{s.writer}00") for s in corpus().samples)
    )
    assert sorted(Population.of(renamed).folds.values()) == [0, 0, 1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        (lambda s: s.genuine, "no skilled forgeries"),
        (lambda s: not s.genuine, "no skilled forgeries"),
        (lambda s: s.writer < "5", "too few writers"),
        (lambda s: s.name not in ("g0", "g1"), "too few writers"),
    ],
)
def test_a_corpus_that_is_too_small_is_refused(wanted, message):
    with pytest.raises(CorpusError, match=message):
        paraph.calibrate(only(wanted), QUICK, workers=1)


def test_there_is_nothing_to_check_without_a_calibration():
    with pytest.raises(CorpusError, match="no calibration to check"):
        check(only(lambda s: s.genuine), QUICK)


def test_the_command_writes_a_file_that_decides(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CalibratedMethod(QUICK).save("quick.json")
    command = ["calibrate", on_disk(corpus().samples, tmp_path), "--method", "quick.json"]
    printed = CliRunner().invoke(app, command, catch_exceptions=False).stdout
    assert "\n\nWrote tolerance-calibrated.json" in printed
    assert printed.count("| standard |") == 3
    scales = resolve("tolerance-calibrated.json").calibration.scales
    assert scales == calibrated().method.calibration.scales

    with pytest.raises(InvalidArgument, match="exists"):
        CliRunner().invoke(app, command, catch_exceptions=False)


def test_with_no_forgeries_the_command_rates_the_present_scale(tmp_path):
    calibrated().method.save(tmp_path / "quick.json")
    manifest = on_disk([s for s in corpus(8, 3).samples if s.genuine], tmp_path)
    command = ["calibrate", manifest, "--method", str(tmp_path / "quick.json"), "--json"]
    report = json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)
    first = report["levels"][0]
    assert (report["file"], first["skilled_far"], first["writers"]) == (None, None, 3)
    assert first["frr"] < 1
    assert first["random_far"] < 0.1


@pytest.mark.parametrize(("far", "warned"), [(None, False), (0.009, False), (0.011, True)])
def test_a_level_that_does_not_hold_is_pointed_out(far, warned, capsys):
    print_levels([LevelCheck("timing", 5, "strict", 8, 0.5, far, 0.0)])
    assert ("strict let through more" in capsys.readouterr().err) is warned


@pytest.mark.parametrize("name", ["tolerance", "events", "tolerance-tuned", "events-tuned"])
def test_shipped_methods_know_every_svc_writer_and_have_a_fold_for_them(name, corpora):
    method = resolve(name)
    for file in ("svc2004-task1/U7S1.TXT", "svc2004-task2/U7S1.TXT", "svc2004-sample/USER3_1.txt"):
        assert method.unseen_by([paraph.read(corpora / file)]) is method.folds[3]
