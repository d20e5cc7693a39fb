"""Options and output that commands share."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer

REJECTED = 1
ERROR = 2

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
MethodName = Annotated[
    str | None,
    typer.Option(
        "--method",
        help="learned (the default), tolerance, events, or a method file.",
        show_default=False,
    ),
]
StoreLocation = Annotated[
    str | None,
    typer.Option(
        "--store",
        envvar="PARAPH_STORE",
        help="A SQLite file or PostgreSQL URL. By default, a file in your data folder.",
        show_default=False,
    ),
]
Security = Annotated[str | None, typer.Option(help="lenient, standard (the default) or strict.")]
Threshold = Annotated[float | None, typer.Option(help="The least score to accept.")]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Threads to use. By default, one for each core.")
]


def say(line: str = "") -> None:
    """Print a line of the result."""
    print(_printable(line))


def note(line: str) -> None:
    """Print a warning or a word on progress, apart from the result."""
    print(_printable(line), file=sys.stderr)


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=2, allow_nan=False, default=str))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table that reads well in a terminal and is Markdown too."""
    from rich.cells import cell_len, set_cell_size

    lines = [[_printable(str(cell)).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("|", " | ".join(map(set_cell_size, line, widths)), "|")


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.2f} %"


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
