"""The arguments and options that several commands take."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

Command = Callable[..., None]

WriterName = Annotated[str, typer.Argument(help="The writer's name or id.", show_default=False)]
Probe = Annotated[Path, typer.Argument(help="The signature under question.")]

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
ShapeOnly = Annotated[
    bool, typer.Option("--shape-only", help="Judge shape alone, which a tracing copies.")
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Threads to use. By default, one for each core.")
]


def _reading(name: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=help, metavar=metavar, rich_help_panel="Reading files")


def _reading_options(
    *,
    format: Annotated[
        str | None, _reading("--format", "The files' format, where their content does not tell.")
    ] = None,
    rate: Annotated[
        float | None, _reading("--rate", "Points per second, for files with no time.", "HZ")
    ] = None,
    flip_y: Annotated[
        bool, _reading("--flip-y", "Turn over signatures that read upside down.")
    ] = False,
    columns: Annotated[
        str | None, _reading("--columns", "A table's columns in order, such as x,y,t,pressure.")
    ] = None,
) -> None:
    """Only its parameters are used."""


def reads_files(command: Command) -> Command:
    """Show Typer the options of `paraph.read` in place of a command's last, `**reading`."""
    *own, _ = inspect.signature(command).parameters.values()
    shared = inspect.signature(_reading_options).parameters.values()
    vars(command)["__signature__"] = inspect.Signature([*own, *shared])
    return command
