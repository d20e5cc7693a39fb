"""Bytes to signatures and back, with one module for each format."""

from paraph.formats.limits import MAX_BYTES
from paraph.formats.reading import FORMATS, loads, read
from paraph.formats.writing import WRITABLE, dumps, write

__all__ = ["FORMATS", "MAX_BYTES", "WRITABLE", "dumps", "loads", "read", "write"]
