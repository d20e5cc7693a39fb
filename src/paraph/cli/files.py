"""Commands on signature files, and the options of every command that reads one."""

from typing import Annotated

import typer

_PANEL = "Reading files"

FormatName = Annotated[
    str | None,
    typer.Option(
        "--format",
        help="The files' format, where their content does not tell.",
        rich_help_panel=_PANEL,
    ),
]
Rate = Annotated[
    float | None,
    typer.Option(
        "--rate",
        metavar="HZ",
        help="Points per second, for files with no time.",
        rich_help_panel=_PANEL,
    ),
]
FlipY = Annotated[
    bool,
    typer.Option(
        "--flip-y", help="Turn over signatures that read upside down.", rich_help_panel=_PANEL
    ),
]
Columns = Annotated[
    str | None,
    typer.Option(
        "--columns",
        help="A table's columns in order, such as x,y,t,pressure.",
        rich_help_panel=_PANEL,
    ),
]
