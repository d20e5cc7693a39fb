import errno
import inspect
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import paraph
from paraph.cli import main
from paraph.cli.options import reads_files
from paraph.cli.verdicts import decision_line
from paraph.methods import resolve
from paraph.synthesis import Writer

REFERENCES = "0.json 1.json 2.json 3.json 4.json"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run a command among 0.json to 5.json of one writer. Return its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    for number, signature in enumerate(Writer(1).signatures(6)):
        paraph.write(signature, f"{number}.json")
    paraph.write(Writer(4).sign(0), "stranger.json")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["paraph", *line.split(" ")])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_compare_decides_as_the_library_does(run):
    decision = paraph.enroll(Writer(1).signatures(5)).verify(Writer(1).sign(5), security="lenient")
    status, out, _ = run(f"compare 5.json {REFERENCES} --security lenient --json")
    assert (status, json.loads(out)) == (0, json.loads(json.dumps(decision.to_dict())))
    assert run(f"compare 5.json {REFERENCES}")[1].startswith("accepted: score ")
    for probe, words in (("stranger.json", "rejected: score"), ("2.json", "rejected as a copy")):
        status, out, _ = run(f"compare {probe} {REFERENCES}")
        assert (status, out[: len(words)]) == (1, words)


def test_compare_points_out_a_probe_that_is_upside_down(run):
    run("convert 5.json flipped.json --flip-y")
    status, _, err = run(f"compare flipped.json {REFERENCES}")
    assert (status, "upside down" in err) == (1, True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("compare missing.json 0.json", "missing.json: No such file"),
        ("compare . 0.json", ".: Is a directory"),
        ("compare broken.json 0.json", "broken.json: "),
        ("compare dot.json 0.json", "dot.json is too short to judge"),
        ("compare 5.json 0.json 0.json", "reference 2 (0.json) is a copy of reference 1"),
        ("compare 5.json 0.json --security lax", "security must be lenient, standard, strict"),
        ("compare 5.json 0.json --threshold nan", "the threshold must be a finite number"),
        ("compare 5.json 0.json --method broken.json", "broken.json: not a method file"),
        ("enroll 0.json 1.json 2.json 3.json", "0.json is a file: give the writer's name"),
        ("demo --files .", ". is in use"),
        ("show --svg 0.json 1.json", "0.json: end the name in .svg"),
        ("explain 5.json 0.json -o report.pdf", "report.pdf: end the name in .html"),
        ("tune -o 0.json . --method events", "0.json exists and is no method file"),
        ("train -o 0.json .", "0.json exists and is no method file"),
        ("evaluate --scores 0.json .", "0.json exists and is no score file"),
        ("audit --id 1 --probe 0.json", "0.json exists"),
        ("compare \x1b[2J.json 0.json", r"\x1b[2J.json"),
    ],
)
def test_a_mistake_gets_one_clear_line_and_status_2(run, line, words):
    Path("broken.json").write_text("{")
    paraph.write(paraph.Signature([0, 1], [0, 1], t=[0, 0.01]), "dot.json")
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"error: {words}")


def test_a_fault_of_ours_is_never_taken_for_a_rejection(run, monkeypatch):
    monkeypatch.setattr("paraph.matching.Template.verify", lambda *_, **__: 1 / 0)
    assert run("compare 5.json 0.json")[0] == 2


@pytest.mark.parametrize("failure", [BrokenPipeError(errno.EPIPE, ""), EOFError(), SystemExit(1)])
def test_nor_is_a_failure_that_typer_would_end_with_1(run, monkeypatch, failure):
    monkeypatch.setattr("paraph.matching.Template.verify", Mock(side_effect=failure))
    for stream in ("stdout", "stderr"):  # Typer replaces them when a pipe closes.
        monkeypatch.setattr(sys, stream, getattr(sys, stream))
    assert run("compare 5.json 0.json")[0] == 2


@pytest.mark.parametrize(
    "line",
    [
        "calibrate . -o new.json",
        "tune . --method events -o new.json",
        "train . -o new.json",
        "evaluate . --scores new.csv",
        "explain 5.json 0.json -o new.html",
    ],
)
def test_a_folder_that_cannot_be_written_in_is_refused_before_the_work(run, monkeypatch, line):
    Path("ana").mkdir()
    for name, signature in {"1.json": Writer(1).sign(0), "forged.json": Writer(1).forge(0)}.items():
        paraph.write(signature, Path("ana", name))
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)
    assert run(line) == (2, "", "error: you may not write in .\n")


def test_an_earlier_output_of_the_same_kind_may_be_replaced(run):
    resolve("events").save("old.json")
    Path("old.csv").write_text("method,writer,source,probe,kind,draw,distance,score\n")
    Path("empty.csv").touch()
    for line in ("train -o old.json", "evaluate --scores old.csv", "evaluate --scores empty.csv"):
        assert run(f"{line} absent")[2].startswith("error: absent: there is no such folder")


def test_a_near_miss_is_not_printed_as_if_it_reached_the_threshold():
    decision = paraph.Decision(paraph.Reason.MISMATCH, 1.3996, 1.4, 1.0, ("shape",))
    assert decision_line(decision).startswith("rejected: score 1.3996, threshold 1.4000")


def test_commands_that_read_files_take_the_options_of_read():
    options = set(inspect.signature(paraph.read).parameters) - {"file"}
    assert set(inspect.signature(reads_files(lambda **reading: None)).parameters) == options


def test_the_demo_says_what_it_is_and_decides_rightly(run):
    assert "generated, not real" in run("demo")[1]
    shown = json.loads(run("demo --json")[1])
    reasons = [decision["reason"] for decision in shown["verify"].values()]
    assert reasons == ["match", "mismatch", "mismatch", "replay"]
    assert [found["writer"] for found in shown["identify"].values()] == ["writer-2", None]


def test_the_version_is_the_changelogs_latest(run):
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
    latest = changelog.split("\n## ")[1].split()[0]
    assert run("--version")[:2] == (0, f"paraph {latest}\n")


def test_importing_and_asking_for_help_load_no_heavy_library():
    program = (
        "import sys, paraph, paraph.cli\n"
        "try: paraph.cli.main()\n"
        "finally: print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", program, "--help"], capture_output=True, text=True)
    assert (done.returncode, "verify" in done.stdout) == (0, True)
    heavy = {"numba", "numpy", "scipy", "matplotlib", "sqlalchemy", "fastapi", "torch"}
    assert heavy & {*done.stderr.split()} == set()
