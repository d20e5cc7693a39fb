import numpy as np
import pytest

import paraph
from paraph import Signature
from paraph.matching import replay
from paraph.matching.replay import fitting
from paraph.synthesis import Writer, devices

OWN = Writer(3).signatures(12)


def sketches(signatures):
    return np.stack([replay.sketch(each) for each in signatures])


def disguised(signature, rng):
    return devices.with_noise(devices.turned(devices.resampled(signature, 60), 5), 0.005, rng)


def trimmed(signature, _):
    kept = slice(len(signature) // 50, -2)
    return Signature(*(getattr(signature, n)[kept] for n in "xyt"), stroke=signature.stroke[kept])


DISGUISES = {
    "as it is": lambda s, _: s,
    "moved and scaled": lambda s, _: s.replace(x=40 * s.x + 1e6, y=40 * s.y - 7, t=s.t + 1e9),
    "scaled to next to nothing": lambda s, _: s.replace(x=s.x * 1e-200, y=s.y * 1e-200),
    "stretched and slanted": lambda s, _: s.replace(x=s.x + 0.3 * s.y, y=1.5 * s.y),
    "mirrored": lambda s, _: s.replace(y=-s.y),
    "slowed": lambda s, _: s.replace(t=1.2 * s.t),
    "in another rhythm": lambda s, _: s.replace(t=(s.t - s.t[0] + 0.5) ** 1.5),
    "with no time": lambda s, _: s.replace(t=None),
    "trimmed": trimmed,
    "in a browser": devices.in_browser,
    "resampled, turned and noisy": disguised,
}


@pytest.mark.parametrize("name", DISGUISES)
def test_a_copy_is_traced_to_its_original_alone(name):
    rng, known = np.random.default_rng(0), sketches(OWN)
    found = [replay.copies(DISGUISES[name](each, rng), known) for each in OWN]
    assert np.array_equal(found, np.eye(len(OWN)))


@pytest.mark.parametrize("name", ["csv", "inkml", "iso", "signature_pad"])
def test_a_converted_copy_is_caught(name, tmp_path):
    paraph.write(OWN[0], tmp_path / "copy", format=name)
    assert replay.copies(paraph.read(tmp_path / "copy"), sketches(OWN))[0]


def test_real_writers_never_repeat_themselves_and_their_copies_are_caught(corpora):
    rng = np.random.default_rng(0)
    for writer in range(1, 41, 4):
        own = [paraph.read(corpora / f"svc2004-task2/U{writer}S{n}.TXT") for n in range(1, 21)]
        found = [replay.copies(disguised(each, rng), sketches(own)) for each in own]
        assert np.array_equal(found, np.eye(20))


def test_screening_is_least_squares():
    rng = np.random.default_rng(0)
    course = rng.normal(size=(513, 3)).cumsum(axis=0)
    windows = np.array([[0.04, 0.96], [0.01, 0.9], [0.2, 1.0]])
    targets = rng.normal(size=(6, 2, 64)).astype(np.float32)

    def misfit(window, target):
        edges, grid = np.linspace(*window, 65), np.linspace(0, 1, 513)
        outline = np.array([np.diff(np.interp(edges, grid, course[:, axis])) for axis in (0, 1)]).T
        left = np.linalg.lstsq(outline - outline.mean(axis=0), target.T)[1].sum()
        return np.sqrt(left / (target**2).sum())

    naive = np.array([[misfit(window, target) for window in windows] for target in targets])
    least, best = fitting.screen(course, windows, targets)
    assert least == pytest.approx(naive.min(axis=1), abs=1e-5)
    assert np.array_equal(best, naive.argmin(axis=1))


@pytest.mark.parametrize(
    "mark",
    [Signature([1], [1]), Signature([1] * 30, [1] * 30), Signature(range(30), [0] * 30)],
    ids=["a point", "a pen at rest", "a level line"],
)
def test_a_mark_with_no_shape_copies_nothing(mark):
    assert replay.sketch(mark).nbytes == replay.SKETCH_SIZE
    assert not replay.copies(mark, sketches(OWN)).any()
    assert not replay.copies(OWN[0], sketches([mark])).any()
    assert replay.copies(mark, sketches(OWN)[:0]).shape == (0,)


def test_a_slow_pad_does_not_disguise_a_quick_signature(corpora):
    files = sorted((corpora / "sigcomp2009-nfi").rglob("NFI-056??056.hwr"))[:5]
    own, rng = [paraph.read(file) for file in files], np.random.default_rng(0)
    found = [replay.copies(disguised(each, rng), sketches(own)) for each in own]
    assert np.array_equal(found, np.eye(5))
