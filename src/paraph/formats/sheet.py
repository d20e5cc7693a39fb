"""Rows of numbers, and the lines above them."""

from dataclasses import dataclass

import numpy as np

from paraph.errors import FormatError
from paraph.signature import Floats


@dataclass(frozen=True)
class Sheet:
    heading: str
    numbers: Floats


def split_text(text: str) -> Sheet:
    lines = text.strip().splitlines()
    if len(lines) < 2:
        raise FormatError("holds no points")
    try:
        return Sheet(lines[0], np.loadtxt(lines[1:], ndmin=2).T)
    except ValueError:
        raise FormatError("is not a table of numbers") from None
