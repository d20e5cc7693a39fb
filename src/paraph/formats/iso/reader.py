"""The full binary formats."""

from io import BytesIO

import numpy as np

from paraph.errors import FormatError
from paraph.formats.iso import channels
from paraph.formats.iso.channels import EDITION_2007, EDITION_2014, MAGIC
from paraph.formats.limits import check_points, several
from paraph.formats.source import Source
from paraph.signature import Signature

_FIELD_FLAGS = (0x40, 0x20, 0x10, 0x08)  # Least, greatest, mean and deviation: not needed.
_CAPTURE_DETAILS = 18  # Bytes of length, time and device in front of a representation.


class _Record(BytesIO):
    def take(self, size: int) -> bytes:
        taken = self.read(size)
        if len(taken) < size:
            raise FormatError(f"is cut short at byte {self.tell()}")
        return taken

    def integer(self, size: int) -> int:
        return int.from_bytes(self.take(size))


def read(source: Source) -> Signature:
    record = _Record(source.binary)
    if MAGIC not in source.binary:
        raise FormatError("is not in ISO 19794-7's full format: export that, not the compact one")
    record.seek(source.binary.index(MAGIC) + len(MAGIC))  # Real files have a wrapper in front.
    edition = record.take(4)
    if edition == EDITION_2014:
        _skip_to_channels(record)
    elif edition != EDITION_2007:
        raise FormatError("is in an unknown edition of ISO 19794-7: export that of 2007 or 2014")
    varying, scales = _descriptions(record)
    if edition == EDITION_2007:
        record.take(2)  # A reserved byte, and the flag for extended data.
    count = record.integer(3)
    check_points(count)
    if not count or not varying:
        raise FormatError("holds no points")
    layout = channels.point_type(varying)
    points = np.frombuffer(record.take(count * layout.itemsize), layout)
    if MAGIC + edition in record.read():
        raise several("another record follows the first")
    counts = {
        name: points[name] - float(name in channels.SIGNED) * channels.OFFSET for name in varying
    }
    if "T" in counts:
        counts["T"] += 2**16 * np.cumsum(np.diff(counts["T"], prepend=0) < -(2**15))
    elif "DT" in scales and "DT" not in counts:  # A constant step, whose scale is the rate.
        counts["DT"] = np.ones(count)
    return channels.to_signature(counts, scales, mm=1e3 if edition == EDITION_2007 else 1.0)


def _skip_to_channels(record: _Record) -> None:
    record.take(4)
    if (representations := record.integer(2)) > 1:
        raise several(f"there are {representations} representations")
    record.take(1 + _CAPTURE_DETAILS)
    record.take(5 * record.integer(1))  # Quality blocks.


def _descriptions(record: _Record) -> tuple[list[str], dict[str, float]]:
    """Return the channels that each point holds, and the scales that are given."""
    mask = record.integer(2)
    varying, scales = [], {}
    for position, name in enumerate(channels.NAMES):
        if mask & (0x8000 >> position):
            flags = record.integer(1)
            if flags & channels.HAS_SCALE:
                scales[name] = channels.decode_scale(record.integer(2))
            record.take(2 * sum(bool(flags & flag) for flag in _FIELD_FLAGS))
            if not flags & channels.CONSTANT:
                varying.append(name)
    return varying, scales
