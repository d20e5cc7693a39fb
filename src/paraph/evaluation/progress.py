"""Telling the caller how far a long job has come."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[int, int], None]  # Takes the work done and the total.

_STEPS = 1_000  # For each part.


def silent(done: int, total: int) -> None:
    """Show no progress."""


def in_parts(parts: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Yield each part of a job, with a `Progress` that moves through its share of the whole."""

    def report(index: int, done: int, total: int) -> None:
        progress(index * _STEPS + done * _STEPS // total, len(parts) * _STEPS)

    for index, part in enumerate(parts):
        yield part, partial(report, index)
        report(index, 1, 1)
