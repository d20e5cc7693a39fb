"""When the pen was on the surface, from the many ways in which devices say so."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.errors import FormatError
from paraph.formats import headers
from paraph.formats.cells import Column
from paraph.formats.clock import usual_step
from paraph.formats.limits import several
from paraph.signature import Flags, Floats

_TRUTH = {
    **dict.fromkeys(["true", "yes", "y", "on", "down", "pendown", "touch", "contact"], 1),
    **dict.fromkeys(["false", "no", "n", "off", "up", "penup", "hover", "air"], 0),
}
_EVENTS = {
    "air": "hover|cancel|leave|out$|over$|enter",
    "down": "down|start|beg[ai]n",
    "up": "up$|end",
    "move": "move|drag|update|stationary",
    "tap": "tap$",
}
_ANDROID_ACTIONS = {"0": "down", "1": "up", "2": "move", "3": "air", "7": "air"}


class Contact(NamedTuple):
    """Labels that change with the stroke, and the rows on the surface. None is not known."""

    stroke: NDArray[Any] | None = None
    touching: Flags | None = None

    @property
    def known(self) -> bool:
        return self.stroke is not None or self.touching is not None


def from_columns(roles: Mapping[str, Column], pressure: Floats | None) -> Contact:
    """Join what a table's columns say. Pressure speaks only if no other column does."""
    said = []
    if "contact" in roles:
        said.append(_from_state(roles["contact"], pressure))
    if "lifted" in roles:
        said.append(Contact(touching=_switch(roles["lifted"]) == 0))
    if "event" in roles:
        said.append(_from_events(roles["event"]))
    if "starts" in roles:
        said.append(Contact((_switch(roles["starts"]) != 0).cumsum()))
    if "ends" in roles:
        ends = _switch(roles["ends"]) != 0
        said.append(Contact(ends.cumsum() - ends))
    if "stroke" in roles:
        said.append(_from_labels(roles["stroke"], _joined(said).touching))
    contact = _joined(said)
    return contact if contact.known else from_switch(None, pressure)


def from_switch(switch: Floats | None, pressure: Floats | None) -> Contact:
    """Read zeros of a tip switch, or else of pressure: in the air, or a stroke's first point."""
    if pressure is not None and pressure.min() == pressure.max():
        pressure = None
    signal = pressure if switch is None else switch
    if signal is None or not (zero := signal <= 0).any():
        return Contact(touching=None if switch is None else np.ones(len(switch), dtype=bool))
    unpressed = switch is not None and pressure is not None and not pressure[zero].any()
    if zero[0] and isolated(zero) and not unpressed:
        return Contact(zero.cumsum())
    return Contact(touching=~zero)


def isolated(flags: Flags) -> bool:
    """Say whether flags stand alone, as marks of a start do, and not in runs, as hover does."""
    return bool(np.count_nonzero(flags) <= 2 * np.count_nonzero(flags[:-1] > flags[1:]))


def from_pauses(x: Floats, y: Floats, t: Floats, notes: list[str]) -> Contact:
    """Start a stroke wherever the record stops for a while and goes on somewhere else."""
    steps, leaps = np.diff(t), np.hypot(np.diff(x), np.diff(y))
    lifts = (steps > max(0.05, 3.5 * usual_step(steps))) & (leaps > 2 * usual_step(leaps))
    if lifts.any():
        notes.append("nothing marks the strokes, so they were split at pauses")
    return Contact(np.concatenate(([0], lifts.cumsum())))


def _joined(said: list[Contact]) -> Contact:
    strokes = [each.stroke for each in said if each.stroke is not None]
    touching = [each.touching for each in said if each.touching is not None]
    return Contact(
        np.sum(strokes, axis=0) if strokes else None,  # Each only ever counts up.
        np.logical_and.reduce(touching) if touching else None,
    )


def _switch(column: Column) -> Floats:
    if isinstance(column.cells[0], str):
        cells = [_TRUTH.get(headers.squeeze(word), word) for word in column.words()]
        column = Column(column.name, cells, column.lines)
    return column.numbers()


def _from_state(column: Column, pressure: Floats | None) -> Contact:
    if isinstance(column.cells[0], str) and any("move" in word for word in column.words()):
        return _from_events(column)
    key = headers.parse(column.name).key
    if key in ("pen", "status", "state") and len(set(column.words())) == 1:
        return Contact()  # Such as the pen's make.
    state = _switch(column)
    if key.startswith("button") and state.max() <= 0:
        return Contact()  # A finger's events, or a browser's `button`, which names no state.
    if key == "buttons":
        return Contact(touching=state % 2 == 1)
    return from_switch(state, pressure)


def _from_events(column: Column) -> Contact:
    words = column.words()
    meanings = {
        word: next((name for name, signs in _EVENTS.items() if re.search(signs, word)), None)
        for word in set(words)
    }
    if headers.parse(column.name).key == "action" and set(words) <= set(_ANDROID_ACTIONS):
        meanings.update(_ANDROID_ACTIONS)
    events = [meanings[word] for word in words]
    if "move" not in events:
        states = set(events) == {"down", "up"}
        return Contact(touching=np.array(events) == "down") if states else Contact()
    down = not {"down", "tap"} & set(events)
    starts, touching = [], []
    for event in events:
        starts.append(event == "down" or (event == "tap" and not down))
        touching.append(starts[-1] or (down and event != "air"))
        down = starts[-1] or (touching[-1] and event not in ("up", "tap"))
    return Contact(np.cumsum(starts), np.array(touching))


def _from_labels(column: Column, touching: Flags | None) -> Contact:
    labels = np.array([word[:40] for word in column.words()])
    labelled = (labels != "") & ~np.strings.startswith(labels, "-")
    inked = labels[labelled if touching is None else labelled & touching]
    if (inked[1:] != inked[:-1]).sum() >= len(np.unique(inked)) > 0:
        raise several(f"the same {column.name[:40]!r} comes up again after another")
    if touching is None and 2 * labelled.sum() < len(labels) and isolated(labelled):
        return Contact(labelled.cumsum())  # Written on each stroke's first row alone.
    return Contact(np.concatenate(([0], (labels[1:] != labels[:-1]).cumsum())), labelled)


def one_pointer(roles: Mapping[str, Column], touching: Flags, notes: list[str]) -> Flags:
    """Return the rows to keep: the pen's, where a finger or wrist touched the screen as well."""
    keep = np.ones(len(touching), dtype=bool)
    if "tool" in roles:
        pen = np.array([word in ("pen", "stylus") for word in roles["tool"].words()])
        if (pen & touching).any() and not pen.all():
            notes.append(f"points that are not the pen's were dropped: {(~pen).sum()}")
            keep = pen
    if "pointer" in roles:
        ids = roles["pointer"].numbers(blank=-1)[keep & touching]
        if (ids[1:] != ids[:-1]).sum() > max(len(np.unique(ids)), len(ids) / 10):
            raise FormatError("several pointers are down at once: record one pointerId at a time")
    return keep
