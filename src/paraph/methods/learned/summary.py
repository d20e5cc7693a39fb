"""A fixed-length summary of a signature's symbols, by which galleries are shortlisted."""

import numpy as np

from paraph.methods.learned.channels import Singles
from paraph.methods.sampling import unit_vector

_PARTS = 8


def summary(symbols: Singles) -> Singles:
    """Average the vectors over overlapping parts, each counting for its cost to leave out."""
    vectors, gaps = symbols[:, :-1], symbols[:, -1]
    place = (gaps.cumsum() - gaps / 2) / gaps.sum() * _PARTS - 0.5
    shares = np.maximum(1 - np.abs(place - np.arange(_PARTS)[:, None]), 0) * gaps
    return unit_vector((shares @ (vectors - gaps @ vectors / gaps.sum())).ravel())
