"""The product of many summaries with one. NumPy has no quick one for bytes."""

import numpy as np
from numpy.typing import NDArray

from paraph.distance.compiled import kernel


@kernel
def products(rows: NDArray[np.int8], query: NDArray[np.int8]) -> NDArray[np.float32]:
    """Return rows @ query. Floats would take four times the memory, and so the time."""
    found = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        total = np.int32(0)
        for column in range(len(query)):
            total = np.int32(total + np.int32(rows[row, column]) * np.int32(query[column]))
        found[row] = total
    return found
