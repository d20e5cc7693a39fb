"""W3C InkML, as Office, OneNote and research corpora write it."""

from paraph.formats.inkml.reader import read
from paraph.formats.inkml.writer import write

__all__ = ["read", "write"]
