"""The settings that the paper tries, and how few sweeps give the distances at all of them."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, product

import numpy as np

from paraph.signature import Floats

Operations = tuple[float, ...]  # Replace, delete, insert.

OPERATIONS = tuple(product((0.5, 0.75, 1.0), repeat=3))


def linear_cells(
    measure: Callable[[Operations], Floats], n: Floats, m: Floats
) -> Iterator[tuple[Operations, dict[str, Floats]]]:
    """Yield Ned2 and N-GLD at each operation weighting, given edit costs and the two lengths."""
    per_replacement: dict[float, Floats] = {}
    for operations in OPERATIONS:
        # Deletions minus insertions is n - m, so weights of one ratio share their best paths.
        replace, delete, insert = operations
        ratio, uneven = replace / (delete + insert), (delete - insert) / 2 * (n - m)
        if ratio not in per_replacement:
            per_replacement[ratio] = (measure(operations) - uneven) / replace
        edits, both = per_replacement[ratio] * replace + uneven, (n + m).clip(1)
        ngld = 2 * edits / (max(delete, insert) * both + edits)
        yield operations, {"ned2": edits / both, "ngld": ngld}


def feature_weightings(count: int) -> Floats:
    """Return every way to share 1 among so many features, in steps of 0.2."""
    fifths = combinations_with_replacement(range(count), 5)
    return np.array([np.bincount(each, minlength=count) / 5 for each in fifths])
