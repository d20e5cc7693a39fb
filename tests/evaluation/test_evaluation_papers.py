from dataclasses import replace

import numpy as np
import pytest
from generated_corpus import altered, generated

from paraph.evaluation import equal_error, protocols, reproduce_doroz, reproduce_schimke, writers_of
from paraph.evaluation.doroz import RoundRobin, feature_weightings
from paraph.evaluation.schimke import Named
from paraph.formats.corpus import Corpus
from paraph.methods.events import Events
from paraph.methods.tolerance import Tolerance

CORPUS = generated()


def test_schimkes_protocol_equals_a_plain_nearest_neighbour():
    row = next(row for row in reproduce_schimke(CORPUS, draws=1) if row.method == "c")
    method, writers = (
        Events(event_set="c", combine=True, min_points=5, rate=None),
        writers_of(CORPUS),
    )
    references = [w.genuine[i] for w in writers for i in protocols.at_random(w, 3, 0, 0)]
    probes = [sample for sample in CORPUS.samples if sample not in references]
    encoded = ([method.encode(s.signature) for s in side] for side in (probes, references))
    nearest = method.distances(*encoded).reshape(-1, 6, 3).min(axis=2)
    own = np.eye(6, dtype=bool)[[int(sample.writer) for sample in probes]]
    genuine = np.array([sample.genuine for sample in probes])
    right = nearest[own] < nearest[~own].reshape(-1, 5).min(axis=1)

    assert row.identified == {"genuine": right[genuine].mean(), "skilled": right[~genuine].mean()}
    assert row.eer["skilled"] == equal_error(-nearest[own][genuine], -nearest[own][~genuine]).eer
    best = nearest.min(axis=1)
    bar = best[genuine & ~right].min(initial=np.inf)
    assert row.none_wrong == Named(np.sum(genuine & (best < bar)), 0, 18)
    assert row.paper_threshold.right == np.sum(genuine & right & (best <= 0.15))


def test_a_threshold_from_the_other_folds_does_not_know_this_folds_errors():
    probe = next(
        i for i in range(6) if i not in protocols.at_random(writers_of(CORPUS)[0], 3, 0, 0)
    )
    corpus = altered(CORPUS, {f"0-g{probe}": lambda _: generated(2, 7, 0).samples[-1].signature})
    row = reproduce_schimke(corpus, "tolerance", draws=1)[0]
    assert (row.none_wrong.wrong, row.other_folds.wrong) == (0, 1)


def test_the_round_robin_has_the_papers_numbers_of_pairs_and_weightings():
    own = generated(1, 4, 1).samples
    samples = tuple(replace(sample, writer=str(n)) for n in range(40) for sample in own)
    pairs = RoundRobin(writers_of(Corpus("copies", samples)), 1, 1)
    assert [kind.sum() for kind in pairs.kinds.values()] == [240, 160, 18_720]
    assert np.unique(feature_weightings(7), axis=0).sum(axis=1) == pytest.approx([1] * 462)


def test_the_grids_shared_passes_give_the_methods_own_distances():
    corpus = generated(2, 4, 0)
    pairs = RoundRobin(writers_of(corpus), 1, 1)
    for normalize, (wr, wd, wi), distances in pairs.grid(0.05):
        method = Tolerance(
            replace=wr, delete=wd, insert=wi, normalize=normalize, weights={"Vv": 1}, rate=None
        )
        encoded = [method.encode(sample.signature) for sample in corpus.samples]
        expected = method.distances(encoded, encoded)[np.triu_indices(8, 1)]
        assert distances[pairs.features.index("Vv")] == pytest.approx(expected)


def test_the_grid_runs_without_pressure_and_its_best_row_can_be_run_again():
    corpus = generated(3, 8, 1)
    corpus = altered(corpus, {"0-g5": lambda signature: signature.replace(pressure=None)})
    results = reproduce_doroz(corpus, block=2)
    assert {rank.feature for rank in results.ranking} == {"X", "Y", "Vh", "Vv", "Vt"}
    assert (len(results.best), len(results.paper_row)) == (15, 2)
    assert results.best_row[1] in results.best
    assert results.best_row[1].pooled <= min(row.pooled for row in results.best + results.unit)
