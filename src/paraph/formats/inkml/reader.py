"""InkML's traces, put in writing order and on one scale."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from paraph.errors import FormatError
from paraph.formats import angles, headers, markup, timing
from paraph.formats.inkml import traces
from paraph.formats.inkml.contexts import Channel, Context, Contexts, number
from paraph.formats.limits import MAX_STROKES, MAX_VALUES, check, check_points, several
from paraph.formats.rows import assemble, numbered
from paraph.formats.source import Source, naming
from paraph.signature import Floats, Signature

_MAX_TAGS = 10 * MAX_STROKES
_ROOT = re.compile(r"<((?:\w{1,20}:)?ink)[\s>]")
_ANNOTATION = re.compile(
    r"(<annotation(?: [^<>]*)?(?<!/)>)((?:(?!</?annotation).)*+)(?=</annotation>)"
)
_MILLIMETERS = headers.MILLIMETERS | {"pt": 25.4 / 72, "pc": 25.4 / 6}
_UNITS = {"T": headers.SECONDS} | dict.fromkeys(("OA", "OE", "OTX", "OTY"), headers.DEGREES)


class _Trace(NamedTuple):
    element: Element
    context: Context
    values: dict[str, Floats]
    start_ms: float


def read(source: Source) -> Signature:
    found = _traces(markup.parse(_ink_part(source.text), _MAX_TAGS))
    notes: list[str] = []
    ordered = sorted(found, key=lambda trace: trace.start_ms)
    if any(first is not second for first, second in zip(found, ordered, strict=True)):
        notes.append("traces were put in writing order")
    lengths = [len(trace.values["X"]) for trace in ordered]
    ruler = ordered[0].context.channels["X"]
    shared = set.intersection(*(set(trace.values) for trace in ordered))
    joined = {
        name: np.concatenate([_scaled(each, name, ruler) for each in ordered]) for name in shared
    }
    if any(trace.values.keys() - shared for trace in ordered):
        notes.append("channels that some traces lack were dropped")
    touching = np.repeat([trace.element.get("type") != "penUp" for trace in ordered], lengths)
    continued = [trace.element.get("continuation") in ("middle", "end") for trace in ordered]
    return assemble(
        joined["X"],
        joined["Y"],
        _seconds(ordered, joined.get("T"), source.rate, notes),
        joined.get("F"),
        stroke=np.logical_not(continued).cumsum()[numbered(lengths)],
        touching=touching & (joined["S"] != 0) if "S" in joined else touching,
        y_down=True,
        channels=angles.from_channels(joined, "OA", "OE", "OTX", "OTY"),
        units_per_mm=_per_mm(ruler),
        repairs=notes,
    )


def _ink_part(text: str) -> str:
    """Cut the ink out of OneNote's multipart answer, and mend a bare `<` in an annotation."""
    if root := _ROOT.search(text):
        if _ROOT.search(text, root.end()):
            raise several("there is more than one ink element")
        end = f"</{root[1]}>"
        if not text.lstrip().startswith("<") and end in text:
            text = text[root.start() : text.rindex(end) + len(end)]
    return _ANNOTATION.sub(r"\1", text)


def _traces(root: Element) -> list[_Trace]:
    listed = [pair for pair in Contexts(root).traces() if (pair[0].text or "").strip()]
    check(len(listed), MAX_STROKES, "traces")
    sizes = [(each.text or "").strip().rstrip(",").count(",") + 1 for each, _ in listed]
    check_points(sum(sizes))
    check(int(np.dot(sizes, [len(each.channels) for _, each in listed])), MAX_VALUES, "values")
    if not listed:
        raise FormatError("holds no InkML traces")
    found = []
    for position, (element, context) in enumerate(listed, 1):
        with naming(f"trace {position}"):
            grid = traces.decode(element.text or "", context.regular, len(context.channels))
        values = dict(zip(context.channels, grid.T, strict=True))
        found.append(
            _Trace(element, context, values, context.start_ms + number(element, "timeOffset"))
        )
    return found


def _per_mm(channel: Channel) -> float | None:
    return channel.resolution / _MILLIMETERS[channel.unit] if channel.unit in _MILLIMETERS else None


def _scaled(trace: _Trace, name: str, ruler: Channel) -> Floats:
    """Return seconds, degrees, or lengths in the counts of `ruler`: most then stay as written."""
    channel = trace.context.channels[name]
    values = trace.values[name] * channel.sign
    if name not in ("X", "Y"):
        return values / channel.resolution * _UNITS.get(name, {}).get(channel.unit, 1.0)
    own, wanted = _per_mm(channel), _per_mm(ruler)
    return values * (wanted / own if own and wanted else ruler.resolution / channel.resolution)


def _seconds(
    ordered: list[_Trace], stamps: Floats | None, rate: float | None, notes: list[str]
) -> Floats | None:
    lengths = [len(trace.values["X"]) for trace in ordered]
    starts = np.repeat([(trace.start_ms - ordered[0].start_ms) / 1e3 for trace in ordered], lengths)
    if stamps is not None:
        if ordered[0].context.channels["T"].unit not in headers.SECONDS:
            stamps = stamps * timing.infer_unit(stamps, notes)
        # A clock that falls back where a trace begins counts from that trace's own start.
        restarts = (np.diff(stamps)[np.diff(numbered(lengths)) > 0] < 0).any()
        return stamps + starts if restarts else stamps
    if not (rate := ordered[0].context.rate or rate):
        return None
    notes.append(f"time comes from the rate of {rate:g} Hz")
    even = np.arange(sum(lengths)) / rate
    firsts = np.cumsum([0, *lengths[:-1]])
    in_the_air = np.maximum.accumulate(starts[firsts] - even[firsts])
    return np.asarray(even + np.repeat(in_the_air, lengths))
