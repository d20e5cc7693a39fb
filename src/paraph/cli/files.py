"""Commands on signature files: `show` and `convert`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from paraph.cli.common import ERROR, note, print_json, report, say
from paraph.cli.destinations import check_file, check_suffix
from paraph.cli.options import AsJson, reads_files


@reads_files
def show(
    file: Annotated[Path, typer.Argument(help="A signature file.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Draw the ink, signals and events to a .png or .svg."),
    ] = None,
    svg: Annotated[Path | None, typer.Option(help="Draw the ink alone to this SVG file.")] = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Describe what is read from a file, or draw it."""
    from paraph.formats import read
    from paraph.formats.writing import replace_file
    from paraph.report.description import describe

    signature = read(file, **reading)
    facts = describe(signature)
    if output:
        from paraph.report.portrait import FORMATS, portrait

        kind = check_suffix(output, *FORMATS)
        check_file(output, [file])
        replace_file(output, portrait(signature, kind))
    if svg:
        check_suffix(svg, "svg")
        check_file(svg, [file])
        replace_file(svg, signature.to_svg().encode())
    if as_json:
        print_json(facts)
        return
    say(f"points:   {facts['points']}")
    say(f"strokes:  {facts['strokes']}")
    say(f"duration: {'no time' if facts['duration'] is None else f'{signature.duration:.2f} s'}")
    say("rate:     unknown" if facts["rate"] is None else f"rate:     {facts['rate']:g} Hz")
    say(f"channels: {', '.join(facts['channels'])}")
    if recorded := [facts[name] for name in ("device", "recorded_at") if facts[name]]:
        say(f"recorded: {', '.join(recorded)}")
    for repair in signature.repairs or ["none"]:
        say(f"repairs:  {repair}")
    say(f"events:   {facts['events']}")


@reads_files
def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A signature file, or a folder.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The file or folder to write.")],
    to: Annotated[
        str | None,
        typer.Option(help="json, csv, inkml, iso or signature_pad. By default, OUT's suffix."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Write a file, or every file in a folder, in another format."""
    from paraph.formats.converting import convert_file, convert_folder

    if not source.is_dir():
        new = convert_file(source, target, to, force, **reading)
        report(as_json, f"wrote {new}", written=[new], failed=[])
        return
    done = convert_folder(source, target, to, force, **reading)
    for cause in done.failed.values():
        note(f"error: {cause}")
    line = f"wrote {len(done.written)} of {len(done.written) + len(done.failed)} files"
    report(as_json, line, written=done.written, failed=list(done.failed))
    raise typer.Exit(ERROR if done.failed else 0)
