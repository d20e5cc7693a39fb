"""Commands that judge a probe against reference files, with no store."""

from pathlib import Path
from typing import Annotated, Any

import typer

from paraph.cli.common import REJECTED, note, print_json, say
from paraph.cli.destinations import check_file, check_suffix
from paraph.cli.options import (
    AsJson,
    MethodName,
    Probe,
    Security,
    ShapeOnly,
    Threshold,
    reads_files,
)
from paraph.cli.verdicts import decision_line

References = Annotated[list[Path], typer.Argument(help="1 to 20 of the writer's signatures.")]


@reads_files
def compare(
    probe: Probe,
    references: References,
    method: MethodName = None,
    security: Security = None,
    threshold: Threshold = None,
    shape_only: ShapeOnly = False,
    check: Annotated[
        bool, typer.Option(help="Refuse duplicate and odd references, as enrolment does.")
    ] = True,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Verify a probe against reference files, with no store."""
    from paraph.formats import read
    from paraph.matching import enroll
    from paraph.matching.orientation import better_flipped

    questioned, *known = (read(path, **reading) for path in (probe, *references))
    template = enroll(known, method, shape_only=shape_only, check=check)
    decision = template.verify(questioned, security=security, threshold=threshold)
    for warning in template.quality.warnings:
        note(f"warning: {warning}")
    if better_flipped(template, questioned, decision):
        note(
            f"warning: {probe} would match far better upside down; if its y axis points the "
            "other way, turn it over with `paraph convert --flip-y`"
        )
    if as_json:
        print_json(decision.to_dict())
    else:
        say(decision_line(decision))
    raise typer.Exit(0 if decision else REJECTED)


@reads_files
def explain(
    probe: Probe,
    references: References,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the whole report to this HTML file."),
    ] = None,
    method: MethodName = None,
    security: Security = None,
    threshold: Threshold = None,
    shape_only: ShapeOnly = False,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Report where and how a probe differs from reference files. A rejection exits with 0 too."""
    from paraph.formats.reading import contents, loads
    from paraph.formats.source import short_names
    from paraph.formats.writing import replace_file
    from paraph.matching import enroll
    from paraph.report.explanation import page, wording

    paths = probe, *references
    files = [contents(path)[1] for path in paths]  # Read once, so the hash is of what was judged.
    if output:
        check_suffix(output, "html", "htm")
        check_file(output, paths)
    questioned, *known = (
        loads(content, name=str(path), **reading).replace(source=name)
        for path, content, name in zip(paths, files, short_names(paths), strict=True)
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
