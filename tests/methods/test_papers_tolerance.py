import numpy as np
import pytest

from paraph import Signature, distance
from paraph.errors import InvalidArgument
from paraph.methods.tolerance import FEATURES, Tolerance, features
from paraph.synthesis import Writer

PROBE, REFERENCE = Writer(3).signatures(2)


def between(method, probe, reference):
    return method.distances([method.encode(probe)], [method.encode(reference)]).item()


def test_the_seven_features_are_scaled_within_the_signature():
    found = features(Signature([0, 3, 3, 6], [5, 9, 11, 11], [0, 0.01, 0.02, 0.03], [1, 2, 5, 3]))
    expected = {
        "X": [0, 0.5, 0.5, 1],
        "Y": [0, 2 / 3, 1, 1],
        "P": [0, 0.25, 1, 0.5],
        "Vh": [1, 0, 1],
        "Vv": [1, 0.5, 0],
        "Vt": [1, 0, 1 / 3],
        "Pch": [0.6, 1, 0],
    }
    assert found.keys() == expected.keys()
    for name in FEATURES:
        assert found[name] == pytest.approx(expected[name]), name


def test_a_constant_feature_is_zero_despite_rounding():
    assert not features(Signature(np.arange(90) * 0.1, np.zeros(90)), rate=70)["Vh"].any()


@pytest.mark.parametrize("normalize", ["ned1", "ned2", "ngld"])
def test_the_distance_is_the_weighted_sum_over_features(normalize):
    a, b = features(PROBE), features(REFERENCE)
    options = {"tolerance": 0.05, "delete": 0.75, "insert": 0.5, "normalize": normalize}
    parts = [distance.edit(a[name], b[name], **options) for name in ("X", "Y", "P")]
    method = Tolerance(normalize=normalize, rate=None)
    assert between(method, PROBE, REFERENCE) == pytest.approx(np.dot(parts, [0.2, 0.4, 0.4]))


def test_without_pressure_the_other_weights_are_rescaled_pair_by_pair():
    method, bare = Tolerance(), PROBE.replace(pressure=None)
    found = method.distances(
        [method.encode(bare), method.encode(PROBE)], [method.encode(REFERENCE)]
    )
    rescaled = Tolerance(weights={"X": 1 / 3, "Y": 2 / 3})
    expected = between(rescaled, PROBE, REFERENCE), between(method, PROBE, REFERENCE)
    assert found[:, 0] == pytest.approx(expected)


def test_pressure_alone_cannot_match_a_signature_that_lacks_it():
    bare = PROBE.replace(pressure=None)
    assert between(Tolerance(weights={"P": 1}), bare, bare) == 1


@pytest.mark.parametrize(
    "settings",
    [
        {"tolerance": -0.1},
        {"tolerance": "0.05"},
        {"replace": float("inf")},
        {"delete": 0, "insert": 0},
        {"normalize": None},
        {"weights": {"Z": 1}},
        {"weights": {"X": 0}},
        {"weights": [1, 2]},
        {"weights": "1111111"},
        {"rate": 0},
    ],
)
def test_bad_tolerance_settings_are_refused(settings):
    with pytest.raises(InvalidArgument):
        Tolerance(**settings)
