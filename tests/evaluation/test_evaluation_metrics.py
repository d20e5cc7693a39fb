import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyeer.eer_stats import calculate_roc, get_eer_values

from paraph.errors import InvalidArgument
from paraph.evaluation import eer_interval, equal_error, frr_at_far

SCORES = st.lists(st.integers(0, 12), min_size=1, max_size=40)


def pyeer(genuine, forged):
    thresholds, far, frr = calculate_roc(genuine, forged)
    at, _, _, eer = get_eer_values(far, frr)
    return eer, thresholds[at]


@pytest.mark.parametrize("seed", range(30))
def test_the_eer_and_its_threshold_equal_pyeers(seed):
    rng = np.random.default_rng(seed)
    # Sizes that are powers of two keep pyeer's comparisons of rates free of rounding.
    genuine, forged = rng.normal(seed % 5, 1, 64), rng.normal(0, 1, 512)
    if seed % 2:
        genuine, forged = genuine.round(1), forged.round(1)
    found = equal_error(genuine, forged)
    assert (found.eer, found.threshold) == pytest.approx(pyeer(genuine, forged))


@given(SCORES, SCORES)
def test_the_error_counts_are_those_at_the_threshold(genuine, forged):
    found = equal_error(genuine, forged)
    assert found.false_accepts == sum(score >= found.threshold for score in forged)
    assert found.false_rejects == sum(score < found.threshold for score in genuine)


def test_the_eer_of_perfect_and_of_useless_scores():
    assert equal_error([2, 3], [0, 1]) == (0, 2, 0, 0)
    assert equal_error([1, 1], [1, 1, 1]).eer == 0.5


@pytest.mark.parametrize("genuine", [[], [1, float("nan")], [float("-inf"), 1]])
def test_missing_scores_are_refused(genuine):
    with pytest.raises(InvalidArgument):
        equal_error(genuine, [0])


@given(SCORES, SCORES, st.sampled_from([0.1, 0.25, 0.5]))
def test_frr_at_far_is_the_least_over_all_thresholds(genuine, forged, far):
    allowed = [t for t in range(14) if np.mean(np.array(forged) >= t) <= far]
    least = np.mean(np.array(genuine) < min(allowed))
    assert frr_at_far(genuine, forged, far) == (least if len(forged) * far >= 1 else None)


def test_the_interval_equals_a_plain_bootstrap_over_writers():
    rng = np.random.default_rng(0)
    writers, genuine = np.arange(20).repeat(60), np.tile(np.arange(60) < 20, 20)
    scores = rng.normal(size=1200) + genuine * rng.normal(2.5, 1, 20)[writers]
    drawn = (scores.reshape(20, 60)[rng.integers(20, size=20)] for _ in range(1000))
    plain = np.quantile([equal_error(s[:, :20], s[:, 20:]).eer for s in drawn], (0.025, 0.975))
    assert eer_interval(scores, genuine, writers) == pytest.approx(plain, abs=0.01)
    assert eer_interval(scores, genuine, writers * 0) is None
