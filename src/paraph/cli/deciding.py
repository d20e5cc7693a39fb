"""The main job, on a store: `enroll`, `verify` and `identify`."""

import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from paraph.cli.common import ERROR, REJECTED, note, print_json, progress_bar, say
from paraph.cli.options import (
    AsJson,
    MethodName,
    Probe,
    Security,
    ShapeOnly,
    StoreLocation,
    Threshold,
    Workers,
    WriterName,
    reads_files,
)
from paraph.cli.verdicts import decision_line, identification_line, print_quality
from paraph.errors import InvalidArgument

if TYPE_CHECKING:
    from paraph.store import Enrollment

Files = Annotated[list[Path], typer.Argument(help="Signature files.", show_default=False)]
Device = Annotated[
    str | None, typer.Option(help="A label, such as phone. A writer has one template for each.")
]
Context = Annotated[str | None, typer.Option(help="Text for the audit, such as an order number.")]


@reads_files
def enroll(
    writer: WriterName,
    files: Files,
    device: Device = None,
    expected: Annotated[
        int | None,
        typer.Option(min=1, max=20, help="How many references to collect, over several calls."),
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Extend an enrolled writer, or give them a device.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace an enrolled writer's references.")
    ] = False,
    shape_only: ShapeOnly = False,
    store: StoreLocation = None,
    method: MethodName = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Store a writer's signatures as their references. Three are enough, and five are better."""
    from paraph.formats import read
    from paraph.store import open_for_enrollment, open_store

    if add and (replace or expected is not None):
        raise InvalidArgument("--add goes with neither --replace nor --expected")
    # With the name forgotten, `enroll *.json` would enrol a writer called after the first file.
    if Path(writer).suffix == files[0].suffix != "" and os.path.isfile(writer):  # noqa: PTH113
        raise InvalidArgument(f"{writer} is a file: give the writer's name before the files")
    new = [read(file, **reading) for file in files]
    options: dict[str, Any] = {"device": device, "shape_only": shape_only}
    if add:
        with open_store(store, method, create=False) as opened:
            done = opened.add_references(writer, new, **options)
    else:
        with open_for_enrollment(store, writer, new, method, **options) as opened:
            done = opened.enroll(writer, new, expected=expected, replace=replace, **options)
    if as_json:
        print_json(done.to_dict())
    else:
        say(_enrollment_line(done))
        if done.quality:
            print_quality(done.quality)


@reads_files
def enroll_all(
    corpus: Annotated[
        Path, typer.Argument(help="A folder with a sub-folder for each writer, or a manifest.")
    ],
    references: Annotated[
        int, typer.Option(min=1, max=20, help="The most to take of each writer.")
    ] = 20,
    device: Device = None,
    shape_only: ShapeOnly = False,
    store: StoreLocation = None,
    method: MethodName = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Enrol many writers, and list what was refused. The status is 2 if a writer was."""
    from paraph.formats.corpus import read_corpus
    from paraph.store import open_store

    found = read_corpus(corpus, **reading)
    with open_store(store, method) as opened, progress_bar("Enrolling") as progress:
        report = opened.enroll_corpus(
            found, references=references, device=device, shape_only=shape_only, progress=progress
        )
    left_out = sum(refusal.file is None for refusal in report.refused)
    if as_json:
        print_json(report.to_dict())
    else:
        for refusal in report.refused:
            what = f"{refusal.file} of " if refusal.file else ""
            say(f"refused {what}writer {refusal.writer}: {refusal.reason}")
        say(f"enrolled {len(report.enrolled)} of {len(report.enrolled) + left_out} writers")
    raise typer.Exit(ERROR if left_out else 0)


@reads_files
def verify(
    writer: WriterName,
    file: Probe,
    device: Device = None,
    security: Security = None,
    threshold: Threshold = None,
    context: Context = None,
    store: StoreLocation = None,
    method: MethodName = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Decide whether an enrolled writer wrote a signature."""
    from paraph.formats import read
    from paraph.matching.orientation import better_flipped
    from paraph.store import open_store

    probe = read(file, **reading)
    with open_store(store, method, create=False) as opened:
        decision = opened.verify(
            writer, probe, device=device, security=security, threshold=threshold, context=context
        )
        if decision.reason == "mismatch" and better_flipped(
            opened.template(writer, device=device), probe, decision
        ):
            note(f"warning: {file} would match far better upside down; try --flip-y")
    if as_json:
        print_json(decision.to_dict())
    elif decision.retry_after:
        say(f"{decision_line(decision)}; try again in {math.ceil(decision.retry_after)} s")
    else:
        say(decision_line(decision))
    raise typer.Exit(0 if decision else REJECTED)


@reads_files
def identify(
    files: Files,
    top: Annotated[int, typer.Option(min=1, help="How many candidates --json lists.")] = 5,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Align with every writer, not with a shortlist.")
    ] = False,
    security: Security = None,
    threshold: Threshold = None,
    context: Context = None,
    workers: Workers = None,
    store: StoreLocation = None,
    method: MethodName = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Search the store for each signature's writer. Only verify authenticates one."""
    from paraph.formats import read
    from paraph.matching import check_usable
    from paraph.store import open_store

    probes = [read(file, **reading) for file in files]
    for probe in probes:
        check_usable(probe)
    with open_store(store, method, create=False) as opened:
        results = [
            opened.identify(
                probe,
                security=security,
                threshold=threshold,
                top=top,
                exhaustive=exhaustive,
                workers=workers or os.cpu_count() or 1,
                context=context,
            )
            for probe in probes
        ]
    pairs = list(zip(map(str, files), results, strict=True))
    if as_json:
        documents = [{"file": file} | found.to_dict() for file, found in pairs]
        print_json(documents if len(files) > 1 else documents[0])
    else:
        for file, found in pairs:
            say((f"{file}: " if len(files) > 1 else "") + identification_line(found))
    raise typer.Exit(0 if all(results) else REJECTED)


def _enrollment_line(done: "Enrollment") -> str:
    who = done.writer + (f" on {done.device}" if done.device else "")
    count = len(done.references)
    if done.remaining:
        return f"{who}: {count} of {count + done.remaining} references so far"
    return f"enrolled {who} from {count} references"
