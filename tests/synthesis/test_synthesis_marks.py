import numpy as np
import pytest
from numpy.random import default_rng

from paraph.errors import InvalidArgument
from paraph.synthesis import Writer, marks


@pytest.mark.parametrize("mark", [marks.scribble, marks.line, marks.circle])
def test_a_mark_is_one_seeded_stroke_with_pressure(mark):
    drawn = mark(default_rng(0))
    assert drawn == mark(default_rng(0)) != mark(default_rng(1))
    assert len(drawn.strokes) == 1
    assert drawn.pressure is not None


@pytest.mark.parametrize("seconds", [0.1, 2, 60])
def test_a_scribble_lasts_as_long_as_asked(seconds):
    assert marks.scribble(default_rng(0), seconds).duration == pytest.approx(seconds, abs=0.011)


def test_an_endless_scribble_is_refused():
    with pytest.raises(InvalidArgument):
        marks.scribble(default_rng(0), 1e6)


@pytest.mark.parametrize("seed", range(10))
def test_lines_are_straight_and_circles_round(seed):
    line, circle = marks.line(default_rng(seed)), marks.circle(default_rng(seed))
    across, along = np.linalg.eigvalsh(np.cov(line.x, line.y))
    assert across < 0.001 * along
    x, y = (axis - (axis.min() + axis.max()) / 2 for axis in (circle.x, circle.y))
    assert np.hypot(x, y).std() < 0.1 * np.hypot(x, y).mean()
    assert np.ptp(np.unwrap(np.arctan2(y, x))) > 2 * np.pi


def test_the_first_half_is_a_prefix():
    whole = Writer(2).sign(0)
    half = marks.first_half(whole)
    assert len(half) == (len(whole) + 1) // 2
    assert (half.x == whole.x[: len(half)]).all()


def test_an_added_scribble_is_long_and_in_the_signatures_own_units():
    plain = Writer(2).sign(0, rate=200)
    own = plain.replace(x=plain.x * 100 + 5000, t=plain.t + 1e6, pressure=plain.pressure * 1023)
    both, count = marks.with_scribble(own, default_rng(0)), len(own)
    assert both.duration > 2 * own.duration
    assert len(both.strokes) == len(own.strokes) + 1
    assert np.diff(both.t[count:]) == pytest.approx(1 / 200, rel=1e-3)
    for name in ("x", "y", "pressure"):
        before, after = getattr(own, name), getattr(both, name)
        assert (after[:count] == before).all()
        assert np.percentile(after[count:], [0, 100]) == pytest.approx([before.min(), before.max()])
