"""Files from real devices and programs, against the values that their sources give."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from paraph import read
from paraph.errors import FormatError


@pytest.mark.parametrize(
    ("name", "points", "strokes"),
    [
        ("inkml/10065.inkml", 281, 12),
        ("inkml/crohme_200923-1556-49.inkml", 288, 9),
        ("inkml/highlighter_onenote.xml", 219, 1),
        ("inkml/office_ink1.xml", 623, 13),
        ("inkml/office_ink2.xml", 685, 7),
        ("inkml/onenote_web.xml", 281, 6),
        ("inkml/powerpoint_ink1.xml", 392, 9),
        ("inkml/word_output.xml", 237, 1),
        ("pointer-events/pen_columns.json", 148, 1),
        ("signature_pad/dot_v2.json", 1, 1),
        ("signature_pad/square_v5.json", 25, 1),
        ("svc/raw_units.svc", 501, 3),
        ("svc/signal.svc", 819, 5),
        ("wacom-uim/sensor_data.csv", 880, 4),
    ],
)
def test_points_and_strokes(samples, name, points, strokes):
    signature = read(samples / name)
    assert (len(signature), len(signature.strokes)) == (points, strokes)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("topaz/AP.mode0.sigstring.txt", "topaz/AP.mode1.sigstring.txt"),
        ("jsignature/pair.native.json", "jsignature/pair.base30.txt"),
        ("signature_pad/face_v3.json", "signature_pad/face_v4.json"),
        ("signature_pad/face_v3.json", "signature_pad/face_v5.json"),
    ],
)
def test_two_forms_of_one_ink_agree(samples, one, other):
    assert read(samples / one) == read(samples / other)


def test_iso_records_behind_a_wrapper(samples):
    signature = read(samples / "iso19794-7/newA.sign")
    assert [stroke.start for stroke in signature.strokes] == [0, 47, 101]
    assert (signature.x[-1], signature.y[-1], signature.pressure[-1]) == (775, 496, 40)
    assert signature.duration == 150 / 200


def test_office_ink_has_its_own_resolution_on_each_axis(samples):
    signature = read(samples / "inkml/office_ink1.xml")
    last = signature.strokes[0].stop - 1
    assert (signature.x[last], signature.pressure[last]) == (2876, 10516)
    assert signature.y[last] == pytest.approx(-1237 * 3971.75757 / 5295.24854)


def test_ranges_in_metadata_are_not_taken_for_points(samples):
    assert read(samples / "svc/signal.json").t[:3].tolist() == [0, 0.007, 0.015]


def test_threads_do_not_mix_up_wacom_ink(samples):
    pytest.importorskip("uim", reason="needs the uim extra")
    files = [samples / "wacom-uim" / name for name in ("ink.uim", "input_providers.uim")]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(read, files * 10)) == list(map(read, files)) * 10


def test_wacom_ink(samples):
    with pytest.raises(FormatError, match="WILL"):
        read(samples / "wacom-uim/apple.will")
    pytest.importorskip("uim", reason="needs the uim extra")
    signature = read(samples / "wacom-uim/ink.uim")
    assert (len(signature), len(signature.strokes)) == (868, 4)
    assert signature.t[1] == pytest.approx(0.004)
