"""Which channels an InkML trace holds, and what their values mean."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element

from paraph.errors import FormatError
from paraph.formats.limits import MAX_COLUMNS, MAX_DEPTH, check

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_PARTS = ("context", "inkSource", "traceFormat", "timestamp")  # Each overrides those before it.


class Channel(NamedTuple):
    """A value, times `sign` and divided by `resolution`, is in `unit`."""

    unit: str = ""
    resolution: float = 1.0
    sign: int = 1


@dataclass(frozen=True)
class Context:
    channels: Mapping[str, Channel] = field(default_factory=lambda: dict.fromkeys("XY", Channel()))
    regular: int = 2  # How many channels every point holds. The others are intermittent.
    rate: float | None = None
    start_ms: float = 0.0


class Contexts:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._named = {name: each for each in root.iter() if (name := _name(each))}
        self._viewed = {view.get("traceDataRef", "").lstrip("#") for view in root.iter("traceView")}
        self._resolved: dict[Element, Context] = {}

    def traces(self) -> Iterator[tuple[Element, Context]]:
        """Yield each trace of ink with its context, in document order."""
        formats = list(self._root.iter("traceFormat"))
        # Some writers define their one format, and never refer to it.
        lone = self._applied(formats[0], Context(), 0) if len(formats) == 1 else Context()
        return self._within(self._root, lone, shown=True)

    def _within(
        self, parent: Element, context: Context, shown: bool
    ) -> Iterator[tuple[Element, Context]]:
        for child in parent:
            if child.tag in _PARTS and shown:
                context = self._applied(child, context, 0)
            elif child.tag == "definitions":
                yield from self._within(child, context, shown=False)
            elif child.tag in ("trace", "traceGroup"):
                own = self._referred(child, "context", context, 0)
                visible = shown or _name(child) in self._viewed
                if child.tag == "traceGroup":
                    yield from self._within(child, own, visible)
                elif visible:
                    yield child, self._referred(child, "timestamp", own, 0)

    def _referred(self, element: Element, part: str, context: Context, depth: int) -> Context:
        name = element.get(f"{part}Ref", "").lstrip("#")
        if not name or name.startswith("Default"):
            return context
        target = self._named.get(name)
        if target is None or target.tag != part:
            raise FormatError(f"refers to a {part} that it does not define: {name[:40]!r}")
        if target not in self._resolved:
            self._resolved[target] = self._applied(target, context, depth + 1)
        found = self._resolved[target]
        return replace(context, start_ms=found.start_ms) if part == "timestamp" else found

    def _applied(self, element: Element, context: Context, depth: int) -> Context:
        check(depth, MAX_DEPTH, "levels of references")
        if element.tag == "traceFormat":
            return _with_channels(element, context)
        if element.tag == "timestamp":
            start = self._referred(element, "timestamp", Context(), depth).start_ms
            return replace(context, start_ms=_time(element, start) + number(element, "timeOffset"))
        for part in _PARTS:
            context = self._referred(element, part, context, depth)
            if (inner := element.find(part)) is not None:
                context = self._applied(inner, context, depth + 1)
        return _with_properties(element, context) if element.tag == "inkSource" else context


def number(element: Element, attribute: str) -> float:
    """Return a numeric attribute, or 0 if there is none."""
    try:
        value = float(element.get(attribute, 0))
    except ValueError:
        value = math.nan
    if not abs(value) < 1e18:
        raise FormatError(f"the {attribute} of a {element.tag[:40]} is not a number")
    return value


def _name(element: Element) -> str | None:
    return element.get(_XML_ID) or element.get("id")


def _with_channels(trace_format: Element, context: Context) -> Context:
    listed = list(trace_format.iter("channel"))
    check(len(listed), MAX_COLUMNS, "channels")
    channels = {
        each.get("name", "").upper(): Channel(
            each.get("units", ""), sign=-1 if each.get("orientation") == "-ve" else 1
        )
        for each in listed
    }
    if len(channels) < len(listed) or not channels.keys() >= {"X", "Y"}:
        raise FormatError("a traceFormat must name X and Y, and no channel twice")
    return replace(context, channels=channels, regular=len(trace_format.findall("channel")))


def _with_properties(ink_source: Element, context: Context) -> Context:
    channels = dict(context.channels)
    for each in ink_source.iterfind("*/channelProperty[@name='resolution']"):
        name = each.get("channel", "").upper()
        if name in channels and (resolution := number(each, "value")) > 1e-9:
            unit = each.get("units", "").removeprefix("1/") or channels[name].unit
            channels[name] = channels[name]._replace(unit=unit, resolution=resolution)
    rates = (number(each, "value") for each in ink_source.iterfind("sampleRate"))
    return replace(context, channels=channels, rate=next((r for r in rates if r >= 1), None))


def _time(timestamp: Element, default: float) -> float:
    if "time" in timestamp.attrib:
        return number(timestamp, "time")
    try:
        moment = datetime.fromisoformat(timestamp.get("timeString", ""))
    except ValueError:
        return default
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1e3
