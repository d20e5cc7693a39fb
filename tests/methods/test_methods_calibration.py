import json
from dataclasses import replace

import numpy as np
import pytest

from paraph.errors import FormatError, MethodError
from paraph.methods import CalibratedMethod, Pooling, catalog, resolve
from paraph.methods.calibrated import fingerprint
from paraph.methods.calibration import KNOTS, Scale
from paraph.methods.sampling import MAX_LENGTH, sample
from paraph.methods.tolerance import Tolerance
from paraph.signature import Evidence, Signature
from paraph.synthesis import Writer

SCALE = Scale((0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3), stranger=0.5, stranger_decade=0.6, belonging=1)


def test_a_scale_passes_through_its_knots_and_never_ties():
    assert SCALE.score(SCALE.distances) == pytest.approx(KNOTS)
    assert (np.diff(SCALE.score(np.geomspace(1e-8, 1e8, 500))) < 0).all()
    assert np.isfinite(SCALE.score(0))


def test_a_search_needs_more_than_a_verification_and_more_of_a_larger_gallery():
    bars = [SCALE.search_threshold(1.4, templates) for templates in (1, 10, 11, 10_000)]
    assert 1.4 < bars[0] < bars[1] < bars[2] < bars[3]
    assert bars[3] == pytest.approx(0.5 + 4 * 0.6, abs=0.02)


def test_pooling_by_hand():
    between = np.array([[0, 4, 4], [4, 0, 4], [4, 4, 0.0]])
    to_references = np.array([1, 2, 6.0])  # Halfway between the nearest and the mean is 2.
    assert Pooling(0.25, 1, 9, 0.5).distance(to_references, between) == 2 / 2
    assert Pooling(0.25, 1, 9, 0.5).distance(to_references, 100 * between) == 2 / 3
    assert Pooling(0.25, 1, 9, 0.5).distance(to_references, 0 * between) == 2 / 0.5


@pytest.mark.parametrize("name", catalog.names())
def test_a_shipped_method_is_calibrated_throughout_and_survives_its_file(name, tmp_path):
    shipped = resolve(name.upper())
    assert shipped.calibration.scales.keys() == set(Evidence)
    shipped.save(tmp_path / "method.json")
    loaded = resolve(str(tmp_path / "method.json"))
    for ours, theirs in zip((shipped, *shipped.folds), (loaded, *loaded.folds), strict=True):
        for field in ("version", "calibration", "fitted_on", "trained_on"):
            assert getattr(ours, field) == getattr(theirs, field)


def test_only_a_shipped_methods_own_settings_bring_its_calibration():
    shipped = resolve("tolerance")
    assert resolve(replace(shipped.method)) is shipped
    assert resolve(replace(shipped.method, delete=0.123)).calibration is None


@pytest.mark.parametrize("wrong", ["guesswork", "", "x" * 5000, "a\0b", 7, Tolerance, np.ones(2)])
def test_what_is_no_method_is_refused(wrong):
    with pytest.raises(MethodError, match="is not a method"):
        resolve(wrong)


def levels(document):
    return document["calibration"]["levels"]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda d: d.update(version=2), "newer release"),
        (lambda d: d.update(revision=99), "revision 99"),
        (lambda d: d.update(method="os"), "not a method file"),
        (lambda d: d["settings"].update(tolerance=-1), "tolerance must be"),
        (lambda d: d["settings"].update(unknown=1), "damaged"),
        (lambda d: levels(d).pop("timing"), "each level of evidence"),
        (lambda d: levels(d).clear(), "each level of evidence"),
        (lambda d: levels(d)["shape"]["scales"].pop(), "1 to 20 references"),
        (lambda d: levels(d)["shape"]["scales"][0]["distances"].reverse(), "falling"),
        (lambda d: levels(d)["shape"]["scales"][0].update(belonging=10**400), "damaged"),
        (lambda d: levels(d)["shape"]["pooling"].update(least=float("nan")), "out of order"),
    ],
)
def test_a_damaged_file_is_refused_by_name(damage, words, tmp_path):
    document = json.loads((catalog.SHIPPED / "tolerance.json").read_text())
    damage(document)
    (tmp_path / "m.json").write_text(json.dumps(document))
    with pytest.raises(MethodError, match=rf"m\.json: .*{words}"):
        resolve(tmp_path / "m.json")


def test_editing_a_files_settings_takes_its_calibration_away(tmp_path):
    document = json.loads((catalog.SHIPPED / "tolerance.json").read_text())
    document["settings"]["delete"] = 0.01
    (tmp_path / "m.json").write_text(json.dumps(document))
    edited = resolve(tmp_path / "m.json")
    assert edited.method.delete == 0.01
    assert [each.calibration for each in (edited, *edited.folds)] == [None] * 5


def test_a_file_that_cannot_be_written_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(FormatError, match=r"folder.*not a plain file"):
        resolve("tolerance").save(tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_a_writer_is_known_by_their_ink_and_gets_a_fit_that_never_saw_them():
    ana, ben, cy = (Writer(seed).sign(0) for seed in (1, 2, 3))
    fold = CalibratedMethod(Tolerance(), fitted_on=frozenset({fingerprint(ben)}))
    whole = replace(fold, fitted_on=fold.fitted_on | {fingerprint(ana)}, folds=(fold,))
    moved = ana.replace(x=2 * ana.x, y=-ana.y, t=None)
    assert [whole.unseen_by([each]) for each in (cy, moved, ben)] == [whole, fold, None]


@pytest.mark.parametrize("rate", [None, 100])
def test_a_long_signature_is_thinned_from_end_to_end(rate):
    t = np.linspace(0, 100, 20_000)
    points = sample(Signature(t, t, t, stroke=t > 50), rate)
    assert len(points.x) == MAX_LENGTH
    assert (points.x[0], points.x[-1]) == pytest.approx((0, 100))
    assert (np.diff(points.t) > 0).all()
