"""Telling the caller how far a long job has come."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeVar

from paraph.arguments import Progress, reporter, silent

__all__ = ["Progress", "in_parts", "silent"]

T = TypeVar("T")

_STEPS = 1_000  # For each part.


def in_parts(parts: Sequence[T], progress: Progress | None) -> Iterator[tuple[T, Progress]]:
    """Yield each part of a job, with a `Progress` that moves through its share of the whole."""
    show = reporter(progress)

    def report(index: int, done: int, total: int) -> None:
        show(index * _STEPS + done * _STEPS // total, len(parts) * _STEPS)

    for index, part in enumerate(parts):
        yield part, partial(report, index)
        report(index, 1, 1)
