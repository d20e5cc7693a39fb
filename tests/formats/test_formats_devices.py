import json

import numpy as np
import pytest
from formats import pens
from formats.pens import INK, core, firsts, hovering, rows, strokes, table

from paraph import loads
from paraph.errors import FormatError

SHAPE = INK.replace(t=None, pressure=None)
UNPRESSED = INK.replace(pressure=None)
XYT = ("x", "y", "t")
LASTS = np.roll(firsts(), -1)


def marked(marks, flip=1):
    return [[*row[:4], *mark] for row, mark in zip(rows(flip=flip), marks, strict=True)]


def arrays(stroke, keys):
    return {key: [point[key] for point in stroke] for key in keys}


RECORDED = {
    "svc2004": (pens.svc2004(), INK),
    "svc": (pens.svc(), INK),
    "iso xml": (pens.iso_xml(), INK),
    "topaz": (pens.topaz(), SHAPE),
    "base30": (pens.base30(), SHAPE),
    "bare base30": (pens.base30().partition(",")[2], SHAPE),
    "base30 pair": (pens.base30().removeprefix("data:").split(","), SHAPE),
    "jsignature": ([arrays(stroke, "xy") for stroke in strokes()], SHAPE),
    "signature_pad 2": (strokes(keys=("x", "y", "time")), UNPRESSED),
    "signature_pad 4": ([{"penColor": "red", "points": each} for each in strokes()], INK),
    "encoded twice": (json.dumps(json.dumps(strokes())), INK),
    "ml kit": ({"strokes": [{"points": each} for each in strokes(keys=XYT)]}, UNPRESSED),
    "hand_signature": ({"version": 2, "paths": strokes(keys="xytp")}, INK),
    "flutter": ([point for stroke in strokes() for point in (*stroke, None)], INK),
    "tuples": ([[list(point.values()) for point in each] for each in strokes()], INK),
    "quick draw": ({"drawing": [[*arrays(s, XYT).values()] for s in strokes(keys=XYT)]}, UNPRESSED),
    "events": (
        table(
            "offsetX,offsetY,t,pressure,type",
            marked(np.select([firsts(), LASTS], ["down", "up"], "move")[:, None], flip=-1),
        ),
        INK,
    ),
    "stu": (
        table(
            "x,y,timeCount,pressure,sw",
            [[x, -y, (t + 65_150) % 2**16, p, sw] for x, y, t, p, sw in hovering()],
        ),
        INK,
    ),
    "susig": (
        "X, Y, TStamp, Pres., EndPts\n" + table("DataSize: 90", marked(1 * LASTS[:, None]), " "),
        INK,
    ),
    "mobisig": (
        table(
            "x,y,timestamp,pressure,fingerarea,velocityx,velocityy",
            marked([[1, 0, 0] if first else [1, 5, 0] for first in firsts()], flip=-1),
        ),
        INK,
    ),
    "scut phone": (
        table("", [r[:3] + r[4:] for r in marked(1 - firsts()[:, None])], " "),
        UNPRESSED,
    ),
    "scut tablet": (table("", [r[:2] + r[4:] for r in marked(1 - firsts()[:, None])], " "), SHAPE),
}


@pytest.mark.parametrize("device", RECORDED)
def test_every_recording_of_one_signature_reads_the_same(device):
    content, expected = RECORDED[device]
    assert core(loads(content if isinstance(content, str) else json.dumps(content))) == expected


def test_sigcomp_keeps_the_time_in_the_air_and_drops_markers():
    signature = loads(pens.sigcomp() + "0 0 -4 0 0\n")
    assert signature.t[29:31].tolist() == [0.145, 0.165]
    assert signature.air.before.tolist() == [0] * 3 + [30] * 3 + [60] * 3
    assert (signature.channels["azimuth"][0], signature.channels["altitude"][0]) == (120, 60)


def test_three_bare_columns_get_a_rate_only_as_sigcomp2011():
    text = table("", [[x, y, p] for x, y, _, p, _ in hovering()], " ")
    assert loads(text, name="001_01.HWR").t[1] == 0.005
    with pytest.raises(FormatError, match="--columns"):
        loads(text)


@pytest.mark.parametrize(
    ("where", "shift", "repair"),
    [
        (slice(40, None), 3_700_000, "jumped once"),
        (slice(40, None), -50_000, "jumped once"),
        (slice(40, 41), -9_000, "stray stamp once"),
        (slice(40, 41), 9_000, "stray stamp once"),
        (slice(30, None), -(2**16), "wrapped round once"),
    ],
)
def test_a_faulty_clock_is_mended(where, shift, repair):
    body = np.array(rows())
    body[where, 2] += shift
    signature = loads(table(body=body))
    assert signature == INK
    assert any(repair in each for each in signature.repairs)


def test_a_late_stamp_does_not_lengthen_the_signature():
    assert loads("x,y,t_ms\n0,0,0\n1,1,30\n2,2,20\n3,3,40").t.tolist() == [0, 0.03, 0.03, 0.04]


def test_a_resting_wrist_and_a_late_point_leave_no_lines():
    first, second, third = strokes()
    second.insert(9, second[8] | {"x": 9000, "y": 9000})
    assert loads(json.dumps([first, second, third])) == INK
    first, second, third = strokes()
    far = [point | {"x": point["x"] + 2000} for point in second]
    assert loads(json.dumps([first[:-1], [first[-1], *far]])).strokes[0] == slice(0, 30)


def test_only_the_pen_counts_among_pointers():
    events = [
        {"x": x, "y": y, "t": t, "pointerId": pointer, "pointerType": tool}
        for x, y, t, *_ in rows(flip=-1)
        for pointer, tool in ((1, "pen"), (2, "touch"))
    ]
    assert loads(json.dumps(events)).x.tolist() == INK.x.tolist()
    with pytest.raises(FormatError, match="several pointers"):
        loads(json.dumps(events).replace('"pen"', '"touch"'))


def test_iso_2014():
    signature = loads(pens.iso_2014())
    assert (signature.x.tolist(), signature.y.tolist()) == ([10, 12], [-5, -4])
    assert (signature.t.tolist(), signature.units_per_mm) == ([0, 0.008], 10)


def test_each_inkml_channel_keeps_its_own_mode():
    signature = loads(
        "<ink><annotation>a<b</annotation><trace>100 200,'5'-2,\"1\"0,0-1,!90 0</trace></ink>"
    )
    assert signature.x.tolist() == [100, 105, 111, 117, 90]
    assert (-signature.y).tolist() == [200, 198, 196, 193, 190]


def test_inkml_traces_take_their_order_and_pauses_from_their_offsets():
    ink = '<ink><trace timeOffset="500">7 7,8 8</trace><trace>1 1,2 2</trace></ink>'
    signature = loads(f"--part\nContent-Type: application/inkml+xml\n\n{ink}\n--part--", rate=100)
    assert (signature.x.tolist(), signature.t.tolist()) == ([1, 2, 7, 8], [0, 0.01, 0.5, 0.51])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([strokes(), strokes()]),
        json.dumps({"ana": {"strokes": strokes()}, "bo": {"strokes": strokes()}}),
        json.dumps([{"strokes": strokes()}] * 2),
        json.dumps([{"user": name, "points": strokes()[0]} for name in "ab"]),
        pens.files()["paraph JSON"] * 2,
        pens.files()["InkML"] * 2,
        pens.files()["ISO binary"] * 2,
        pens.iso_2014(representations=2),
        pens.topaz() * 2,
        pens.base30() + "\n" + pens.base30(),
    ],
    ids=range(10),
)
def test_several_signatures_are_never_merged_or_cut(content):
    with pytest.raises(FormatError, match="several signatures"):
        loads(content)
