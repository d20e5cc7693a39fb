"""What every built-in method promises as a `Method`."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph import Method, Signature
from paraph.methods import resolve
from paraph.methods.events import Events
from paraph.methods.sampling import MAX_LENGTH
from paraph.methods.tolerance import Tolerance
from paraph.signature import MAX_POINTS
from paraph.synthesis import Writer

DEFAULTS = [Events(), Tolerance(), resolve("learned").method]
METHODS = [
    *DEFAULTS,
    Events(event_set="c", combine=True, ends=True, cutoff=10, rate=None),
    Tolerance(weights=[1] * 7, normalize="ned1", rate=None),
]


def matrix(method, probes, references):
    return method.distances(
        *([method.encode(each) for each in side] for side in (probes, references))
    )


@st.composite
def signatures(draw):
    count = draw(st.integers(1, 20))

    def channel(values):
        return st.lists(values, min_size=count, max_size=count)

    numbers = channel(st.floats(-1e18, 1e18))
    t = st.none() | channel(st.sampled_from([0, 1e-9, 0.01, 500])).map(np.cumsum)
    parts = numbers, numbers, t, st.none() | numbers, st.none() | channel(st.integers(0, 1))
    return Signature(*map(draw, parts))


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.version)
class TestEverySetting:
    @given(probe=signatures(), reference=signatures())
    def test_any_pair_has_a_finite_distance_that_its_alignment_adds_up_to(
        self, method, probe, reference
    ):
        a, b = method.encode(probe), method.encode(reference)
        found = method.distances([a], [b]).item()
        assert 0 <= found < np.inf
        scripts = method.align(a, b).values()
        assert sum(script.distance for script in scripts) == pytest.approx(found)
        assert sum(script.costs.sum() for script in scripts) == pytest.approx(found)
        assert method.summarize(a).shape == method.summarize(b).shape
        assert np.linalg.norm(method.summarize(a)) == pytest.approx(1)

    def test_settings_survive_json_and_a_process_pool(self, method):
        assert isinstance(method, Method)
        matrix(method, *[[Writer(0).sign(0)]] * 2)
        loaded = type(method).from_settings(json.loads(json.dumps(method.settings())))
        for twin in (loaded, pickle.loads(pickle.dumps(method))):
            assert (twin.settings(), twin.version) == (method.settings(), method.version)

    @pytest.mark.parametrize("stroke", [None, np.arange(MAX_POINTS)])
    def test_the_longest_signature_has_sequences_of_bounded_length(self, method, stroke):
        x, y, p = np.random.default_rng(0).random((3, MAX_POINTS))
        encoding = method.encode(Signature(x, y, np.linspace(0, 119, MAX_POINTS), p, stroke))
        scripts = method.align(encoding, encoding).values()
        assert all(script.probe.max(initial=0) < MAX_LENGTH for script in scripts)


@pytest.mark.parametrize("method", DEFAULTS, ids=lambda method: method.name)
class TestDefaults:
    @pytest.mark.parametrize("rate", [50, 200, 500])
    def test_the_sample_rate_hardly_matters(self, method, rate):
        def mean_distance(rate):
            writers = map(Writer, range(8))
            return np.mean([matrix(method, [w.sign(1, rate=rate)], [w.sign(0)]) for w in writers])

        assert mean_distance(rate) == pytest.approx(mean_distance(100), rel=0.1)

    def test_position_size_and_pressure_range_do_not_matter(self, method):
        one = Writer(2).sign(0)
        moved = Signature(
            one.x * 40 + 900, one.y * 40 - 7, one.t + 5, one.pressure * 1023, one.stroke
        )
        assert matrix(method, [moved], [one]).item() == pytest.approx(
            0, abs=1e-5 if method.name == "learned" else 1e-9
        )

    def test_distances_and_summaries_tell_writers_apart(self, method):
        probes, references = ([Writer(seed).sign(n) for seed in range(8)] for n in (0, 1))
        a, b = (
            np.array([method.summarize(method.encode(s)) for s in side])
            for side in (probes, references)
        )
        assert matrix(method, probes, references).argmin(axis=1).tolist() == list(range(8))
        assert np.mean((a @ b.T).argmax(axis=1) == range(8)) >= 0.75
