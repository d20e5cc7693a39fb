"""References that are copies of others, or that do not belong with them."""

import numpy as np

from paraph.matching import replay
from paraph.matching.template import Template


def duplicates(template: Template) -> dict[int, int]:
    """Map the position of each copy to that of the first reference that it copies."""
    found = {}
    for position in range(1, len(template)):
        copied = replay.copies(template.references[position], template.sketches[:position])
        if copied.any():
            found[position] = int(copied.argmax())
    return found


def strangers(template: Template) -> list[int]:
    """List those outside the largest connected group: two of another writer cannot vouch."""
    prepared = template.prepared(template.evidence)
    linked = (prepared.between + prepared.between.T) / 2 <= prepared.scale.belonging
    groups = np.linalg.matrix_power(linked | np.eye(len(linked), dtype=bool), len(linked))
    return np.flatnonzero(~groups[groups.sum(axis=1).argmax()]).tolist()
