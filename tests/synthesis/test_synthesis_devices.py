import numpy as np
import pytest
from numpy.random import default_rng

from paraph.errors import InvalidArgument, LimitExceeded
from paraph.signature import Signature
from paraph.synthesis import Writer, devices, marks

SIGNATURE = Writer(5).sign(0)
AWKWARD = {
    "one point": Signature([1], [2], [0]),
    "no time": SIGNATURE.replace(t=None),
    "no pressure": SIGNATURE.replace(pressure=None),
    "repeated stamps": SIGNATURE.replace(t=np.floor(SIGNATURE.t * 40) / 40),
    "stopped clock": SIGNATURE.replace(t=np.zeros(len(SIGNATURE))),
    "pen angles": SIGNATURE.replace(channels={"altitude": SIGNATURE.x}),
    "only dots": Signature([0, 5, 9], [0, 4, 1], [0, 1, 2], [1, 2, 3], stroke=[0, 1, 2]),
}
CHANGES = {
    "resampled": lambda each: devices.resampled(each, 60),
    "in_browser": lambda each: devices.in_browser(each, default_rng(0)),
    "turned": lambda each: devices.turned(each, 15),
    "with_noise": lambda each: devices.with_noise(each, 0.005, default_rng(0)),
    "first_half": marks.first_half,
    "with_scribble": lambda each: marks.with_scribble(each, default_rng(0)),
}


def ink(signature):
    return signature.x + 1j * signature.y


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
@pytest.mark.parametrize("signature", AWKWARD.values(), ids=AWKWARD)
def test_changes_are_seeded_and_invent_no_channel(change, signature):
    changed = change(signature)
    assert changed == change(signature)
    assert (changed.t is None) == (signature.t is None)
    assert changed.pressure is None or signature.pressure is not None


@pytest.mark.parametrize("rate", [50, 200, 500])
def test_resampling_agrees_with_recording_at_that_rate(rate):
    copy, exact = devices.resampled(SIGNATURE, rate), Writer(5).sign(0, rate=1000)
    assert np.diff(copy.t)[np.diff(copy.stroke) == 0] == pytest.approx(1 / rate)
    assert len(copy.strokes) == len(SIGNATURE.strokes)
    assert np.abs(ink(copy) - np.interp(copy.t, exact.t, ink(exact))).max() < 0.6
    assert np.abs(copy.pressure - np.interp(copy.t, exact.t, exact.pressure)).mean() < 0.01


def test_resampling_keeps_a_long_pause_and_draws_nothing_across_it():
    two = Signature([0, 1, 8, 9], [0, 0, 0, 0], [0, 0.1, 5, 5.1], stroke=[0, 0, 1, 1])
    copy = devices.resampled(two, 20)
    assert copy.t == pytest.approx([0, 0.05, 0.1, 5, 5.05, 5.1])
    assert copy.x == pytest.approx([0, 0.5, 1, 8, 8.5, 9])


def test_resampling_refuses_absurd_requests():
    with pytest.raises(InvalidArgument):
        devices.resampled(SIGNATURE, 0)
    with pytest.raises(LimitExceeded):
        devices.resampled(Signature(*[np.arange(50_000)] * 3), 1000)


def test_a_browser_records_whole_pixels_and_jittered_whole_milliseconds():
    seen = devices.in_browser(SIGNATURE, default_rng(1))
    assert seen.pressure is None
    assert seen.units_per_mm is None
    assert (ink(seen) == ink(seen).round()).all()
    assert 350 < seen.x.max() <= 600
    assert seen.t == pytest.approx(seen.t.round(3))
    steps = np.diff(seen.t)[np.diff(seen.stroke) == 0]
    assert steps.mean() == pytest.approx(1 / 60, rel=0.02)
    assert 0.001 < steps.std() < 0.005


def test_turning_is_anticlockwise_about_the_middle():
    assert ink(devices.turned(Signature([0, 2], [0, 0]), 90)) == pytest.approx([1 - 1j, 1 + 1j])


def test_noise_is_a_share_of_the_width():
    noisy = devices.with_noise(SIGNATURE, 0.005, default_rng(2))
    for moved in (noisy.x - SIGNATURE.x, noisy.y - SIGNATURE.y):
        assert moved.std() == pytest.approx(0.005 * np.ptp(SIGNATURE.x), rel=0.15)
