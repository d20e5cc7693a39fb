"""What commands print, and the statuses that they end with."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from paraph.report.numbers import percent as percent

REJECTED = 1
ERROR = 2


def say(line: str = "") -> None:
    """Print a line of the result."""
    print(_printable(line))


def note(line: str) -> None:
    """Print a warning or a word on progress, apart from the result."""
    print(_printable(line), file=sys.stderr)


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=2, allow_nan=False, default=str))


def report(as_json: bool, line: str, **document: Any) -> None:
    """Print a result of one line, or the same as JSON."""
    if as_json:
        print_json(document)
    else:
        say(line)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table that reads well in a terminal and is Markdown too."""
    from rich.cells import cell_len, set_cell_size

    lines = [[_printable(str(cell)).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("|", " | ".join(map(set_cell_size, line, widths)), "|")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on standard error, and yield the `progress(done, total)` that moves it."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _printable(text: str) -> str:
    # Names come from users, and a control character in one must not drive the terminal.
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
