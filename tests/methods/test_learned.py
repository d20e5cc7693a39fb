import subprocess
import sys

import numpy as np
import pytest

from paraph import Signature
from paraph.errors import MethodError
from paraph.methods import resolve
from paraph.methods.catalog import SHIPPED
from paraph.methods.learned import Learned, tilt
from paraph.signature import steady_clock
from paraph.synthesis import Writer
from paraph.synthesis.devices import in_browser, turned

METHOD = resolve("learned").method


def distance(probe, reference):
    return METHOD.distances([METHOD.encode(probe)], [METHOD.encode(reference)]).item()


def mean_distance(change):
    writers = map(Writer, range(10))
    return np.mean([distance(change(w.sign(1)), w.sign(0).replace(pressure=None)) for w in writers])


def without_pressure(signature):
    return signature.replace(pressure=None)


@pytest.mark.parametrize("degrees", [-30, -15, 15, 45])
def test_a_tilt_is_found_and_undone(degrees):
    upright = Writer(4).sign(0)
    probe, reference = (METHOD.encode(each) for each in (turned(upright, degrees), upright))
    assert tilt.turns(probe.outline[None], reference.outline[None]).item() == -degrees // 15
    assert distance(turned(upright, degrees), upright) == pytest.approx(0, abs=1e-4)


def test_a_signature_upside_down_is_not_turned_back():
    writer = Writer(4)
    assert distance(turned(writer.sign(0), 180), writer.sign(0)) > distance(*writer.signatures(2))


def test_a_matrix_equals_its_pairs_when_their_turns_differ():
    signatures = [turned(Writer(n % 2).sign(n), 14 * n - 30) for n in range(6)]
    encodings = list(map(METHOD.encode, signatures))
    singly = [[distance(a, b) for b in signatures[1:]] for a in signatures]
    assert METHOD.distances(encodings, encodings[1:], workers=2) == pytest.approx(np.array(singly))
    assert max(len(each.turned) for each in encodings) > 2
    assert METHOD.distances([], encodings).shape == (0, 6)


def test_a_sets_own_matrix_equals_that_against_a_copy_of_it():
    signatures = [turned(Writer(n % 2).sign(n), 5 * n) for n in range(7)]
    encodings = list(map(METHOD.encode, signatures))
    own = METHOD.distances(encodings, encodings)
    np.testing.assert_array_equal(own, METHOD.distances(encodings, list(encodings)))
    assert (own != own.T).any()


def test_a_browser_adds_little_distance():
    rng = np.random.default_rng(0)
    assert mean_distance(lambda each: in_browser(each, rng)) < 1.1 * mean_distance(without_pressure)


def test_jitter_of_the_clock_is_no_evidence():
    rng = np.random.default_rng(0)

    def jittered(signature):
        stamps = np.maximum.accumulate(signature.t + rng.normal(0, 0.002, len(signature)))
        return signature.replace(t=stamps, pressure=None)

    assert mean_distance(jittered) == pytest.approx(mean_distance(without_pressure), rel=0.03)


@pytest.mark.parametrize("timed", [True, False])
def test_each_symbol_has_its_moment(timed):
    whole = Writer(1).sign(0)
    signature = whole if timed else Signature(whole.x, whole.y, stroke=whole.stroke)
    moments = METHOD.moments(signature)["movement"]
    assert len(moments) == len(METHOD.symbols(METHOD.encode(signature)))
    assert moments[[0, -1]] == pytest.approx(steady_clock(signature)[[0, -1]], abs=0.05)


def test_no_passage_is_free_to_add():
    assert METHOD.symbols(METHOD.encode(Writer(1).forge(0)))[:, -1].min() >= 0.1


def test_weights_that_are_not_finite_are_refused():
    with pytest.raises(MethodError, match="finite"):
        Learned(METHOD.weights | {"context": METHOD.weights["context"] * np.nan})


@pytest.mark.parametrize("size", [0, -0.4])
def test_a_size_that_is_not_positive_is_refused(size):
    with pytest.raises(MethodError, match="positive"):
        Learned(METHOD.weights | {"size": [size]})


def test_the_shipped_methods_are_small():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 5e6


def test_verifying_needs_no_pytorch():
    program = """if True:
        import sys, paraph
        from paraph.synthesis import Writer
        assert paraph.enroll(Writer(1).signatures(5)).verify(Writer(2).sign(0)).reason == "mismatch"
        assert "torch" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_every_signature_has_vectors_of_the_same_size():
    encodings = [METHOD.encode(each) for each in (Writer(1).sign(0), Writer(2).forge(0))]
    sizes = [np.sqrt(np.mean(METHOD.symbols(each)[:, :-1] ** 2)) for each in encodings]
    assert sizes == pytest.approx([METHOD.weights["size"].item()] * 2, rel=1e-4)
