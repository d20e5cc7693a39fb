"""Each page's `python` and `sh` examples, run in order, among the files and names they assume."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from docs.manual import PAGES, examples
from typer.testing import CliRunner

import paraph
from paraph.cli import app
from paraph.synthesis import Writer

ELSEWHERE = {
    "docs/integration.md",  # It needs a service and a browser: tests/server/test_server_docs.py.
    "docs/distance.md",  # Doctests: tests/distance/test_distance_calls.py.
    "docs/model.md",  # These two take minutes: tests/training makes the same calls, cut short.
    "docs/tuning.md",
}
RUN = [
    page
    for page in PAGES
    if page not in ELSEWHERE and {"python", "sh"} & dict(examples(page)).keys()
]


def run(line):
    """Run a command as a shell would, but in this process, since starting one takes a second."""
    program, *words = shlex.split(line, comments=True)
    assert program == "paraph", f"mark this example `console`: {line}"
    expanded = [str(each) for word in words for each in matches(word) or [word]]
    result = CliRunner().invoke(app, expanded, catch_exceptions=False)
    assert result.exit_code in (0, 1), f"{line}\n{result.output}"
    if promised := re.search(r"# prints: (.*)", line):
        assert result.stdout.startswith(promised[1]), line


def matches(word):
    return re.search(r"[*[]", word) and sorted(Path().glob(word))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    run(f"paraph demo --files {shlex.quote(str(folder))}")
    return folder


@pytest.fixture
def given(corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").symlink_to(corpus)
    references, probe = Writer(1).signatures(5), Writer(1).sign(5)
    for number, reference in enumerate(references, 1):
        paraph.write(reference, f"ana-{number}.json")
    for name in ("probe.json", "probe.csv"):
        paraph.write(probe, name)
    return {
        "np": np,
        "paraph": paraph,
        "references": references,
        "probe": probe,
        "signature": probe,
        "content": Path("probe.csv").read_bytes(),
        "my_distance": lambda probe, reference: abs(len(probe) - len(reference)),
    }


@pytest.mark.parametrize("page", RUN)
def test_examples_run(page, given, capsys):
    if page in ("docs/operations.md", "docs/scaling.md"):
        run("paraph enroll ana ana-*.json")
    for language, example in examples(page):
        if language == "python":
            exec(compile(example, page, "exec"), given)
            printed, promised = capsys.readouterr().out, re.findall(r"# prints: (.*)", example)
            assert not promised or printed.splitlines() == promised
        elif language == "sh":
            for line in filter(None, example.splitlines()):
                run(line)
