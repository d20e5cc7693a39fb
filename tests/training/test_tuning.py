import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from distributed import Client
from small_corpora import corpus, on_disk
from typer.testing import CliRunner

import paraph
from paraph.cli import app
from paraph.errors import CorpusError, MethodError
from paraph.evaluation import equal_error
from paraph.evaluation.blocks import Encoder
from paraph.formats.corpus import Corpus
from paraph.methods import CalibratedMethod, resolve
from paraph.methods.events import Events
from paraph.methods.tolerance import Tolerance
from paraph.progress import silent
from paraph.signature import Evidence
from paraph.synthesis import Writer
from paraph.training.population import Population
from paraph.training.tuning import costs, grid, options
from paraph.training.tuning.cohort import groups_of, numbered
from paraph.training.tuning.criterion import log_soft_eer
from paraph.training.tuning.events import search_events
from paraph.training.tuning.pairs import RATE, Pairs


@pytest.fixture(autouse=True)
def _few_choices(monkeypatch):
    monkeypatch.setattr(grid, "TOLERANCES", (0.08,))
    monkeypatch.setattr(grid, "_FINALISTS", 3)
    monkeypatch.setattr(options, "CHOICES", {"event_set": ("c",)})
    monkeypatch.setattr(options, "START", Events(event_set="d", cutoff=8))


def changed(change, wanted=lambda sample: True):
    samples = (replace(s, signature=change(s)) if wanted(s) else s for s in corpus().samples)
    return Corpus("changed", tuple(samples))


@cache
def without_pressure():
    return changed(lambda sample: Evidence.TIMING.restrict(sample.signature))


def groups(samples):
    return groups_of(Population.of(samples))


def test_a_soft_eer_is_near_the_eer_and_ignores_the_scale():
    genuine, forged = np.random.default_rng(0).normal([[5], [7]], 1, (2, 5000))
    soft = log_soft_eer(genuine, forged)
    assert np.exp(soft) == pytest.approx(equal_error(-genuine, -forged).eer, rel=0.15)
    assert log_soft_eer(9 * genuine + 1, 9 * forged + 1) == pytest.approx(soft)
    assert log_soft_eer(genuine, genuine + 5) > log_soft_eer(genuine, genuine + 12)


def test_the_grid_rates_the_distances_that_the_method_gives():
    group = groups(corpus())[0]
    method = Tolerance(tolerance=0.1, weights=[1] * 7, rate=RATE)
    pairs = Pairs([group], 1)
    distances = pairs.distances(0.1, (1, 0.75, 0.5), "ngld").mean(axis=0)
    signatures, genuine, forged = numbered(group.writers)
    encoded = list(map(method.encode, signatures))
    table = method.distances(encoded, encoded)
    sides = ((genuine, genuine), (forged, genuine), (genuine[::-1], genuine))
    for found, (probes, references) in zip(
        pairs.seen_by(None)[0].single(distances), sides, strict=True
    ):
        possible = [table[np.ix_(*each)].ravel() for each in zip(probes, references, strict=True)]
        assert np.abs(found[:, None] - np.concatenate(possible)).min(axis=1).max() < 1e-12
        assert found.min() > 0


def test_the_grid_finds_the_one_feature_that_tells_forgers_apart():
    def same_ink_but_for_pressure(sample):
        number = int(sample.name[1])
        ink = Writer(0).sign(number + (0 if sample.genuine else 4))
        waves = 1 + int(sample.writer) + (0 if sample.genuine else 9)
        return ink.replace(pressure=2 + np.sin(np.linspace(0, 3 * waves, len(ink))), air=None)

    found = groups(changed(same_ink_but_for_pressure))
    with_pressure = [group for group in found if group.evidence is Evidence.PRESSURE]
    weights = grid.search_grid(with_pressure, 1, silent)[None].settings()["weights"]
    assert weights.get("P", 0) + weights.get("Pch", 0) >= 0.8


def test_the_costs_gradient_equals_finite_differences():
    strings = costs.Strings(groups(corpus())[:2], Encoder(Events(), Evidence.PRESSURE), None)
    rng = np.random.default_rng(0)
    drawn, (logs, direction) = strings.draw(rng), rng.normal(0, 0.3, (2, 23, 23))
    gradient = costs.loss_and_gradient(np.exp(logs), strings, drawn)[1]
    up, down = (
        costs.loss_and_gradient(np.exp(logs + step * direction), strings, drawn)[0]
        for step in (1e-7, -1e-7)
    )
    assert (up - down) / 2e-7 == pytest.approx((gradient * direction).sum(), rel=1e-3, abs=0)


def test_a_fold_owes_nothing_to_the_writers_that_it_is_rated_on():
    def spoilt(sample):
        return Evidence.TIMING.restrict(Writer(77).sign(int(sample.name[1]) + int(sample.writer)))

    samples = (
        replace(s, signature=spoilt(s)) if s.writer in "15" else s
        for s in without_pressure().samples
    )
    both = groups(without_pressure()), groups(Corpus("other", tuple(samples)))
    before, after = (search_events(each, 1, silent) for each in both)
    assert [fit for fit in before if before[fit] == after[fit]] == [1]

    def seen(pairs, fit):
        distances = pairs.distances(0.1, (1, 1, 1), "ned2")
        return distances[:, pairs.seen_by(fit)[0].places].tolist()

    before, after = (Pairs(each, 1) for each in both)
    assert [fit for fit in (None, 0, 1, 2, 3) if seen(before, fit) == seen(after, fit)] == [1]


def test_a_dask_cluster_gives_the_same_settings():
    cohort = groups(without_pressure())
    with Client(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
        executor = client.get_executor(pure=False)
        assert search_events(cohort, executor, silent) == search_events(cohort, 2, silent)


def test_tuning_reports_out_of_fold_and_its_file_keeps_the_folds(tmp_path):
    moves = []
    with ThreadPoolExecutor(2) as executor:
        tuned = paraph.tune(
            without_pressure(),
            "Tolerance",
            workers=executor,
            progress=lambda a, b: moves.append(a / b),
        )
    assert moves == sorted(moves)
    assert moves[-1] == 1
    assert not {"P", "Pch"} & tuned.method.method.settings()["weights"].keys()
    untuned, result = tuned.evaluations[0]
    assert (untuned.version, result.out_of_fold) == (Tolerance().version, 8)

    tuned.save(tmp_path / "tuned.json")
    again = paraph.evaluate(without_pressure(), tmp_path / "tuned.json", references=3)[0]
    assert (again.skilled.eer, again.out_of_fold) == (result.skilled.eer, 8)


def test_a_fold_with_the_same_settings_as_the_whole_still_never_saw_its_writers(tmp_path):
    def fit(*seen):
        return CalibratedMethod(Tolerance(), None, frozenset(seen), trained_on=frozenset(seen))

    replace(fit("a", "b"), folds=(fit("a"), fit("b"))).save(tmp_path / "same.json")
    assert [fold.trained_on for fold in resolve(tmp_path / "same.json").folds] == [{"a"}, {"b"}]


def test_the_command_writes_a_file_that_decides(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = [
        "tune",
        on_disk(without_pressure().samples, tmp_path),
        "--method",
        "events",
        "--json",
    ]
    report = json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)
    assert report["settings"] == resolve("events-tuned.json").method.settings()
    assert np.ptp(report["settings"]["delete"]) > 0
    assert report["evaluations"][0]["results"][1]["out_of_fold"] == 8
    template = paraph.enroll(Writer(30).signatures(5), report["file"], check=False)
    own, other = (template.verify(Writer(seed).sign(9)) for seed in (30, 31))
    assert own.score > other.score
    assert not other


@pytest.mark.parametrize("method", ["learned", "events-tuned", None, Events()])
def test_only_the_papers_methods_are_tuned(method):
    with pytest.raises(MethodError, match="tolerance or events"):
        paraph.tune(corpus(), method)


@pytest.mark.parametrize("wanted", [lambda s: s.genuine, lambda s: s.writer < "6"])
def test_too_small_a_corpus_is_refused_before_the_search(wanted):
    with pytest.raises(CorpusError, match="too few writers to tune on"):
        paraph.tune(Corpus("small", tuple(filter(wanted, corpus().samples))), "events")
