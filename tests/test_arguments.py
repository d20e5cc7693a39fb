"""An argument of the wrong kind raises a ParaphError, and never passes for something else."""

import numpy as np
import pytest

import paraph
from paraph import arguments, evaluation
from paraph.errors import InvalidArgument
from paraph.formats.corpus import Corpus, Sample, read_corpus
from paraph.report.explanation import page, stored_page
from paraph.report.research.page import write_evaluation
from paraph.synthesis import Writer

TABLE = "x,y\n0,0\n3,4\n"
CORPUS = Corpus(
    "two", tuple(Sample(each, str(n)) for n in (1, 2) for each in Writer(n).signatures(6))
)
PROBE = CORPUS.samples[0].signature

CALLS = {
    "flip_y": lambda junk, _: paraph.loads(TABLE, flip_y=junk),
    "columns": lambda junk, _: paraph.loads(TABLE, columns=junk),
    "format": lambda junk, _: paraph.write(PROBE, "a.json", junk),
    "written path": lambda junk, _: paraph.write(PROBE, junk),
    "corpus": lambda junk, _: read_corpus(junk),
    "scores": lambda junk, _: evaluation.equal_error([junk, {}], [0]),
    "far": lambda junk, _: evaluation.frr_at_far([1], [0], junk),
    "trials": lambda junk, _: evaluation.forgery_rates(junk),
    "level trials": lambda junk, _: evaluation.level_rates(junk),
    "seed": lambda junk, results: evaluation.forgery_rates(results[0].trials, junk),
    "result": lambda junk, results: results[junk],
    "score file": lambda junk, results: results.write_scores(junk),
    "export": lambda junk, results: results.export(junk),
    "report's results": lambda junk, _: write_evaluation(junk, "report"),
    "report's folder": lambda junk, results: write_evaluation(results, junk),
    "explanation": lambda junk, _: page(junk),
    "stored explanation": lambda junk, _: stored_page(junk),
    "schimke's progress": lambda junk, _: evaluation.reproduce_schimke(CORPUS, progress=junk),
    "doroz's progress": lambda junk, _: evaluation.reproduce_doroz(CORPUS, progress=junk),
} | {
    name: lambda junk, _, name=name: paraph.evaluate(CORPUS, **{name: junk})
    for name in ("protocol", "pressure", "shape_only", "distances", "against", "progress")
}


@pytest.fixture(scope="module")
def results():
    return paraph.evaluate(CORPUS, progress=None)


@pytest.mark.parametrize("call", CALLS)
def test_junk_raises_a_paraph_error(call, results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for junk in ("no\0", 1.5, object(), {"a": 1}, np.zeros((2, 2))):
        with pytest.raises(paraph.ParaphError):
            CALLS[call](junk, results)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("extra", [{"source": 1}, {"repairs": None}, {"repairs": "one"}])
def test_a_signature_refuses_notes_that_are_no_text(extra):
    with pytest.raises(paraph.ParaphError):
        PROBE.replace(**extra)


def test_a_place_that_cannot_be_written_raises_a_paraph_error(results, tmp_path):
    (tmp_path / "file").touch()
    for write in (results.write_scores, results.export, lambda to: write_evaluation(results, to)):
        with pytest.raises(paraph.ParaphError, match="inside"):
            write(tmp_path / "file" / "inside")


def test_a_path_that_cannot_be_looked_at_raises_a_paraph_error():
    for call in (paraph.read, read_corpus, paraph.evaluate, lambda n: paraph.evaluate(CORPUS, n)):
        with pytest.raises(paraph.ParaphError):
            call("a" * 300 + ":b")


def test_a_missing_result_names_those_that_there_are(results):
    with pytest.raises(InvalidArgument, match="one of learned"):
        results["tolerance"]


def test_numpy_values_become_plain_ones():
    assert type(arguments.whole("count", np.int64(3), 1)) is int
    assert arguments.flag("option", np.False_) is False
    with pytest.raises(InvalidArgument, match="from 1 up"):
        arguments.whole("count", True, 1)
    with pytest.raises(InvalidArgument, match="True or False"):
        arguments.flag("option", None)
