import json
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from formats.pens import INK, core, firsts, hovering, rows, svc2004, table, xlsx

from paraph import loads, read
from paraph.errors import FormatError, InvalidArgument

CLEAN = table()
NAMES = ["x", "y", "t", "pressure", "stroke"]
START = datetime(2026, 3, 1, 23, 59, 59, 500_000)


def timed(spell, name="t", separator=","):
    body = [[x, y, spell(ms), p, stroke] for x, y, ms, p, stroke in rows()]
    return table(f"x,y,{name},pressure,stroke", body, separator)


def moment(ms):
    return START + timedelta(milliseconds=ms)


SAVED = {
    "tabs": table(separator="\t"),
    "semicolons": table(separator=";"),
    "pipes": table(separator="|"),
    "spaces": table("x (px),y (px),t (ms),pressure,stroke", separator="  "),
    "padded": table(separator=" , "),
    "quoted": table(body=[[f'"{cell}"' for cell in row] for row in rows()]),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no bom": CLEAN.encode("utf-16-le"),
    "windows-1252": f"Signé à Orléans\n{CLEAN}".encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "title": f"Pad 2, room 14\nsize,800,600\n\n{CLEAN}",
    "footer": f"{CLEAN}Total,5,6,7,8\nEnd of file\n",
    "commented header": f"# {table(separator=' ')}",
    "row of units": CLEAN.replace("\n", "\npx,px,ms,,\n", 1),
    "other names": table("Pos X,POS_Y,TimeStamp [ms],Force,Stroke ID"),
    "index column": table(",x,y,t,pressure,stroke", [[n, *row] for n, row in enumerate(rows())]),
    "thousands": table(body=[[f"{cell:,.1f}" for cell in row] for row in rows()], separator=";"),
    "seconds": timed(lambda ms: ms / 1e3),
    "decimal commas": timed(lambda ms: f"{ms / 1e3:.3f}".replace(".", ","), separator=";"),
    "spaced commas": timed(lambda ms: f"{ms / 1e3:.3f}".replace(".", ","), separator=" "),
    "epoch seconds": timed(lambda ms: 1.7e9 + ms / 1e3),
    "microseconds": timed(lambda ms: ms * 1000),
    "stated microseconds": timed(lambda ms: ms * 1000, "Time (µs)"),
    "nanoseconds": timed(lambda ms: 17 * 10**17 + ms * 10**6),
    "dates": timed(lambda ms: moment(ms).isoformat() + "+01:00"),
    "american dates": timed(lambda ms: f"{moment(ms):%m/%d/%Y %I:%M:%S.%f %p}"),
    "workbook": xlsx([["Notes"]], [["A title"], [], NAMES, *rows()]),
    "workbook dates": xlsx([NAMES, *([x, y, moment(t), p, s] for x, y, t, p, s in rows())]),
    "json rows": json.dumps([dict(zip(NAMES, map(str, row), strict=True)) for row in rows()]),
    "json arrays": json.dumps(
        {"data": dict(zip(NAMES, np.transpose(rows()).tolist(), strict=True))}
    ),
    "json with a header": json.dumps([NAMES, *rows()]),
    "json lines": pd.DataFrame(rows(), columns=NAMES).to_json(orient="records", lines=True),
    "pandas json": pd.DataFrame(rows(), columns=NAMES).to_json(),
    "pen state": table("x,y,t,pressure,pen_down", hovering()),
    "pen state in words": table("x,y,t,p,state", [[*r, ("up", "down")[d]] for *r, d in hovering()]),
    "hover by pressure": table("x,y,t,pressure", [row[:4] for row in hovering()]),
    "first points marked": table(
        "x,y,t,p,button", [[*r[:4], int(not f)] for r, f in zip(rows(), firsts(), strict=True)]
    ),
    "strokes by pauses": table("x,y,t,pressure", [row[:4] for row in rows()]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert core(loads(SAVED[way])) == INK


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", " \r\n\r\n"),
        lambda text: text.replace(" ", ";"),
        lambda text: text.replace(" ", "\t"),
        lambda text: f"Ana's signature\n{text}",
    ],
)
def test_svc2004_survives_editors(change):
    assert core(loads(change(svc2004()))) == INK


AMBIGUOUS = {
    "--columns": table(""),
    "counts up by one": table("x,y,t", [[x, y, n] for n, (x, y, *_) in enumerate(rows())]),
    "fit no pen's rate": timed(lambda ms: ms * 35),
    "whole seconds": timed(lambda ms: f"{moment(ms):%H:%M:%S}"),
    "is not s, ms": timed(str, "t (frames)"),
    "line 3: x has a mark": "x;y\n987;500\n1.234;510\n",
    "line 4: y is not a number": CLEAN.replace(f",{rows()[2][1]},20,", ",two,20,"),
    "line 92: t is missing": CLEAN + "5,6",
    "6 values for 5 columns": CLEAN + "5,6,7,8,9,10",
    "runs backwards": table("x,y,t", [row[:3] for row in reversed(rows())]),
    "another header": CLEAN * 2,
    "another count line": svc2004() * 2,
    "comes up again": table(body=rows() * 2),
    "clock starts again": table("x,y,t", [row[:3] for row in rows()] * 2),
    "'user' takes 2 values": table("x,y,t,p,user", [[*r[:4], r[4] % 2] for r in rows()]),
    "2 sheets": xlsx([NAMES, *rows()], [NAMES, *rows()]),
    "cut short": "".join(svc2004().splitlines(keepends=True)[:50]),
}


@pytest.mark.parametrize("cause", AMBIGUOUS)
def test_a_doubtful_table_is_refused_with_its_cause(cause):
    with pytest.raises(FormatError, match=rf"^a\.csv: .*{cause}"):
        loads(AMBIGUOUS[cause], name="a.csv")


def test_columns_name_a_table_with_no_header():
    assert loads(table(""), columns="x,y,t,pressure,stroke") == INK
    assert loads(table(""), columns=["x", "y", "t_ms", "_", "stroke"]) == INK.replace(pressure=None)
    with pytest.raises(InvalidArgument, match="presure"):
        loads(table(""), columns="x,y,t,presure,stroke")


def test_y_grows_upwards_unless_the_header_or_the_user_says_otherwise():
    upside_down = rows(flip=-1)
    assert any("--flip-y" in repair for repair in loads(CLEAN).repairs)
    assert loads(table(body=upside_down), flip_y=True) == INK
    assert loads(table("x,y (down),t,pressure,stroke", upside_down)) == INK
    assert loads(table("clientX,clientY,timeStamp,pressure,stroke", upside_down)) == INK


def test_a_rate_times_points_in_the_air_too_and_leaves_a_real_clock_alone():
    untimed = table("x,y,_,pressure,down", hovering())
    assert loads(untimed).t is None
    assert loads(untimed, rate=100).t[29:31].tolist() == [0.29, 0.33]
    assert loads(CLEAN, rate=500) == INK


def test_lengths_in_two_units_keep_the_shape():
    signature = loads("x (mm),y (cm)\n10,1\n20,2\n")
    assert (signature.y.tolist(), signature.units_per_mm) == ([10, 20], 1)


def test_data_frames():
    frame = pd.DataFrame(rows(), columns=NAMES)
    assert read(frame) == INK
    assert read(frame.set_index(pd.to_datetime(frame.pop("t"), unit="ms").rename(None))) == INK
