"""Files as a release wrote them, from a generated writer. Never remake them."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

import paraph
from paraph.methods import resolve

VERSION_1 = Path(__file__).with_name("version-1")
*REFERENCES, PROBE = (paraph.read(VERSION_1 / f"signature-{n}.json") for n in range(3))


def test_a_signature_file_opens_whole():
    first = REFERENCES[0]
    assert (len(first), len(first.strokes)) == (153, 7)
    assert (first.x[1], first.y[1], first.t[1], first.pressure[1]) == (215, 1293, 0.02, 352)
    assert (first.air.x.tolist(), first.air.y.tolist()) == ([10], [20])
    assert set(first.channels["azimuth"]) == {1.5}
    assert (first.units_per_mm, first.device) == (100, "desk")
    assert first.recorded_at == datetime(2027, 1, 4, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "pressure", "timing", "shape"),
    [
        ("events", 1.8687, 2.0343, 0.9487),
        ("tolerance", 1.9749, 1.9053, 1.1417),
        ("learned", 1.6073, 1.6673, 3.5480),
    ],
)
def test_a_method_file_gives_the_scores_that_it_gave(name, pressure, timing, shape):
    method = resolve(VERSION_1 / f"{name}.json")
    assert method.trained_on == {"a" * 12, "b" * 12}
    assert [fold.trained_on for fold in method.folds] == [{"a" * 12}]

    def score(probe, **options):
        return paraph.enroll(REFERENCES, method, check=False, **options).verify(probe).score

    scores = score(PROBE), score(PROBE.replace(pressure=None)), score(PROBE, shape_only=True)
    assert scores == pytest.approx((pressure, timing, shape), abs=1e-3)
