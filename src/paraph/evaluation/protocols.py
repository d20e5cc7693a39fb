"""Which signatures are references, and which writers meet in a gallery."""

from collections.abc import Sequence

import numpy as np

from paraph.arguments import whole
from paraph.evaluation.writers import Writer
from paraph.signature import Integers

DRAWS = 10
GALLERY_SIZE = 100

Draw = dict[str, Integers]  # Each writer's references, as indices into their genuine signatures.


def at_random(writer: Writer, references: int, seed: int, draw: int) -> Integers:
    return np.sort(writer.rng(seed, draw).permutation(len(writer.genuine))[:references])


def references_for(
    protocol: str, writers: Sequence[Writer], references: int, draws: int, seed: int
) -> list[Draw]:
    if protocol == "first":
        return [{writer.name: np.arange(references) for writer in writers}]
    return [
        {writer.name: at_random(writer, references, seed, draw) for writer in writers}
        for draw in range(draws)
    ]


def galleries(writers: Sequence[Writer], size: int, seed: int) -> list[list[Writer]]:
    """Deal writers into the fewest even groups of at most `size`, so that work grows linearly."""
    order = np.random.default_rng(seed).permutation(len(writers))
    groups = np.array_split(order, -(-len(writers) // size))
    return [[writers[i] for i in sorted(group)] for group in groups]


def check_draws(draws: int, seed: int) -> None:
    whole("draws", draws, 1, 100)
    whole("seed", seed, 0, 2**32 - 1)
