"""Edit distances over arrays."""

from paraph.distance.api import (
    Alignment,
    Batch,
    Normalization,
    SetCosts,
    Steps,
    VectorCosts,
    align,
    align_pairs,
    cdist,
    edit,
    prepare,
)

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
