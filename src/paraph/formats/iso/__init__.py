"""ISO/IEC 19794-7, in its full binary formats of 2007 and 2014. `xml` reads its XML."""

from paraph.formats.iso.reader import read
from paraph.formats.iso.writer import write

__all__ = ["read", "write"]
