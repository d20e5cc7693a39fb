import json
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from formats.pens import INK, svc, svc2004
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from paraph import Signature, loads, read, write
from paraph.cli import app
from paraph.errors import FormatError, InvalidArgument, LimitExceeded
from paraph.formats import WRITABLE, dumps


@st.composite
def signatures(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    count, size = draw(st.integers(2, 60)), draw(st.sampled_from([1e-3, 1, 1e5]))
    x, y = np.cumsum(random.uniform(0.5, 1, (2, count)) * [[size], [-size]], axis=1)
    lifts = random.random(count) < 0.2
    t = (random.uniform(0.002, 0.02, count) + lifts * random.uniform(0, 9, count)).cumsum()
    pressure = random.random(count) * (random.random(count) < 0.9) + np.eye(count)[1]
    return Signature(
        x,
        y,
        t if draw(st.booleans()) else None,
        pressure * size if draw(st.booleans()) else None,
        lifts.cumsum(),
        units_per_mm=draw(st.sampled_from([None, size, 100 * size])),
    )


def unit_sized(*channels):
    values = np.array(channels)
    return (values - values[:, :1]) / np.ptp(values, axis=1).max()


@pytest.mark.parametrize("format", WRITABLE)
@given(signature=signatures())
def test_direction_time_strokes_and_pressure_survive(format, signature):
    copy = loads(dumps(signature, format))
    assert copy.strokes == signature.strokes
    assert np.allclose(unit_sized(copy.x, copy.y), unit_sized(signature.x, signature.y), atol=2e-3)
    assert (copy.t is None, copy.pressure is None) == (
        signature.t is None,
        signature.pressure is None,
    )
    if copy.t is not None:
        assert np.allclose(copy.t - copy.t[0], signature.t - signature.t[0], atol=1e-3)
    if copy.pressure is not None:
        assert np.allclose(unit_sized(copy.pressure), unit_sized(signature.pressure), atol=1e-3)


@given(signature=signatures(), device=st.text())
def test_our_json_is_exact(signature, device):
    signature = signature.replace(device=device, recorded_at=datetime(2026, 1, 2, tzinfo=UTC))
    assert loads(dumps(signature)) == signature


def test_our_json_keeps_hover_and_angles():
    signature = loads(svc())
    assert len(signature.air) == 9
    assert loads(dumps(signature)) == signature


def test_version_1_opens_and_a_later_one_is_refused():
    text = '{"format":"paraph","version":1,"x":[1,2],"y":[3,4],"t":[5,5.5],"stroke":[0,1]}'
    assert loads(text) == Signature([1, 2], [3, 4], [5, 5.5], stroke=[0, 1])
    with pytest.raises(FormatError, match="newer paraph"):
        loads(text.replace('"version":1', '"version":2'))


def test_a_failed_write_leaves_the_old_file_alone(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    folder = tmp_path / "out"
    folder.mkdir()
    write(INK, folder / "a.csv")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(FormatError, match="No space"):
        write(INK.replace(t=None), folder / "a.csv")
    assert [read(path) for path in folder.iterdir()] == [INK]


def test_convert_writes_what_it_can_and_replaces_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/ana").mkdir(parents=True)
    Path("in/ana/1.txt").write_text(svc2004())
    Path("in/bad.txt").write_text("nothing")
    result = CliRunner().invoke(app, ["convert", "in", "out", "--to", "inkml", "--json"])
    assert (result.exit_code, json.loads(result.stdout)["failed"]) == (2, ["in/bad.txt"])
    assert read("out/ana/1.inkml") == read("in/ana/1.txt")
    again = CliRunner().invoke(app, ["convert", "in/ana/1.txt", "out/ana/1.inkml"])
    assert isinstance(again.exception, InvalidArgument)


@pytest.mark.parametrize("format", ["inkml", "signature_pad"])
def test_more_strokes_than_could_be_read_back_are_not_written(format):
    dots = np.arange(10_001)
    with pytest.raises(LimitExceeded, match="10,000 strokes"):
        dumps(Signature(dots, dots, stroke=dots), format)


def test_show_tells_what_recorded_a_signature_and_when(tmp_path):
    write(INK.replace(device="pad", recorded_at=datetime(2026, 1, 2)), tmp_path / "a.json")
    shown = CliRunner().invoke(app, ["show", str(tmp_path / "a.json")]).stdout
    assert "recorded: pad, 2026-01-02T00:00:00" in shown


def test_show(tmp_path):
    write(INK, tmp_path / "a.csv")
    arguments = ["show", str(tmp_path / "a.csv"), "--svg", str(tmp_path / "a.svg")]
    facts = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert (facts["points"], facts["strokes"], facts["rate"]) == (90, 3, 100)
    assert facts["events"] in CliRunner().invoke(app, arguments).stdout
    assert (tmp_path / "a.svg").read_text() == INK.to_svg()
