"""Tables of points with named columns: CSV and its kin, and what other readers reduce to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from paraph.errors import FormatError
from paraph.formats import angles, contact, dialects, headers, screens, timing
from paraph.formats.cells import Column, check_marks
from paraph.formats.clock import usual_step
from paraph.formats.contact import Contact
from paraph.formats.limits import MAX_COLUMNS, check, check_points, several
from paraph.formats.native import listed
from paraph.formats.rows import Y_WAS_ASSUMED, assemble
from paraph.formats.sheet import Sheet
from paraph.formats.source import Source
from paraph.signature import Floats, Signature

NAME_THE_COLUMNS = "no header names x and y: name the columns, as in --columns x,y,t,pressure"


def read(source: Source) -> Signature:
    return read_sheet(source.sheet, source)


def read_sheet(sheet: Sheet, source: Source) -> Signature:
    return read_columns(sheet.columns, source, notes=sheet.miscount())


def read_frame(frame: Any, source: Source) -> Signature:
    """Read a pandas data frame. A named index, such as one of time, counts as a column."""
    check_points(len(frame))
    frame = frame.dropna(how="all")
    named = list(frame.items())
    if not source.columns:
        if frame.index.nlevels == 1 and frame.index.name is None and frame.index.dtype.kind in "mM":
            frame = frame.rename_axis("datetime")
        levels = [name for name in frame.index.names if name is not None and name not in frame]
        named += [(name, frame.index.get_level_values(name)) for name in levels]
    return read_columns([Column(str(name), cells.tolist()) for name, cells in named], source)


def write(signature: Signature) -> bytes:
    named = {"x": signature.x, "y": signature.y, "t (s)": signature.t}
    named |= {"pressure": signature.pressure, "stroke": signature.stroke.astype(float)}
    named |= {f"{name} (deg)": signature.channels.get(name) for name in ("azimuth", "altitude")}
    columns = {name: listed(values) for name, values in named.items() if values is not None}
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def read_columns(
    columns: Sequence[Column],
    source: Source,
    dialect: dialects.Dialect = dialects.PLAIN,
    notes: Iterable[str] = (),
) -> Signature:
    """Make a signature of named columns. `dialect` holds unless their names show another."""
    notes = list(notes)
    columns = _renamed(columns, source.columns)
    keyed = {headers.parse(column.name).key: column for column in columns}
    dialect = dialects.recognize(keyed.keys(), source.format, dialect)
    if {"splinex", "idx"} <= keyed.keys():  # As Wacom's ink library exports it.
        columns = [
            *(c for c in columns if c is not keyed["idx"]),
            replace(keyed["idx"], name="stroke"),
        ]
    roles = _roles(columns, notes)
    x, y, units_per_mm = _positions(roles["x"], roles["y"])
    y_down = _y_down(roles["y"], dialect, notes)
    clock = roles.get("t") or roles.get("dt")
    t = timing.seconds(clock, source.rate, notes, dialect.time_unit) if clock else None
    pressure = roles["pressure"].numbers() if "pressure" in roles else None

    stroke, touching = _contact(roles, keyed, x, y, t, pressure, notes)
    stroke = np.zeros(len(x)) if stroke is None else stroke
    touching = np.ones(len(x), dtype=bool) if touching is None else touching
    if dialect is dialects.STU:
        touching &= (x != 0) | (y != 0)
    keep = contact.one_pointer(roles, touching, notes)
    if dialect.y_down:
        stroke = screens.regrouped(x, y, stroke, notes)
        ink = keep & touching
        keep[ink] = ~screens.strays(x[ink], y[ink], (stroke + (~touching).cumsum())[ink], notes)
    return assemble(
        x[keep],
        y[keep],
        None if t is None else t[keep],
        None if pressure is None else pressure[keep],
        stroke=stroke[keep],
        touching=touching[keep],
        y_down=y_down,
        channels={name: values[keep] for name, values in angles.from_columns(roles).items()},
        units_per_mm=units_per_mm or dialect.units_per_mm,
        repairs=notes,
    )


def _renamed(columns: Sequence[Column], names: Sequence[str] | None) -> Sequence[Column]:
    check(len(columns), MAX_COLUMNS, "columns")
    if not names:
        return columns
    if len(names) != len(columns):
        raise FormatError(
            f"has {len(columns)} columns, and --columns names {len(names)}: put _ for one to skip"
        )
    return [replace(column, name=name) for column, name in zip(columns, names, strict=True)]


def _roles(columns: Sequence[Column], notes: list[str]) -> dict[str, Column]:
    if not headers.has_axes([column.name for column in columns]):
        raise FormatError(NAME_THE_COLUMNS)
    roles: dict[str, Column] = {}
    unused = []
    for column in sorted(columns, key=lambda column: headers.parse(column.name).rank):
        check_points(len(column))
        header = headers.parse(column.name)
        if header.role == "owner":
            _check_one_owner(column)
        elif header.role in roles and header == headers.parse(roles[header.role].name):
            raise several(f"two columns are named {column.name[:40]!r}")
        elif header.role and header.role not in roles and not column.blank:
            roles[header.role] = column
        elif header.key:
            unused.append(column.name[:40])
    if "x" not in roles or "y" not in roles:
        raise FormatError("holds no points")
    for column in roles.values():
        if len(column) != len(roles["x"]):
            raise FormatError(
                f"{column.name[:40]} has {len(column)} values for {len(roles['x'])} points"
            )
    if unused:
        notes.append(f"columns not used: {', '.join(unused)}")
    return roles


def _check_one_owner(column: Column) -> None:
    """A column such as `user` must not change, unless it merely numbers the rows."""
    owners = len(set(column.words()) - {""})
    if 1 < owners <= len(column) / 2:
        raise several(f"{column.name[:40]!r} takes {owners} values")


def _positions(x: Column, y: Column) -> tuple[Floats, Floats, float | None]:
    check_marks(x, y)
    x_mm, y_mm = (headers.MILLIMETERS.get(headers.parse(axis.name).unit) for axis in (x, y))
    if x_mm and y_mm:
        return x.numbers(), y.numbers() * (y_mm / x_mm), 1 / x_mm
    return x.numbers(), y.numbers(), None


def _y_down(y: Column, dialect: dialects.Dialect, notes: list[str]) -> bool:
    if (stated := headers.parse(y.name).unit) in ("up", "down"):
        return stated == "down"
    if dialect.y_down is None:
        notes.append(Y_WAS_ASSUMED)
    elif dialect.y_down:
        notes.append("y grows downwards, as on a screen, and was turned up")
    return bool(dialect.y_down)


def _contact(
    roles: Mapping[str, Column],
    keyed: Mapping[str, Column],
    x: Floats,
    y: Floats,
    t: Floats | None,
    pressure: Floats | None,
    notes: list[str],
) -> Contact:
    if t is not None and keyed.keys() >= {"fingerarea", "velocityx", "velocityy"}:  # MOBISIG.
        still = (keyed["velocityx"].numbers() == 0) & (keyed["velocityy"].numbers() == 0)
        steps = np.diff(t, prepend=t[0])
        return Contact((still & (steps > 2 * usual_step(steps))).cumsum())
    found = contact.from_columns(roles, pressure)
    if t is not None and not found.known:
        return contact.from_pauses(x, y, t, notes)
    return found
