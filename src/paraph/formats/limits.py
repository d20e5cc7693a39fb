"""How much a file may hold, and the refusals that every reader shares."""

from paraph.errors import FormatError, LimitExceeded
from paraph.signature import MAX_POINTS

MAX_BYTES = 16 * 2**20
MAX_LINES = 4 * MAX_POINTS  # Leaves room for empty ones.
MAX_COLUMNS = 100
MAX_VALUES = 20 * MAX_POINTS
MAX_STROKES = 10_000  # Where a file groups its points by stroke, and each group takes a while.
MAX_DEPTH = 32

EXPORT_ADVICE = "export the pen's points instead, as CSV, JSON, InkML or ISO 19794-7"


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitExceeded(f"holds more than the limit of {limit:,} {what}")


def check_points(count: int) -> None:
    check(count, MAX_POINTS, "points")


def check_size(size: int, when: str = "") -> None:
    if size > MAX_BYTES:
        raise LimitExceeded(f"is larger than the limit of {MAX_BYTES // 2**20} MB{when}")


def several(sign: str) -> FormatError:
    return FormatError(f"holds several signatures ({sign}): save each in a file of its own")
