import copy
import dataclasses
from datetime import UTC, datetime
from xml.etree import ElementTree

import numpy as np
import pytest

from paraph import Signature
from paraph.errors import InvalidSignature, LimitExceeded
from paraph.signature import MAX_PAUSE, MAX_POINTS, AirPath, Evidence, steady_clock
from paraph.synthesis import Writer, devices

PLAIN = {"x": [0, 1, 2], "y": [0, 1, 0], "t": [0, 0.01, 0.02]}


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"x": [], "y": [], "t": []}, "no pen-down points"),
        ({"y": [0, 1]}, "y has 2 values for 3 points"),
        ({"x": [0, np.nan, 2]}, "x is missing, infinite or out of range at point 2"),
        ({"pressure": [0, 1, np.inf]}, "pressure is missing.* at point 3"),
        ({"x": [0, 1, 10**400]}, "x must be a sequence of numbers"),
        ({"x": ["a", "b", "c"]}, "x must be a sequence of numbers"),
        ({"x": np.array([0, 1j, 2])}, "x must be a sequence of numbers"),
        ({"t": np.arange(3).astype("timedelta64[ms]")}, "t must be a sequence of numbers"),
        ({"x": [[0, 1, 2]]}, "one dimension"),
        ({"t": [0, 2, 1]}, "backwards at point 3"),
        ({"channels": [1, 2, 3]}, "channels must map names"),
        ({"channels": {1: [1, 2, 3]}}, "channels must map names"),
        ({"units_per_mm": "ten"}, "units_per_mm"),
        ({"units_per_mm": 1e300}, "units_per_mm"),
        ({"device": 5}, "device must be"),
        ({"recorded_at": "today"}, "recorded_at must be"),
        ({"air": [[0, 0]]}, "air must be"),
        ({"air": AirPath([0], [0], None, [4])}, "indices of points"),
        ({"air": AirPath([0, 0], [0, 0], None, [2, 1])}, "indices of points"),
    ],
)
def test_what_is_no_trajectory_is_refused(fault, words):
    with pytest.raises(InvalidSignature, match=words):
        Signature(**PLAIN | fault)


def test_the_limit_on_points_is_exact():
    assert len(Signature(*np.zeros((2, MAX_POINTS)))) == 50_000
    with pytest.raises(LimitExceeded):
        Signature(*np.zeros((2, MAX_POINTS + 1)))


def test_nothing_changes_a_signature():
    x = np.array([0.0, 1, 2])
    signature = Signature(**PLAIN | {"x": x}, channels={"twist": x})
    x[0] = 9
    assert signature.x[0] == signature.channels["twist"][0] == 0
    for values in (signature.x, signature.stroke, steady_clock(signature)):
        with pytest.raises(ValueError, match="read-only"):
            values[0] = 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        signature.x = x


def test_constant_pressure_is_absent_and_strokes_are_renumbered():
    signature = Signature(**PLAIN, pressure=[0.5] * 3, stroke=[7, 3, 3])
    assert signature.pressure is None
    assert (signature.stroke.tolist(), signature.strokes) == ([0, 1, 1], [slice(0, 1), slice(1, 3)])


def test_equality_is_of_what_was_recorded():
    extras = {"channels": {"twist": [1, 2, 3]}, "recorded_at": datetime(2026, 1, 1, tzinfo=UTC)}
    signature = Signature(**PLAIN, **extras, air=AirPath([5], [5], [0.015], [2]))
    steady_clock(signature)
    assert len({signature, copy.deepcopy(signature), signature.replace(source="a.json")}) == 1
    for change in ({"y": [0, 2, 0]}, {"t": None}, {"air": None}, {"channels": None}):
        assert signature.replace(**change) != signature


def test_no_pen_data_is_in_a_repr_or_an_error():
    assert repr(Signature([271828, 1], [0, 1])) == "<Signature of 2 points in 1 strokes>"
    with pytest.raises(InvalidSignature) as refusal:
        Signature([271828, "x314159"], [0, 1])
    assert "314159" not in str(refusal.value)
    assert refusal.value.__suppress_context__


def test_the_drawing_is_upright_and_shows_a_dot():
    (path,) = ElementTree.fromstring(Signature([0, 0, 10], [10, 0, 0], stroke=[0, 0, 1]).to_svg())
    assert path.get("d") == "M8.0 8.0L8.0 8.0 8.0 408.0M408.0 408.0L408.0 408.0"


def test_the_clock_evens_out_batched_stamps_and_caps_pauses():
    t = np.arange(200) // 2 * 0.02 + np.repeat([0, 30], 100)
    steps = np.diff(steady_clock(Signature(t, t, t, stroke=np.repeat([0, 1], 100))))
    assert steps[99] == pytest.approx(MAX_PAUSE)
    assert np.delete(steps, 99) == pytest.approx(0.01, rel=0.1)
    assert (np.diff(steady_clock(Signature([0, 1, 2], [0, 1, 2], [5, 5, 5]))) > 0).all()


def test_evidence_is_what_all_share_and_hides_the_rest():
    whole = Writer(1).sign(0)
    timed, untimed = whole.replace(pressure=None), whole.replace(t=None)
    assert Evidence.shared_by([whole]).channels == ("shape", "timing", "pressure")
    assert Evidence.shared_by([whole, timed]) is Evidence.TIMING
    assert Evidence.shared_by([whole, untimed]) is Evidence.SHAPE
    assert Evidence.TIMING.restrict(whole).pressure is None
    traced, denser = map(Evidence.SHAPE.restrict, (whole, devices.resampled(whole, 400)))
    assert (traced.t, traced.pressure) == (None, None)
    assert len(denser) == pytest.approx(len(traced), rel=0.03)
