"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any
from xml.parsers.expat import ExpatError
from zipfile import ZipFile

import openpyxl

from paraph.errors import FormatError, ParaphError
from paraph.formats import markup, table
from paraph.formats.limits import MAX_COLUMNS, MAX_LINES, check, check_points, check_size, several
from paraph.formats.sheet import NoPoints, Row, filled_rows, from_rows
from paraph.formats.source import Source
from paraph.signature import Signature

_MAX_SHEETS = 50
_MAX_PARTS = 2_000
_PART = b"PK\x01\x02"  # Starts each entry of a zip's directory, which is slow to list.
_MAX_SETTINGS = 100_000  # Tags in a part that openpyxl makes many objects of.
_SPARE_ROWS = 100  # For titles and headers.
_MAX_CELLS = 10 * MAX_COLUMNS  # In a row.
_TEXT_CELL = re.compile(rb' t="(?:s|str|inlineStr)"')
_ROW_END = re.compile(rb"c>\s*</(?:\w{1,20}:)?row>")


def read(source: Source) -> Signature:
    """Read the one sheet that holds points. Others may hold notes."""
    sheets, faults = [], []
    for rows in worksheets(source.binary):
        try:
            sheets.append(from_rows(rows))
        except NoPoints as fault:
            faults.append(fault)
    sheets = [sheet for sheet in sheets if sheet.named] or sheets
    if len(sheets) > 1:
        raise several(f"{len(sheets)} sheets hold points")
    if not sheets:
        raise faults[0] if faults else FormatError("has no worksheet")
    return table.read_sheet(sheets[0], source)


def worksheets(content: bytes) -> list[list[Row]]:
    """Return each sheet's rows as text."""
    try:
        check(content.count(_PART), _MAX_PARTS, "zipped parts")
        _check_archive(ZipFile(BytesIO(content)))
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(
                BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
            check(len(book.worksheets), _MAX_SHEETS, "sheets")
            return [_rows(sheet) for sheet in book.worksheets]
    except ParaphError:
        raise
    except Exception:  # openpyxl lets through whatever a damaged part happens to cause.
        raise FormatError("is not a whole .xlsx workbook: save it again, or as CSV") from None


def _check_archive(archive: ZipFile) -> None:
    check_size(sum(member.file_size for member in archive.infolist()), " once unzipped")
    names = archive.namelist()
    if ink := next((name for name in names if "/ink/ink" in name), None):
        raise FormatError(f"is an Office document: unzip it, and give its ink, such as {ink[:40]}")
    if not any(name.startswith("xl/") for name in names):
        raise FormatError(
            "is a zip, but no .xlsx workbook: unzip it, and give one signature's file"
        )
    tags = 0
    for member in archive.infolist():
        with archive.open(member) as part:
            content = part.read(member.file_size)
        if member.filename.startswith("xl/worksheets/"):  # Parsing so much would take seconds.
            _check_rows(_ROW_END.split(content, maxsplit=MAX_LINES)[:-1])
        own = markup.count_tags(content.decode("latin-1"))
        check(tags := tags + own, markup.MAX_TAGS, "XML tags: save it as CSV")
        if member.filename in ("xl/styles.xml", "xl/workbook.xml"):
            check(own, _MAX_SETTINGS, "XML tags in its styles or settings: save it as CSV")
        with suppress(ExpatError):  # A picture, or a part that openpyxl will refuse.
            markup.refuse_expansions(content)


def _check_rows(rows: list[bytes]) -> None:
    check_points(len(rows) - _SPARE_ROWS)
    check_points(sum(not _TEXT_CELL.search(row) for row in rows))  # These can only be points.
    for row in rows:
        check(row.count(b"c>"), _MAX_CELLS, "columns, empty ones included")


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Some programs state them wrongly.

    def lines() -> Iterator[tuple[int, list[str]]]:
        for line, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            check(line, MAX_LINES, "lines")
            check(len(cells), _MAX_CELLS, "columns, empty ones included")
            yield line, ["" if cell is None else str(cell) for cell in cells]

    return list(filled_rows(lines()))
