"""The report's curves, its page, and the example in the docs."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from generated_corpus import altered, by_length, generated
from matplotlib.figure import Figure
from scipy.special import ndtr

import paraph
from paraph.errors import InvalidArgument
from paraph.evaluation import curves, writers_of
from paraph.evaluation.doroz import RoundRobin
from paraph.methods.tolerance import Tolerance
from paraph.report.research import plots
from paraph.report.research.page import write_evaluation
from paraph.report.research.tables import eer_table

CORPUS = generated()


@pytest.fixture(scope="module")
def result():
    return paraph.evaluate(CORPUS, [by_length], references=2)[0]


def drawn(plot, *arguments):
    axes = Figure().add_subplot()
    plot(axes, *arguments)
    return {line.get_label(): line.get_xydata().T for line in axes.lines}


def test_the_plotted_rates_are_those_counted_at_each_threshold(result):
    trials, lines = result.trials, drawn(plots.errors, result)
    for label, kind in (("FRR", "genuine"), ("FAR, skilled", "skilled"), ("FAR, random", "random")):
        limits, rates = lines[label]
        passed = (trials.distance[trials.kind == kind] <= limits[:, None]).mean(axis=1)
        assert rates == pytest.approx(1 - passed if kind == "genuine" else passed)
    far, frr = ndtr(drawn(plots.det, "skilled", [result])["by_length"])
    rates = result.skilled
    at_eer = np.hypot(far - rates.false_accepts / 18, frr - rates.false_rejects / 24)
    assert at_eer.min() == pytest.approx(0, abs=1e-9)


def test_a_threshold_is_tabled_as_the_distance_at_which_it_is_plotted(result):
    assert eer_table([result]).rows[0][4] == f"distance {-result.skilled.threshold:.4g}"


def test_every_search_is_correct_wrong_or_names_nobody(result):
    searches, lines = result.searches, drawn(plots.identification, result)
    limits, correct = lines["correct"]
    named = -np.maximum(searches.score, searches.rival) <= limits[:, None]
    assert correct == pytest.approx((named & (searches.rank == 1)).mean(axis=1))
    assert lines["nobody"][1] == pytest.approx(1 - named.mean(axis=1))
    assert correct + lines["wrong"][1] + lines["nobody"][1] == pytest.approx(1)
    shares = drawn(plots.ranks, [result])["by_length"][1]
    assert 0 < shares[0] == result.identification.rank1 < shares[-1] == 1


def test_the_hardest_writer_is_the_one_whose_probe_was_swapped_for_a_forgery():
    signatures = {sample.name: sample.signature for sample in CORPUS.samples}
    swapped = {"3-g5": lambda _: signatures["0-g0"], "3-f1": lambda _: signatures["3-g0"]}

    def same_writer(probe, reference):
        first, second = (
            next(n for n, s in signatures.items() if s is e) for e in (probe, reference)
        )
        return 1 + (first[:3] != second[:3])

    trials = paraph.evaluate(altered(CORPUS, swapped), same_writer, references=2)[0].trials
    assert curves.hardest_writers(trials, "skilled", -1.5) == [
        curves.WriterErrors("3", 1, 4, 1, 3, "3-g5", "3-f1")
    ]


def test_the_round_robins_searches_equal_a_plain_nearest_neighbour():
    corpus = generated(3, 4, 1)
    pairs = RoundRobin(writers_of(corpus), 1, 1)
    row = pairs.run(0.05, "ned2", (1, 1, 1), {"X": 1})
    scored = pairs.scored("row", 0.05, row)
    method = Tolerance(delete=1, insert=1, normalize="ned2", weights={"X": 1}, rate=None)
    encoded = [method.encode(sample.signature) for sample in corpus.samples if sample.genuine]
    nearest = (method.distances(encoded, encoded) + np.eye(12)).reshape(12, 3, 4).min(axis=2)
    own, found = np.eye(3, dtype=bool).repeat(4, axis=0), scored.searches
    assert -found.score[found.probe.argsort()] == pytest.approx(nearest[own])
    assert -found.rival[found.probe.argsort()] == pytest.approx(nearest[~own].reshape(12, 2).min(1))
    assert all("-f" in probe for probe in scored.trials.probe[scored.trials.kind == "skilled"])


def test_the_page_holds_every_plot_and_users_text_stays_text(tmp_path):
    name = "_<script>$\\x$"
    samples = tuple(
        replace(s, writer=name + s.writer, kind=s.kind if s.genuine else name)
        for s in CORPUS.samples
    )
    results = paraph.evaluate(replace(CORPUS, name=name, samples=samples), [by_length, "events"])
    results = replace(results, results=(replace(results[0], method=name), results[1]))
    page = write_evaluation(results, tmp_path / "new" / "folder").read_text()
    assert page.count('class="plot"') == 5
    assert "<script" not in page
    assert all(words in page for words in ("Paired 95 % interval", "The hardest writers"))
    assert len(set(ids := re.findall(r' id="(.*?)"', page))) == len(ids)


def test_only_an_earlier_report_is_replaced(tmp_path):
    (tmp_path / "scores.txt").write_text("1 1\n-1 1\n")
    results = paraph.evaluate(tmp_path / "scores.txt")
    page = write_evaluation(results, tmp_path)
    assert write_evaluation(results, tmp_path).read_text().count('class="plot"') == 3
    page.write_text("mine")
    with pytest.raises(InvalidArgument, match="no report"):
        write_evaluation(results, tmp_path)
    assert page.read_text() == "mine"


def test_the_docs_dtw_is_a_working_baseline():
    docs = (Path(__file__).parents[2] / "docs/evaluation.md").read_text()
    example = {}
    exec(re.search(r"```python\n(# baseline\.py.*?)```", docs, re.DOTALL)[1], example)
    (result,) = paraph.evaluate(generated(3, 4, 1), example["dtw"], references=2)
    assert result.random.eer == 0
