"""The experiments of Doroz, Wróbel and Porwik (2009)."""

from paraph.evaluation.doroz.grid import Operations, feature_weightings, linear_cells
from paraph.evaluation.doroz.pairs import BLOCK_SIZE, DorozRow, RoundRobin
from paraph.evaluation.doroz.search import (
    BLOCKS,
    PAPER_EERS,
    PAPER_WEIGHTS,
    WRITERS,
    DorozResults,
    reproduce_doroz,
)

__all__ = [
    "BLOCKS",
    "BLOCK_SIZE",
    "PAPER_EERS",
    "PAPER_WEIGHTS",
    "WRITERS",
    "DorozResults",
    "DorozRow",
    "Operations",
    "RoundRobin",
    "feature_weightings",
    "linear_cells",
    "reproduce_doroz",
]
