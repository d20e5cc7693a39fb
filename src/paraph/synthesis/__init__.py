"""Generated writers and their forgers, from the sigma-lognormal model of handwriting."""

from paraph.synthesis import devices, marks
from paraph.synthesis.writer import HardWriter, Writer

__all__ = ["HardWriter", "Writer", "devices", "marks"]
