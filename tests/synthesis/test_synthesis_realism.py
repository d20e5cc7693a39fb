import numpy as np
import pytest

import paraph
from paraph.synthesis import Writer, devices, marks

FACTS = (
    "Duration, seconds",
    "Strokes",
    "Pressure's variation along a signature",
    "Duration's variation within a sitting",
    "Size's variation within a sitting",
    "A forgery's duration against the writer's",
)


def facts(genuine, forgeries):
    def variation(values):
        return np.std(values) / np.mean(values)

    durations = [each.duration for each in genuine]
    return (
        np.median(durations),
        np.median([len(each.strokes) for each in genuine]),
        np.median([variation(each.pressure) for each in genuine]),
        variation(durations),
        variation([np.hypot(each.x.std(), each.y.std()) for each in genuine]),
        np.median([each.duration for each in forgeries]) / np.median(durations),
    )


def svc(corpora, writer, numbers):
    return [paraph.read(corpora / "svc2004-task2" / f"U{writer}S{n}.TXT") for n in numbers]


def test_generated_writers_resemble_real_ones(corpora):
    real = [
        facts(svc(corpora, w, range(1, 11)), svc(corpora, w, range(21, 41, 2)))
        for w in range(1, 41)
    ]
    made = [facts(w.signatures(10), map(w.forge, range(10))) for w in map(Writer, range(100))]
    real, made = np.median(real, axis=0), np.median(made, axis=0)
    for row in zip(FACTS, real, made, strict=True):
        print("| {} | {:.3g} | {:.3g} |".format(*row))
    assert made == pytest.approx(real, rel=0.35)


def test_real_signatures_pass_through_devices_and_marks(corpora):
    rng = np.random.default_rng(0)
    for writer in range(1, 41):
        for real in svc(corpora, writer, (1, 21)):
            seen = devices.in_browser(real, rng)
            assert len(seen.strokes) == len(real.strokes)
            assert seen.duration == pytest.approx(real.duration, abs=0.1)
            assert marks.with_scribble(real, rng).pressure.max() == pytest.approx(
                real.pressure.max()
            )
