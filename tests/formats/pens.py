"""A generated signature, and the files that devices and people would make of it."""

import json
import struct
from io import BytesIO

import numpy as np
import openpyxl

from paraph import Signature
from paraph.formats import dumps


def sign(points=90):
    """Three strokes at 100 Hz in a tablet's whole counts, with 0.2 s more between them."""
    n = np.arange(points)
    stroke = n * 3 // points
    x = (900 + 9 * (n % 900) + 120 * np.sin(n / 4) + 300 * stroke).round()
    y = (2000 + 400 * np.cos(n / 3)).round()
    pressure = (500 + 200 * np.sin(n / 7)).round()
    return Signature(x, y, (n * 0.01 + 0.2 * stroke).round(2), pressure, stroke)


INK = sign()


def rows(ink=INK, flip=1):
    """x, y, milliseconds, pressure and stroke of each point."""
    columns = [ink.x, flip * ink.y, (ink.t * 1e3).round(), ink.pressure, ink.stroke]
    return np.array(columns).T.astype(int).tolist()


def firsts(ink=INK):
    return np.diff(ink.stroke, prepend=-1) != 0


def table(header="x,y,t,pressure,stroke", body=None, separator=","):
    lines = [header.split(",")] * bool(header) + list(rows() if body is None else body)
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


def svc2004(ink=INK):
    marked = zip(rows(ink), firsts(ink), strict=True)
    body = [[x, y, 75_000 + ms, int(not first), 1200, 600, p] for (x, y, ms, p, _), first in marked]
    return table(str(len(body)), body, " ")


def hovering(ink=INK):
    """x, y, milliseconds, pressure and pen state, with three rows in the air before each stroke."""
    for (x, y, ms, pressure, _), first in zip(rows(ink), firsts(ink), strict=True):
        yield from ([x - k, y, ms - 10 * k, 0, 0] for k in (3, 2, 1) if first)
        yield [x, y, ms, pressure, 1]


def svc(ink=INK):
    body = [[x, y, 75_000 + ms, down, 1200, 600, p] for x, y, ms, p, down in hovering(ink)]
    return table(str(len(body)), body, " ")


def sigcomp(ink=INK):
    body = [[x, y, p or -1, 1200, 600] for x, y, _, p, _ in hovering(ink)]
    return table(f"ABCDE-012_345_678 {len(body)}", body, " ")


def strokes(ink=INK, keys=("x", "y", "time", "pressure")):
    points = [dict(zip(keys, row, strict=False)) for row in rows(ink, flip=-1)]
    return [points[stroke] for stroke in ink.strokes]


def xlsx(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for lines in sheets:
        sheet = book.create_sheet()
        for line in lines:
            sheet.append(line)
    book.save(content := BytesIO())
    return content.getvalue()


def base30(ink=INK):
    def run(values):
        for step in np.diff(values, prepend=0).astype(int):
            first, *further = (int(digit, 30) for digit in np.base_repr(abs(step), 30))
            yield "YZ"[int(step < 0)] + "0123456789abcdefghijklmnopqrst"[first]
            yield "".join("uvwxyzABCDEFGHIJKLMNOPQRSTUVWX"[digit] for digit in further)

    runs = ("".join(run(axis[part])) for part in ink.strokes for axis in (ink.x, -ink.y))
    return "data:image/jsignature;base30," + "_".join(runs)


def topaz(ink=INK):
    lines = [len(ink), len(ink.strokes), *(f"{x} {y}" for x, y, *_ in rows(ink, flip=-1))]
    lines += [stroke.start for stroke in ink.strokes]
    return "".join(f"{line}\r\n" for line in lines).encode().hex().upper()


def iso_2014(representations=1):
    head = (
        b"SDI\x00020\0" + struct.pack(">IHB", 0, representations, 0) + bytes(18) + b"\1" + bytes(5)
    )
    channels = bytes.fromhex("C140 809A00 809A00 80CFA0 60000003FF 000002")
    return head + channels + bytes.fromhex("800A7FFB0000012C 800C7FFC00080136 0000")


def iso_xml(ink=INK):
    point = (
        "<SamplePoint><PenTipCoord><c:X>{}</c:X><c:Y>{}</c:Y></PenTipCoord>"
        "<TimeChannel>{}</TimeChannel><FChannel>{}</FChannel></SamplePoint>"
    )
    return (
        '<SignatureSignTimeSeries xmlns="urn:a" xmlns:c="urn:b"><Representation>'
        "<ChannelDescriptionList><TChannelDescription><ScalingValue>1000</ScalingValue>"
        "</TChannelDescription></ChannelDescriptionList><SamplePointList>"
        + "".join(point.format(*row) for row in hovering(ink))
        + "</SamplePointList></Representation></SignatureSignTimeSeries>"
    )


def files(ink=INK):
    """The bytes of one file for each reader."""
    names = ["x", "y", "t", "pressure", "stroke"]
    made = {
        "SVC2004": svc2004(ink),
        "SigComp": sigcomp(ink),
        ".svc": svc(ink),
        "CSV": dumps(ink, "csv"),
        "CSV with decimal commas": dumps(ink, "csv").replace(b",", b";").replace(b".", b","),
        "xlsx": xlsx([names, *rows(ink)]),
        "paraph JSON": dumps(ink),
        "JSON rows": json.dumps([dict(zip(names, row, strict=True)) for row in rows(ink)]),
        "signature_pad": dumps(ink, "signature_pad"),
        "jSignature": base30(ink),
        "InkML": dumps(ink, "inkml"),
        "ISO binary": dumps(ink, "iso"),
        "ISO XML": iso_xml(ink),
        "Topaz": topaz(ink),
    }
    return {name: each.encode() if isinstance(each, str) else each for name, each in made.items()}


def core(signature):
    """What methods look at, with nothing that rides along."""
    return Signature(signature.x, signature.y, signature.t, signature.pressure, signature.stroke)
