import json
import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from formats.pens import files
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph import ParaphError, loads, read
from paraph.errors import FormatError, LimitExceeded
from paraph.formats import MAX_BYTES

FILES = files()
TOO_MANY = 50_001


def zip_bomb():
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(MAX_BYTES + 1))
    return content.getvalue()


def workbook(old, new):
    with ZipFile(BytesIO(FILES["xlsx"])) as usual, ZipFile(content := BytesIO(), "w") as changed:
        for name in usual.namelist():
            changed.writestr(name, usual.read(name).replace(old, new))
    return content.getvalue()


def many_parts():
    with ZipFile(content := BytesIO(FILES["xlsx"]), "a") as archive:
        for number in range(2_000):
            archive.writestr(f"xl/{number}", "")
    return content.getvalue()


NATIVE = {"format": "paraph", "version": 1, "x": [1], "y": [1]}
WIDE_FORMAT = (
    '<traceFormat><channel name="X"/><channel name="Y"/><intermittentChannels>'
    + "".join(f'<channel name="c{n}"/>' for n in range(98))
    + "</intermittentChannels></traceFormat>"
)
LONG_NAMESPACE = f'<ink xmlns:a="{"a" * 201}"/>'
OVER_LIMIT = {
    "bytes": lambda: bytes(MAX_BYTES + 1),
    "unzipped": zip_bomb,
    "rows": lambda: "x,y\n" + "1,2\n" * TOO_MANY,
    "lines": lambda: "x,y" + "\n" * 10**6,
    "columns": lambda: "x,y" + ",a" * 200,
    "json points": lambda: f'{{"x":{[1] * TOO_MANY},"y":{[1] * TOO_MANY}}}',
    "json depth": lambda: "[" * 10**5,
    "json keys": lambda: json.dumps([dict.fromkeys(range(200_001))]),
    "json strokes": lambda: json.dumps([[[1, 2]]] * 10_001),
    "json values": lambda: json.dumps([[1] * 21] * 50_000),
    "json without points": lambda: json.dumps([{"a": 1}] * 25_001),
    "json channels": lambda: json.dumps(NATIVE | {"channels": {n: [1] for n in range(101)}}),
    "cells": lambda: "x,y\n" + ("," * 1000 + "\n") * 1000,
    "spaced cells": lambda: ("1 " * 100 + "\n") * 10_001,
    "inkml traces": lambda: f"<ink>{'<trace>1 2</trace>' * 10_001}</ink>",
    "inkml tags": lambda: f"<ink>{'<timestamp/>' * 50_000}</ink>",
    "inkml values": lambda: f"<ink>{WIDE_FORMAT}<trace>{'1 2,' * 10_001}</trace></ink>",
    "xml attributes": lambda: "<ink " + " ".join(f'a{n}=""' for n in range(200_001)) + "/>",
    "xlsx tags": lambda: workbook(b"</sheetData>", b"<row/>" * 600_000 + b"</sheetData>"),
    "xlsx styles": lambda: workbook(b"</cellXfs>", b"<xf/>" * 50_000 + b"</cellXfs>"),
    "xlsx parts": many_parts,
    "base30 strokes": lambda: "image/jsignature;base30," + "1_" * 20_002,
    "uim": lambda: b"RIFF\0\0\0\0UINK" + bytes(2**20),
    "xml depth": lambda: "<ink>" + "<traceGroup>" * 32 + "</traceGroup>" * 32 + "</ink>",
    "xml namespace": lambda: LONG_NAMESPACE,
    "xlsx namespace": lambda: workbook(b"<sheetData>", f"{LONG_NAMESPACE}<sheetData>".encode()),
    "xlsx cells": lambda: workbook(b'<c r="A2"', b"<c><v>1</v></c>" * 2000 + b'<c r="A2"'),
    "inkml points": lambda: f"<ink><trace>{'1 2,' * TOO_MANY}</trace></ink>",
    "forged iso count": lambda: bytes.fromhex("53444900 20313000 C000 0000 0000 FFFFFF"),
    "forged topaz count": lambda: b"999999999\r\n1\r\n1 2\r\n".hex(),
    "base30": lambda: "_".join(["1" * TOO_MANY] * 2) + "\n",
}


@pytest.mark.parametrize("limit", OVER_LIMIT)
def test_limits(limit):
    with pytest.raises(LimitExceeded, match=r"^big: .*limit"):
        loads(OVER_LIMIT[limit](), name="big", format="jsignature" if limit == "base30" else None)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n", "picture.*export"),
        (b'<?xml version="1.0"?><svg/>', "picture.*export"),
        (b"data:image/png;base64,AAAA", "picture.*export"),
        (b"%PDF-1.7", "PDF.*export"),
        (b"FS\x01\x02", "FSS.*ISO"),
        (b"9F3A77C1" * 8, "encrypted.*EncryptionMode 0"),
        (b"SDI\x00030\0", "unknown edition"),
        (bytes(range(256)), "unknown.*export"),
        (b'<!DOCTYPE ink [<!ENTITY a "1 2">]><ink><trace>&a;</trace></ink>', "entities"),
        (b'<!DOCTYPE ink [<!ATTLIST a b CDATA "c">]><ink><a/></ink>', "DTD"),
        (b'[{"x": 1,\n"y": }]', "line 2, column 6"),
    ],
)
def test_what_cannot_be_read_says_what_to_do(content, advice):
    with pytest.raises(FormatError, match=advice):
        loads(content)


def test_paths_and_open_files(tmp_path):
    path = tmp_path / "a.csv"
    with pytest.raises(FormatError, match=r"a\.csv: No such file"):
        read(path)
    path.write_bytes(FILES["CSV"])
    with path.open() as text:
        assert read(text) == read(path) == read(BytesIO(FILES["CSV"]))
    assert read(path).source == "a.csv"


PIECES = [b"", b"\n", b",", b"-", b'"', b"[", b"{}", b"null", b"1e999", b"nan", b"<a>", b"\xff"]


@pytest.mark.parametrize("name", FILES)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(PIECES)), max_size=3))
def test_a_damaged_file_raises_nothing_but_our_errors(name, edits):
    content = bytearray(FILES[name])
    for share, length, piece in edits:
        start = int(share**3 * len(content))  # Mostly in the header.
        content[start : start + length] = piece
    with suppress(*[ParaphError] * bool(edits)):
        assert len(loads(content)) > 0


def test_common_files_load_no_heavy_parser():
    program = (
        f"import sys, paraph; paraph.loads({FILES['SVC2004']});"
        f"paraph.loads({FILES['paraph JSON']});"
        "print(*sys.modules.keys() & {'openpyxl', 'pandas', 'xml', 'defusedxml', 'pyexpat'})"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""


KEYS = st.sampled_from(
    [
        "x",
        "y",
        "t",
        "time",
        "p",
        "stroke",
        "points",
        "strokes",
        "data",
        "columns",
        "drawing",
        "location",
        "type",
        "lx",
        "ly",
        "mx",
        "my",
        "pointerType",
        "creationDate",
        "timeOffset",
        "color",
        "0",
    ]
)
LEAVES = st.sampled_from(
    [None, True, 0, 1, 7.5, -1e19, "", "3", "x", "y", "move", "1:02", [], [1, 2]]
)
POINTS = st.builds(
    dict.__or__, st.just({"x": 1, "y": 2}), st.dictionaries(KEYS, LEAVES, max_size=3)
)
DOCUMENTS = st.recursive(
    LEAVES | POINTS | st.just({"x": [1, 2], "y": [3, 4]}),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)


@settings(max_examples=300)
@given(DOCUMENTS)
def test_json_of_any_shape_raises_nothing_but_our_errors(document):
    with suppress(ParaphError):
        assert len(loads(json.dumps(document))) > 0
