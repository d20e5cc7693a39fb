"""Generated writers and their forgers, from the sigma-lognormal model of handwriting."""

from paraph.synthesis import devices, marks
from paraph.synthesis.writer import Writer

__all__ = ["Writer", "devices", "marks"]
