"""The learned method's summary, on symbols that no weights gave."""

import numpy as np
import pytest

from paraph.methods.learned.network import DIMENSIONS
from paraph.methods.learned.summary import summary


def symbols(pace=1.0, count=120):
    """A closed course at an uneven pace, whose gap costs follow the distance covered."""
    along = np.linspace(0, 1, count + 1)[1:] ** pace
    vectors = np.sin(np.outer(along, np.arange(1, DIMENSIONS + 1)) * 2 * np.pi)
    return np.column_stack((vectors, np.diff(along, prepend=0) * count)).astype(np.float32)


def test_stored_summaries_still_mean_the_same():
    """If these values must change, raise `Learned.revision`, so that stores reindex."""
    assert summary(symbols())[:4].tolist() == pytest.approx(
        [-0.07482, 0.03215, 0.06185, 0.01813], abs=1e-4
    )


def test_neither_the_network_s_scale_nor_the_pace_matters():
    assert summary(symbols()) @ summary(symbols() * 7) == pytest.approx(1, abs=1e-4)
    assert summary(symbols()) @ summary(symbols(1.3, 200)) > 0.9


def test_the_order_matters():
    assert summary(symbols()) @ summary(symbols()[::-1]) < 0.3


def test_symbols_that_never_vary_give_a_unit_vector():
    assert np.linalg.norm(summary(np.ones((4, DIMENSIONS + 1), np.float32))) == pytest.approx(1)
