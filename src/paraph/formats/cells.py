"""A column of values as people and programs spell them, turned into numbers."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.errors import FormatError
from paraph.signature import Floats

MAX_MAGNITUDE = 1e19  # Nanoseconds since 1970 fit.

_TYPOGRAPHY = str.maketrans("\u2212", "-", "\u00a0\u202f\u2009'\u2019")
_BLANKS = {"", "none", "null", "nan", "nat", "na", "n/a", "<na>"}
_CLOCK = re.compile(r"(?:(\d\d?):)?(\d\d?):(\d\d)(?:[.,:](\d{1,9}))?", re.ASCII)
_LONGEST_DATE = 64  # Characters, up to the end of its time of day.
_HALF_DAY = 12 * 3600


@dataclass(frozen=True)
class Column:
    """`lines` are the cells' places in the file, and `grouping` its thousands separator, if any."""

    name: str
    cells: Sequence[Any] | NDArray[Any]
    lines: Sequence[int] | None = None
    grouping: str = ""

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def blank(self) -> bool:
        return all(not word(cell) for cell in self.cells)

    def words(self) -> list[str]:
        return [word(cell) for cell in self.cells]

    def numbers(self, blank: float | None = None) -> Floats:
        """Return the cells as finite numbers. An empty one is an error, unless `blank` fills it."""
        cells = self._respelled() if isinstance(self.cells[0], str) else self.cells
        try:
            values = np.array(cells, dtype=np.float64).reshape(len(cells))
        except (TypeError, ValueError, OverflowError):
            values = np.array([_number(cell) for cell in cells])
        for row in np.flatnonzero(~(np.abs(values) <= MAX_MAGNITUDE)).tolist():
            if word(cells[row]):
                raise self.fault(row, "is not a number, or is out of range")
            if blank is None:
                raise self.fault(row, "is missing")
            values[row] = blank
        return values

    def times_of_day(self) -> Floats | None:
        """Return seconds if the cells are dates or times of day.

        The day is never read, so that its spelling cannot matter: a signature is over in moments.
        """
        if not _CLOCK.search(word(self.cells[0])):
            return None
        seconds = []
        for row, cell in enumerate(self.words()):
            if not (clock := _CLOCK.search(cell, 0, _LONGEST_DATE)):
                raise self.fault(row, "is not a time of day")
            hour, minute, second, fraction = clock.groups("0")
            seconds.append(3600 * int(hour) + 60 * int(minute) + float(f"{second}.{fraction}"))
        return np.unwrap(seconds, period=_HALF_DAY)

    def fault(self, row: int, what: str) -> FormatError:
        place = f"line {self.lines[row]}" if self.lines else f"point {row + 1}"
        return FormatError(f"{place}: {self.name[:40]} {what}")

    def _respelled(self) -> list[str]:
        cells = [word(cell) for cell in self.cells]
        if re.search(r"[^0-9.,-]", "".join(cells)):
            cells = [re.sub(r" (?=\d{3}\b)", "", cell.translate(_TYPOGRAPHY)) for cell in cells]
        if self.grouping and all(map(grouped(self.grouping).fullmatch, filter(None, cells))):
            cells = [cell.replace(self.grouping, "") for cell in cells]
        else:
            check_marks(self)
        return [cell.replace(",", ".") for cell in cells]


class Numbers(Column):
    """A column that was parsed, and checked, along with its whole table."""

    def numbers(self, blank: float | None = None) -> Floats:
        return np.asarray(self.cells)


def word(cell: Any) -> str:
    """Return a cell as plain lower-case text, which is empty if the cell holds nothing."""
    text = str(cell).strip().lower()
    return "" if text in _BLANKS else text


def grouped(mark: str) -> re.Pattern[str]:
    """Match a number whose thousands, if it has any, are set apart by `mark`."""
    return re.compile(rf"[-+]?(?:0|[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})*)(?:[^\d{mark}]\d+)?")


def check_marks(*columns: Column) -> None:
    """Refuse 1.234 beside 987, where the mark may set off thousands as well as decimals."""
    cells = (cell for column in columns for cell in column.cells)
    shape = re.compile(r"-?(?:[1-9]\d?[.,]\d{3}|\d{1,3})")
    if columns[0].grouping or not all(isinstance(c, str) and shape.fullmatch(c) for c in cells):
        return
    sizes = [[len(cell.lstrip("-")) for cell in column.cells] for column in columns]
    for column, lengths in zip(columns, sizes, strict=True):
        if max(lengths) > 3 and any(3 in each for each in sizes):
            raise column.fault(
                next(row for row, length in enumerate(lengths) if length > 3),
                "has a mark that may set off thousands or decimals: save it with no thousands mark",
            )


def _number(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        return math.nan
