import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from store.kit import ANA, BEN, STRANGER, signed

import paraph
from paraph.cli import main


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run a command among the files ana/0.json and so on. Return its status and output."""
    for name, seed, count in (("ana", ANA, 7), ("ben", BEN, 4), ("cy", STRANGER, 1)):
        (tmp_path / name).mkdir()
        for number in range(count):
            paraph.write(signed(seed, number), tmp_path / name / f"{number}.json")
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["paraph", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return stop.value.code, json.loads(out) if "--json" in line else out or err

    return run


ENROLL = "enroll ana ana/0.json ana/1.json ana/2.json ana/3.json"


def test_enroll_verify_and_identify(run):
    assert run(ENROLL)[1].startswith("enrolled ana from 4 references")
    status, decision = run("verify ana ana/5.json --threshold -9 --context o-1 --json")
    assert (status, decision["accepted"], decision["context"]) == (0, True, "o-1")
    assert run("verify ana ana/5.json")[1].startswith("rejected as a copy")
    assert run("verify ana ben/0.json")[0] == 1
    assert run("identify ana/6.json --json")[1]["writer"] == "ana"
    status, found = run("identify ana/6.json cy/0.json --json")
    assert (status, [each["writer"] for each in found]) == (1, ["ana", None])
    assert run("audit --context o-1 --json")[1][0]["id"] == decision["id"]


def test_identify_waits_for_reindex_under_a_new_model(run, monkeypatch):
    monkeypatch.setattr("paraph.store.identifying.WAITED_FOR", 0)
    monkeypatch.setattr("paraph.store.reindexing.Reindexer.start", lambda *_: None)
    run(ENROLL)
    search = "identify ana/6.json --method events --threshold -99"
    status, message = run(search)
    assert (status, "not ready" in message, "paraph reindex" in message) == (2, True, True)
    assert run(f"{search} --exhaustive")[0] == 0
    assert run("reindex --method events --json") == (0, {"writers": 1})
    assert run(search)[0] == 0


def test_a_mistake_gets_one_line_and_makes_no_store_or_key(run):
    Path("bad.json").write_text("{")
    paraph.write(paraph.Signature([0, 1], [0, 1], t=[0, 0.01]), "dot.json")
    for line in (
        "enroll ana ana/0.json bad.json",
        "enroll ana ana/0.json dot.json",
        "enroll ana ana/0.json ana/0.json",
        "enroll ana ana/0.json --add",
        "enroll ana ana/0.json --method guesswork",
        "verify ana ana/0.json",
        "identify ana/0.json",
        "erase ana",
        "writers",
        "configure --audit-days 0",
        "keys create root",
        "backup saved",
        "restore saved",
    ):
        status, message = run(line)
        assert (status, message.count("\n")) == (2, 1), line
    assert list(Path(os.environ["PARAPH_STORE"]).parent.iterdir()) == []


def test_looking_after_writers(run):
    assert "1 of 3" in run("enroll ana ana/0.json")[1]
    assert "needs more references" in run("writers")[1]
    run("enroll ana ana/1.json ana/2.json")
    assert run("enroll ana ana/3.json")[0] == 2
    first = run("enroll ana ana/3.json --add --json")[1]["references"][0]
    assert first in run("writers ana")[1]
    assert run(f"remove ana {first}")[0] == 0
    assert run("configure --lockout-after 1 --probe-days 1 --json")[1]["lockout_after"] == 1
    decision = run("verify ana ben/0.json --json")[1]
    assert "try again in" in run("verify ana ana/5.json")[1]
    assert "locked for" in run("writers")[1]
    run("unlock ana")
    assert run("writers ana --json")[1]["retry_after"] is None
    assert "mismatch" in run(f"audit --id {decision['id']} --probe kept.json")[1]
    assert paraph.read("kept.json") == signed(BEN, 0)
    assert run("erase ana")[0] == run("prune")[0] == 0
    assert run("verify ana ana/5.json") == (2, "error: nobody called 'ana' is enrolled\n")


def test_bulk_enrolment_backup_and_keys(run):
    status, text = run("enroll-all . --references 3")
    assert (status, text.splitlines()[-1]) == (2, "enrolled 2 of 3 writers")
    assert "refused writer cy" in text
    key = run("keys create verify,enroll --label shop --json")[1]
    assert key["secret"] not in run("keys list")[1]
    assert run(f"keys revoke {key['id']}")[0] == 0
    assert run("keys list --json")[1][0]["revoked_at"]
    assert run("backup saved --json")[1]["writers"] == run("keys rotate --json")[1]["writers"] == 2
    assert run("restore saved")[0] == 2
    assert run("restore saved --store new.db") == (0, "restored 2 writers\n")
    assert len(run("keys generate")[1].strip()) == 64


def test_verify_imports_nothing_that_it_does_not_use(run):
    run(ENROLL)
    script = "import sys, atexit, paraph.cli; atexit.register(lambda: print(*sys.modules)); "
    command = [sys.executable, "-c", script + "paraph.cli.main()", "verify", "ana", "ben/0.json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    unused = {"alembic", "sqlalchemy.orm", "rich", "psycopg", "matplotlib", "torch"}
    assert unused.isdisjoint(done.stdout.split())
