from statistics import NormalDist

import numpy as np
import pytest

from paraph.evaluation import WriterDistances
from paraph.methods.calibration import KNOTS
from paraph.signature import Evidence
from paraph.training.scales import fit_calibration

SHARES = 10.0 ** -np.array(KNOTS)


def writers(forged):
    """Each row gives the distances of one writer's forgeries, to every reference alike."""
    genuine = 0.3 * (1 - np.eye(3))
    return {
        str(at): WriterDistances(None, genuine, np.outer(own, np.ones(3)), np.full((5, 3), 3.0))
        for at, own in enumerate(forged)
    }


def bars(**levels):
    measured = {Evidence[name.upper()]: writers(forged) for name, forged in levels.items()}
    calibration = fit_calibration("made up", measured)
    return [np.array(calibration.scale(level, 1).distances) for level in measured]


def passing(forged, bar):
    return (forged[..., None] < bar).mean(axis=(0, 1))


def test_many_writers_give_the_true_quantiles():
    (bar,) = bars(shape=np.random.default_rng(0).lognormal(0, 0.1, (100, 100)))
    true = np.exp([NormalDist(0, 0.1).inv_cdf(share) for share in SHARES])
    np.testing.assert_allclose(bar, true, rtol=0.015)


def test_a_corpus_that_lacks_the_easiest_writers_still_allows_for_them():
    rng = np.random.default_rng(0)
    ease = np.sort(rng.normal(0, 0.1, (40, 1)), axis=0)
    forged = np.exp(ease + rng.normal(0, 0.02, (40, 20)))
    (bar,) = bars(shape=forged[3:])
    assert bar[-1] < forged[3:].min()


def test_the_rates_hold_where_forgeries_are_not_log_normal():
    forged = np.random.default_rng(0).lognormal(0, 0.02, (40, 20))
    forged[:, 0] *= 0.5
    (bar,) = bars(shape=forged)
    assert (passing(forged, bar * 0.9999) <= SHARES).all()


def test_a_long_tail_of_far_forgeries_does_not_raise_the_bar():
    forged = 1 / np.random.default_rng(0).normal(1, 0.3, (100, 100)).clip(min=0.05)
    (bar,) = bars(shape=forged)
    assert (passing(forged, bar) > SHARES / 4).all()


@pytest.mark.parametrize(("unit", "power"), [(0.5, 1), (2, 2), (1, 0.5)])
def test_trying_with_and_without_pressure_gives_the_stated_rates_in_all(unit, power):
    timed, pressed = np.random.default_rng(0).lognormal(0, 0.1, (2, 40, 100))
    timed = unit * timed**power
    _, timing, pressure = bars(shape=timed, timing=timed, pressure=pressed)
    either = (timed[..., None] < timing) | (pressed[..., None] < pressure)
    assert (either.mean(axis=(0, 1)) <= SHARES).all()
    assert (np.minimum(passing(timed, timing), passing(pressed, pressure)) > SHARES / 4).all()
