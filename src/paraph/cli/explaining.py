"""The report on a questioned signature."""

from pathlib import Path
from typing import Annotated

import typer

from paraph.cli.common import AsJson, MethodName, Security, Threshold, print_json, say
from paraph.cli.files import Columns, FlipY, FormatName, Rate, check_distinct
from paraph.cli.verdicts import decision_line
from paraph.errors import InvalidArgument


def explain(
    probe: Annotated[Path, typer.Argument(help="The signature under question.")],
    references: Annotated[list[Path], typer.Argument(help="1 to 20 of the writer's signatures.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the whole report to this HTML file."),
    ] = None,
    method: MethodName = None,
    security: Security = None,
    threshold: Threshold = None,
    shape_only: Annotated[
        bool, typer.Option("--shape-only", help="Judge shape alone, which a tracing copies.")
    ] = False,
    format: FormatName = None,
    rate: Rate = None,
    flip_y: FlipY = False,
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Report where and how a probe differs from reference files. A rejection exits with 0 too."""
    from paraph.formats.reading import contents, loads
    from paraph.formats.writing import replace_file
    from paraph.matching import enroll
    from paraph.report.explanation import page, wording

    paths = probe, *references
    files = [contents(path)[1] for path in paths]  # Read once, so the hash is of what was judged.
    if output:
        _check_output(output, paths)
    questioned, *known = (
        loads(content, name=str(path), format=format, rate=rate, flip_y=flip_y, columns=columns)
        for path, content in zip(paths, files, strict=True)
    )
    template = enroll(known, method, shape_only=shape_only, check=False)
    found = template.explain(questioned, security=security, threshold=threshold)
    if output:
        replace_file(output, page(found, files).encode(errors="replace"))
    if as_json:
        print_json(found.to_dict())
        return
    for line in wording.summary(found):
        say(line.replace("\N{NBSP}", " "))
    say(decision_line(found.decision))
    say(f"wrote {output}" if output else "add -o report.html for the drawings")


def _check_output(output: Path, inputs: tuple[Path, ...]) -> None:
    for path in inputs:
        check_distinct(path, output)
    # A forgotten name would otherwise turn the first signature after -o into the report.
    if output.exists() and output.is_file() and output.suffix.lower() not in (".html", ".htm"):
        raise InvalidArgument(f"{output} exists and is no report: end the name in .html")
