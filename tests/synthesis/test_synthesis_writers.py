from statistics import NormalDist
from xml.etree import ElementTree

import numba
import numpy as np
import pytest

from paraph.errors import InvalidArgument
from paraph.synthesis import HardWriter, Writer, devices, marks
from paraph.synthesis.__main__ import sheet
from paraph.synthesis.movement import ARC, perform


def test_a_signature_depends_on_its_arguments_alone():
    used = Writer(3)
    used.signatures(4), used.forge(1)
    assert used.sign(2, sitting=1) == Writer(3).sign(2, sitting=1)
    assert used.forge(6) == Writer(3).forge(6)
    assert used.signatures(3) == [Writer(3).sign(n) for n in range(3)]


def test_every_argument_changes_the_signature():
    made = [Writer(w).sign(n, sitting=s) for w in (0, 1, 2**70) for n in (0, 1) for s in (0, 1)]
    made += [Writer(w).forge(n) for w in (0, 1) for n in (0, 1, 5)]
    assert len(set(made)) == len(made)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Writer(-1),
        lambda: Writer(None),
        lambda: Writer(1.5),
        lambda: Writer(0).sign(-1),
        lambda: Writer(0).sign(0, sitting=-1),
        lambda: Writer(0).forge(-1),
        lambda: Writer(0).sign(0, rate=0),
        lambda: Writer(0).forge(0, rate=float("nan")),
        lambda: Writer(0).sign(0, rate="100"),
        lambda: Writer(0).signatures("5"),
        lambda: HardWriter(0).forge(None),
        lambda: devices.in_browser(Writer(0).sign(0), 7),
        lambda: devices.turned("a.json", 5),
        lambda: marks.circle(None),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InvalidArgument):
        call()


def test_every_writer_makes_a_whole_signature():
    for writer in map(Writer, range(500)):
        for signature in (writer.sign(0), writer.forge(0)):
            assert 0.5 < signature.duration < 15
            assert 10 < np.ptp(signature.x) < 250
            assert 0 < signature.pressure.min() < signature.pressure.max() <= 1
            lifted = np.diff(signature.stroke) > 0
            assert np.diff(signature.t)[~lifted] == pytest.approx(0.01)


def test_the_rate_samples_one_movement():
    slow, fast = Writer(8).sign(0, rate=50), Writer(8).sign(0, rate=200)
    shared = np.isin(fast.t.round(6), slow.t.round(6))
    assert len(fast) == pytest.approx(4 * len(slow), rel=0.1)
    assert fast.x[shared] == pytest.approx(slow.x, abs=0.15)
    assert fast.pressure[shared] == pytest.approx(slow.pressure)


def test_one_arc_follows_its_circle_at_a_lognormal_speed():
    plan = np.array([(-50, 0, -1, 1, 1, 0.1, 0.3, 0.5), (50, np.pi, 1, 1, 1, 0.1, 0.3, 0.5)], ARC)
    arc = perform(plan, np.random.default_rng(0), 50, tremor=0)
    assert np.hypot(arc.x, arc.y) == pytest.approx(50, abs=0.1)
    delay = 0.1 / 0.3
    age = np.maximum(1 + (arc.t - 0.5) / delay, 1e-9)
    covered = [NormalDist(0, 0.3).cdf(value) for value in np.log(age)]
    assert np.arccos((-arc.x / 50).clip(-1, 1)) / np.pi == pytest.approx(covered, abs=0.02)
    assert arc.y.min() < -49  # Anticlockwise from the left passes underneath.


def test_forgers_are_often_slower_but_not_always():
    writers = [Writer(seed) for seed in range(200)]
    slower = np.mean([each.forge(0).duration > each.sign(0).duration for each in writers])
    assert 0.65 < slower < 0.9


@numba.njit
def dtw(a, b):
    table = np.full((len(a) + 1, len(b) + 1), np.inf)
    table[0, 0] = 0
    for i in range(len(a)):
        for j in range(len(b)):
            step = a[i] - b[j]
            cost = np.sqrt(step.real**2 + step.imag**2)
            table[i + 1, j + 1] = cost + min(table[i, j], table[i, j + 1], table[i + 1, j])
    return table[-1, -1] / (len(a) + len(b))


def velocity(signature):
    ink = signature.x + 1j * signature.y
    steps = np.concatenate([np.gradient(ink[s]) for s in signature.strokes if len(ink[s]) > 1])
    return steps / np.sqrt(np.mean(np.abs(steps) ** 2))


def equal_error_rate(genuine, forged):
    genuine, forged = np.ravel(genuine), np.ravel(forged)
    return min(max(np.mean(genuine > bar), np.mean(forged <= bar)) for bar in genuine)


def test_plain_dtw_finds_writers_about_as_hard_as_people():
    rows, nearest_pairs = [], []
    for seed in range(1000, 1060):
        writer = Writer(seed)
        references = [velocity(each) for each in writer.signatures(5)]
        probes = [writer.sign(n) for n in range(5, 10)]
        probes += [writer.sign(n, sitting=1) for n in range(10)]
        probes += [writer.forge(n) for n in range(20)]
        probes += [Writer(seed + 100 * n).sign(0) for n in range(1, 11)]
        nearest = [min(dtw(a, b) for b in references if b is not a) for a in references]
        distances = [min(dtw(a, b) for b in references) for a in map(velocity, probes)]
        rows.append(distances / np.sqrt(np.mean(nearest)))
        nearest_pairs.append(min(nearest))
    today, later, skilled, random = np.split(np.array(rows), [5, 15, 35], axis=1)
    rates = [equal_error_rate(np.hstack([today, later]), forged) for forged in (skilled, random)]
    print(f"EER: skilled {rates[0]:.1%}, random {rates[1]:.1%}")
    assert 0.03 < rates[0] < 0.08
    assert rates[1] < 0.01
    assert np.median(later) > 1.1 * np.median(today)
    assert min(nearest_pairs) > 0.04  # Nobody signs twice alike.


def test_the_sheet_shows_sixteen_signatures_and_says_that_they_are_generated():
    drawing = ElementTree.fromstring(sheet())
    assert len(drawing.findall("{*}path")) == 16
    assert any("Generated" in text.text for text in drawing.findall("{*}text"))
