"""Telling the caller how far a long job has come."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from paraph.errors import InvalidArgument

T = TypeVar("T")
Progress = Callable[[int, int], None]  # Takes the work done and the total.

_STEPS = 1_000  # For each part.


def silent(done: int, total: int) -> None:
    """Show no progress."""


def reporter(progress: Progress | None) -> Progress:
    if progress is not None and not callable(progress):
        raise InvalidArgument("progress must be a function of the work done and the total, or None")
    return silent if progress is None else progress


def in_parts(parts: Sequence[T], progress: Progress | None) -> Iterator[tuple[T, Progress]]:
    """Yield each part of a job, with a `Progress` that moves through its share of the whole."""
    show = reporter(progress)

    def report(index: int, done: int, total: int) -> None:
        show(index * _STEPS + done * _STEPS // total, len(parts) * _STEPS)

    for index, part in enumerate(parts):
        yield part, partial(report, index)
        report(index, 1, 1)
