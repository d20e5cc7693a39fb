"""Delimited text or a worksheet, split into the lines on top and the columns of points."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from paraph.errors import FormatError
from paraph.formats import headers
from paraph.formats.cells import MAX_MAGNITUDE, Column, Numbers, grouped
from paraph.formats.limits import (
    EXPORT_ADVICE,
    MAX_COLUMNS,
    MAX_LINES,
    MAX_VALUES,
    check,
    check_points,
    several,
)
from paraph.signature import MAX_POINTS, Floats

_MAX_TOP = 100  # Rows above the points.
_MAX_UNSEEN = 2**21  # Characters that are quicker to parse than to check against the limits first.
_MAX_LINE = 10_000  # Characters.
_UNNAMED = [f"column {n + 1}" for n in range(MAX_COLUMNS)]
_NUMBER = re.compile(r"[-+\u2212]?[.,]?\d[\d.,'\u2019\u00a0\u202f ]*(?:[eE][-+]?\d+)?")
_SPACED_DECIMAL_COMMAS = re.compile(r"\d[ \t]+-?\d+,\d+(?:[ \t]|$)|^-?\d+,\d+[ \t]+-?\d")
_FILLED = re.compile(r'[^\s;,|"]')
_COUNT = re.compile(r"(?:datasize: ?|\S+_\S+ )?([0-9]{1,18})", re.IGNORECASE)
_SUMMARY = re.compile(r"#(?![A-Z/0]+[!?]|N/A)|(?i:total|sum|mean|average)\b")  # Not Excel's #N/A.
_COUNTED = re.compile(r"(?:[A-Z]+-[0-9_]+ )?([0-9]{1,9})\s*\n(?=\s*[0-9]+ )")


class NoPoints(FormatError):
    """Rows that hold only words, as a workbook's sheet of notes does."""


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """`named` says that a header named the columns, and `count` is what a count line said."""

    columns: list[Column]
    named: bool
    count: int | None

    def numbers(self, *widths: int) -> list[Floats]:
        """Return every column, for a format that has one of these numbers of them."""
        if len(self.columns) not in widths:
            expected = " or ".join(map(str, widths))
            raise FormatError(f"has {len(self.columns)} columns, and this format has {expected}")
        return [column.numbers() for column in self.columns]

    def miscount(self) -> list[str]:
        """Refuse a file that was cut short. Real ones are off by a row, which is only noted."""
        rows = len(self.columns[0])
        if self.count in (None, rows):
            return []
        mismatch = f"the count line says {self.count} points, and there are {rows}"
        if self.count and self.count > rows + 1:
            raise FormatError(f"is cut short: {mismatch}")
        return [mismatch]


def split_text(text: str) -> Sheet:
    if len(text) < _MAX_UNSEEN and (counted := _COUNTED.match(text)):  # As corpora come, in bulk.
        with suppress(ValueError):
            whole = np.loadtxt(text[counted.end() :].splitlines(), np.int64, None, ndmin=2)
            return Sheet(_columns(whole.astype(np.float64, "F")), False, int(counted[1]))
    lines = split_lines(text)
    delimiter = find_delimiter(lines)
    if len(text) > MAX_VALUES:
        _check_cells(text, delimiter)
    top = list(islice(takewhile(_is_wording, split_cells(lines, delimiter)), _MAX_TOP))
    body = [line for line in lines[top[-1].line if top else 0 :] if line]
    if len(body) > MAX_POINTS:  # Parsing so many would take seconds.
        check_points(sum(1 for line in body if _FILLED.search(line)) - _MAX_TOP)
    if body and delimiter in " ," and (grid := _plain_numbers(body, delimiter)) is not None:
        return _sheet(top, _columns(grid))
    return from_rows(split_cells(lines, delimiter), ragged=delimiter != " ")


def from_rows(rows: Iterable[Row], ragged: bool = True) -> Sheet:
    """Split rows of text. If they may be `ragged`, a short row ends in empty cells."""
    kept = []
    for row in rows:
        kept.append(row)
        check_points(len(kept) - _MAX_TOP)
    header = next((n for n, row in enumerate(kept[:_MAX_TOP]) if _is_header(row)), 0)
    top = kept[:header] + list(islice(takewhile(_is_wording, kept[header:]), _MAX_TOP))
    body = [row for row in kept[len(top) :] if not _SUMMARY.match(row.cells[0])]
    while body and not any(map(_NUMBER.fullmatch, body[-1].cells)):  # A footer.
        body.pop()
    if not body or _is_wording(body[0]):
        raise NoPoints(f"holds no pen points in a known format: {EXPORT_ADVICE}")
    check_points(len(body))
    width = max(Counter(len(row.cells) for row in body).most_common(1)[0][0], _header_width(top))
    for row in body:
        _check_row(row, width, ragged, counted=bool(top and _count(top[-1]) is not None))
    table = list(zip(*(row.cells + [""] * (width - len(row.cells)) for row in body), strict=True))
    lines, grouping = [row.line for row in body], thousands_mark(table)
    return _sheet(top, [Column(_UNNAMED[n], c, lines, grouping) for n, c in enumerate(table)])


def split_lines(text: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    check(text.count("\n"), MAX_LINES, "lines")
    lines = [line.strip(" ") for line in text.split("\n")]
    if max(map(len, lines)) > _MAX_LINE:
        raise FormatError(f"has a line too long for a table: {EXPORT_ADVICE}")
    return lines


def find_delimiter(lines: list[str]) -> str:
    filled = list(filter(None, lines))
    sample = [line.strip() for line in filled[len(filled) // 2 :: max(1, len(filled) // 10)]]
    for delimiter in ";\t|,":
        lines_with = [line for line in sample if delimiter in line]
        if 2 * len(lines_with) >= len(sample) > 0:
            spaced = delimiter == "," and any(map(_SPACED_DECIMAL_COMMAS.search, lines_with))
            return " " if spaced else delimiter
    return " "


def split_cells(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Yield the rows that hold anything."""
    spaced = (line.expandtabs(1) if delimiter == " " else line for line in lines)
    reader = csv.reader(spaced, delimiter=delimiter, skipinitialspace=True)
    try:
        yield from filled_rows((reader.line_num, cells) for cells in reader)
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: {error}") from None


def filled_rows(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, raw in rows:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            check(len(cells), MAX_COLUMNS, "columns")
            yield Row(line, cells)


def _check_cells(text: str, delimiter: str) -> None:
    cells = len(text.split(None, MAX_VALUES)) if delimiter == " " else text.count(delimiter)
    check(cells, MAX_VALUES, "cells, empty ones included")


def _plain_numbers(lines: list[str], delimiter: str) -> Floats | None:
    """Parse a clean table at once. Any other is left to the path that can say what is wrong."""
    if not any(map(str.strip, lines)):
        return None
    try:
        grid = np.loadtxt(lines, delimiter=delimiter.strip() or None, comments=None, ndmin=2)
    except ValueError:
        return None
    check_points(len(grid))
    return grid if np.abs(grid).max() <= MAX_MAGNITUDE else None


def _columns(grid: Floats) -> list[Column]:
    check(grid.shape[1], MAX_COLUMNS, "columns")
    return list(map(Numbers, _UNNAMED, grid.T))


def _sheet(top: list[Row], columns: list[Column]) -> Sheet:
    header = next((row for row in top if _is_header(row)), None)
    count = _count(top[-1]) if top else None
    if header is None:
        return Sheet(columns, False, count)
    names = _names(header)
    for row in top[top.index(header) + 1 :]:
        if _count(row) is None and any(map(_NUMBER.fullmatch, row.cells)):
            raise FormatError(f"line {row.line}: a point needs two numbers at least")
        if len(row.cells) <= len(names) and _count(row) is None and row.cells[0][:1] != "#":
            for position, unit in enumerate(row.cells):  # A row of units.
                names[position] += f" ({unit})" if unit and "(" not in names[position] else ""
    if len(names) != len(columns):
        raise FormatError(
            f"line {header.line}: the header has {len(names)} names for {len(columns)} columns"
        )
    return Sheet(
        [replace(c, name=name) for c, name in zip(columns, names, strict=True)], True, count
    )


def _names(header: Row) -> list[str]:
    names: list[str] = []
    for cell in header.cells[header.cells[0] in ("#", "%") and len(header.cells[1]) > 0 :]:
        if names and cell.startswith(("(", "[")):  # A unit, cut off at the space before it.
            names[-1] += f" {cell}"
        else:
            names.append(cell)
    return names


def _header_width(top: list[Row]) -> int:
    return next((len(_names(row)) for row in top if _is_header(row)), 0)


def _is_header(row: Row) -> bool:
    return len(row.cells) > 1 and headers.has_axes(row.cells)


def _is_wording(row: Row) -> bool:
    return sum(_NUMBER.fullmatch(cell) is not None for cell in row.cells) < 2


def _count(row: Row) -> int | None:
    match = _COUNT.fullmatch(" ".join(row.cells))
    return int(match[1]) if match else None


def _check_row(row: Row, width: int, ragged: bool, counted: bool) -> None:
    size = len(row.cells)
    if counted and size < width and _count(row) is not None:
        raise several(f"line {row.line} is another count line, unless it is cut short")
    if not _NUMBER.match(row.cells[-1]) and _is_wording(row) and _is_header(row):
        raise several(f"line {row.line} is another header")
    if size > width or (size < width and not ragged):
        raise FormatError(f"line {row.line}: there are {size} values for {width} columns")


def thousands_mark(table: Iterable[Sequence[str]]) -> str:
    """Return the thousands mark, if some number shows it beyond doubt, as 1,234.5 does."""
    for cells in table:
        proof = re.search(r"\d([.,])\d{3}[.,]\d", "\n".join(cells))
        if proof and all(map(grouped(proof[1]).fullmatch, filter(None, cells))):
            return proof[1]
    return ""
