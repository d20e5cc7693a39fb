"""Commands on signature files, and the options of every command that reads one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from paraph.cli.common import ERROR, AsJson, note, print_json, say
from paraph.errors import InvalidArgument, ParaphError

if TYPE_CHECKING:
    from paraph.signature import Signature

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


def show(
    file: Annotated[Path, typer.Argument(help="A signature file.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Draw the ink, signals and events to a .png or .svg."),
    ] = None,
    svg: Annotated[Path | None, typer.Option(help="Draw the ink alone to this SVG file.")] = None,
    format: FormatName = None,
    rate: Rate = None,
    flip_y: FlipY = False,
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Describe what is read from a file, or draw it."""
    from paraph.formats import read
    from paraph.formats.writing import replace_file

    signature = read(file, format=format, rate=rate, flip_y=flip_y, columns=columns)
    facts = _facts(signature)
    if output:
        from paraph.report.portrait import FORMATS, portrait

        if (kind := output.suffix.lower().lstrip(".")) not in FORMATS:
            raise InvalidArgument(f"{output}: end the name in .png or .svg")
        check_distinct(file, output)
        replace_file(output, portrait(signature, kind))
    if svg:
        if svg.suffix.lower() != ".svg":  # A forgotten name would otherwise cost a signature.
            raise InvalidArgument(f"{svg}: end the name in .svg")
        check_distinct(file, svg)
        replace_file(svg, signature.to_svg().encode())
    if as_json:
        print_json(facts)
        return
    say(f"points:   {facts['points']}")
    say(f"strokes:  {facts['strokes']}")
    say(f"duration: {'no time' if facts['duration'] is None else f'{signature.duration:.2f} s'}")
    say("rate:     unknown" if facts["rate"] is None else f"rate:     {facts['rate']:g} Hz")
    say(f"channels: {', '.join(facts['channels'])}")
    for repair in signature.repairs or ["none"]:
        say(f"repairs:  {repair}")
    say(f"events:   {facts['events']}")


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A signature file, or a folder.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The file or folder to write.")],
    to: Annotated[
        str | None,
        typer.Option(help="json, csv, inkml, iso or signature_pad. By default, OUT's suffix."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    format: FormatName = None,
    rate: Rate = None,
    flip_y: FlipY = False,
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Write a file, or every file in a folder, in another format."""
    from paraph.formats import read, write
    from paraph.formats.reading import check_options

    check_options(format, rate, flip_y, columns)
    many = source.is_dir()
    if many or target.is_dir():
        to = to or "json"
    written, failed = [], []
    for old, new in _jobs(source, target, to):
        try:
            signature = read(old, format=format, rate=rate, flip_y=flip_y, columns=columns)
            check_distinct(old, new)
            if new.exists() and not force:
                raise InvalidArgument(f"{new} exists: give --force to replace it")
            if many:
                new.parent.mkdir(parents=True, exist_ok=True)
            write(signature, new, to)
            written.append(str(new))
        except ParaphError as error:
            if not many:
                raise
            note(f"error: {error}")
            failed.append(str(old))
    if as_json:
        print_json({"written": written, "failed": failed})
    else:
        say(f"wrote {len(written)} of {len(written + failed)} files" if many else f"wrote {new}")
    if failed:
        raise typer.Exit(ERROR)


def _facts(signature: "Signature") -> dict[str, Any]:
    import numpy as np

    from paraph.formats.clock import usual_step
    from paraph.methods.events import Events

    recorded = {"t": signature.t, "pressure": signature.pressure, **signature.channels}
    steps = None if signature.t is None or not signature.duration else np.diff(signature.t)
    try:
        events = str(Events().encode(signature))
    except ParaphError as error:
        events = f"none: {error}"
    return {
        "source": signature.source,
        "points": len(signature),
        "strokes": len(signature.strokes),
        "duration": signature.duration,
        "rate": None if steps is None else round(1 / max(usual_step(steps), 1e-6), 1),
        "channels": ["x", "y", *(name for name, each in recorded.items() if each is not None)],
        "repairs": signature.repairs,
        "events": events,
    }


def _jobs(source: Path, target: Path, to: str | None) -> list[tuple[Path, Path]]:
    """Pair each file to read with the file to write."""
    from paraph.formats.corpus.containers import Folder
    from paraph.formats.writing import WRITABLE, writable

    if not (source.is_dir() or target.is_dir()):
        return [(source, target)]
    folder = source if source.is_dir() else source.parent
    suffix = WRITABLE[writable(to or "json")]
    jobs: dict[Path, Path] = {}
    for name in Folder(source).paths() if source.is_dir() else [source.name]:
        new = (target / name).with_suffix(suffix)
        if jobs.setdefault(new, folder / name) != folder / name:
            raise InvalidArgument(f"{jobs[new]} and {folder / name} would both become {new}")
    if not jobs:
        raise InvalidArgument(f"{source} holds no files")
    return [(old, new) for new, old in jobs.items()]


def check_distinct(old: Path, new: Path) -> None:
    if new.exists() and new.samefile(old):
        raise InvalidArgument(f"{new} is the file being read: write to another")
