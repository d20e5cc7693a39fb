"""Edit distances over arrays, on vector instructions. See docs/distance.md."""

from paraph.distance.api import Alignment, align, align_pairs, cdist, edit, prepare
from paraph.distance.batch import Batch
from paraph.distance.model import Normalization, Steps
from paraph.distance.sets import SetCosts
from paraph.distance.vectors import VectorCosts

__all__ = [
    "Alignment",
    "Batch",
    "Normalization",
    "SetCosts",
    "Steps",
    "VectorCosts",
    "align",
    "align_pairs",
    "cdist",
    "edit",
    "prepare",
]
