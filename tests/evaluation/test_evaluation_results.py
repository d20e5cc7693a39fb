import csv
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from generated_corpus import altered, by_length, generated
from typer.testing import CliRunner

import paraph
from paraph.cli import app
from paraph.errors import CorpusError, InvalidArgument, MethodError
from paraph.formats.corpus import Unreadable

CORPUS = generated()


def test_the_skilled_eer_counts_forged_writers_and_the_frr_counts_all():
    samples = [sample for sample in CORPUS.samples if sample.genuine or sample.writer in "01"]
    (result,) = paraph.evaluate(replace(CORPUS, samples=tuple(samples)), "events", references=2)
    genuine = result.trials.score[result.trials.kind == "genuine"]
    assert (result.skilled.genuine, result.skilled.forgeries) == (8, 6)
    assert result.random.genuine == len(genuine) == 24
    assert [level.frr for level in result.levels.values()] == [
        np.mean(genuine < bar) for bar in (1, 1.4, 2)
    ]


def test_what_cannot_be_used_is_counted_apart():
    dot = paraph.Signature([0, 1], [0, 1], [0, 1])
    corpus = altered(CORPUS, {"0-g0": lambda _: dot, "1-f0": lambda _: dot})
    corpus = replace(corpus, unreadable=(Unreadable("torn.txt", "2", "genuine", "it is torn"),))
    results = paraph.evaluate(corpus, [by_length])
    assert (results.unreadable, results.unusable, results.too_few) == (
        ("torn.txt",),
        ("0-g0", "1-f0"),
        ("0",),
    )
    assert (results[0].writers, results[0].skilled.forgeries) == (5, 14)


def test_a_function_is_taken_as_it_is_or_by_name_and_has_no_default_threshold():
    with ThreadPoolExecutor(2) as pool:
        results = paraph.evaluate(
            CORPUS, [by_length, "generated_corpus:by_length", by_length], workers=pool
        )
    assert [each.method for each in results] == [
        "by_length",
        "generated_corpus:by_length",
        "by_length (3)",
    ]
    assert results["by_length"].trials.score.tolist() == results[1].trials.score.tolist()
    assert results[0].levels == {}
    assert results[0].identification.named is None


@pytest.mark.parametrize(
    "method",
    [
        "nowhere:f",
        "generated_corpus:missing",
        "nonsense",
        3,
        *(lambda a, b, d=d: d for d in (-1, np.nan, None, "x", [1, 2])),
    ],
)
def test_a_bad_method_gets_a_clear_error(method):
    with pytest.raises(MethodError):
        paraph.evaluate(CORPUS, [method])


@pytest.mark.parametrize(
    "options",
    [
        {"protocol": "last"},
        {"references": 0},
        {"references": 21},
        {"draws": 1.5},
        {"seed": -1},
        {"methods": []},
        {"transform": len},
        {"transform": 3},
        {"corpus": 3},
    ],
)
def test_a_bad_option_gets_a_clear_error(options):
    with pytest.raises(InvalidArgument):
        paraph.evaluate(**{"corpus": CORPUS, "methods": [by_length]} | options)


def test_a_corpus_with_nothing_to_judge_gets_a_clear_error():
    with pytest.raises(CorpusError, match="fewer references"):
        paraph.evaluate(CORPUS, [by_length], references=6)
    with pytest.raises(CorpusError, match="refused"):
        paraph.evaluate(CORPUS, [by_length], transform=lambda probe: probe.replace(t=None))


def test_one_writer_with_no_forgeries_still_has_an_frr():
    (result,) = paraph.evaluate(generated(1, 6, 0), "events")
    assert (result.forgeries, result.identification) == ({}, None)
    assert result.levels["standard"].frr == float(result.trials.score[0] < 1.4)


def test_progress_rises_to_the_total():
    shares = []
    paraph.evaluate(
        CORPUS, [by_length] * 2, progress=lambda done, total: shares.append(done / total)
    )
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1


def test_the_score_file_holds_every_trial_and_no_formula(tmp_path):
    samples = tuple(replace(sample, writer=f"={sample.writer}") for sample in CORPUS.samples)
    results = paraph.evaluate(replace(CORPUS, samples=samples), [by_length])
    results.write_scores(tmp_path / "scores.csv")
    rows = list(csv.DictReader((tmp_path / "scores.csv").read_text().splitlines()))
    assert [float(row["score"]) for row in rows] == results[0].trials.score.tolist()
    assert (rows[0]["writer"], rows[0]["probe"], rows[0]["kind"]) == ("'=0", "0-g5", "genuine")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for sample in generated(3, 6, 2).samples:
        number = int(sample.name[-1]) + (1 if sample.genuine else 21)
        paraph.write(sample.signature, folder / f"U{sample.writer}S{number}.json")
    return str(folder)


def run(*arguments):
    outcome = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert outcome.exit_code == 0
    return outcome.stdout


def test_the_command_reports_what_python_does(folder, tmp_path):
    methods = ["events", "generated_corpus:by_length"]
    arguments = (
        "evaluate",
        folder,
        "--references=3",
        "--no-pressure",
        *(f"--method={m}" for m in methods),
    )
    results = paraph.evaluate(folder, methods, references=3, pressure=False)
    assert json.loads(run(*arguments, "--json")) == json.loads(json.dumps(results.to_dict()))
    printed = run(*arguments, f"--scores={tmp_path / 'scores.csv'}")
    assert f"{100 * results[1].skilled.eer:.2f} %" in printed
    assert "no calibration" in printed
    assert len((tmp_path / "scores.csv").read_text().splitlines()) == 1 + 2 * len(results[0].trials)


def test_the_command_writes_a_report_and_exports_and_reads_its_scores_back(folder, tmp_path):
    scores, own = tmp_path / "scores.csv", "--method=generated_corpus:by_length"
    printed = run("evaluate", folder, own, f"--scores={scores}", f"--export={tmp_path}")
    assert len(list(tmp_path.glob("**/*.txt"))) == 6
    again = run("evaluate", str(scores), f"--report={tmp_path}")
    assert printed.partition("\n\n")[2] == again.partition("\n\n")[2]
    assert (tmp_path / "index.html").read_text().count('class="plot"') == 5
    assert "+0.00 to +0.00" in run("evaluate", folder, own, f"--against={scores}")
    for output in ("--report", "--export", "--scores"):
        with pytest.raises(InvalidArgument, match=r"scores\.csv is"):
            run("evaluate", folder, f"--against={scores}", f"{output}={scores}")


def test_the_reproductions_print_the_papers_figures_beside_ours(folder, tmp_path):
    page, report = tmp_path / "index.html", f"--report={tmp_path}"
    assert "98.8 %" in run("reproduce", "schimke", folder, "--draws=2")
    assert "0.80 %" in run("reproduce", "doroz", folder, report)
    assert page.read_text().count('class="plot"') == 5
    printed = run("reproduce", "schimke", folder, "--method=tolerance", "--json", report)
    rows = json.loads(printed)["rows"]
    assert [(r["method"], r["references"]) for r in rows] == [("tolerance", 4), ("tolerance", 10)]
    assert page.read_text().count('class="plot"') == 10
