"""`paraph demo`: the main job on generated signatures."""

from pathlib import Path
from typing import Annotated

import typer

from paraph.cli.common import note, print_json, say
from paraph.cli.options import AsJson, MethodName
from paraph.cli.verdicts import decision_line, identification_line
from paraph.errors import InvalidArgument

# Enough for `calibrate` and `tune` to run on.
_SAMPLE_WRITERS = ("ana", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ida", "jo", "kit", "lou")


def demo(
    files: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write signatures to try, in this new folder."),
    ] = None,
    method: MethodName = None,
    as_json: AsJson = False,
) -> None:
    """Enrol, verify and identify generated signatures. It needs no files and no store."""
    from paraph.matching import Gallery, enroll
    from paraph.synthesis import Writer

    if files:
        _write_samples(files)
    writers = {f"writer-{seed}": Writer(seed) for seed in (1, 2, 3)}
    templates = {name: enroll(each.signatures(5), method) for name, each in writers.items()}
    claimed, first, second, stranger = "writer-1", Writer(1), Writer(2), Writer(4)
    verified = {
        label: templates[claimed].verify(probe)
        for label, probe in {
            "a genuine signature": first.sign(5),
            "a skilled forgery": first.forge(0),
            "another writer's signature": second.sign(5),
            "a copy of a reference": first.sign(0),
        }.items()
    }
    identified = {
        label: Gallery(templates).identify(probe)
        for label, probe in {"writer-2": second.sign(6), "a stranger": stranger.sign(0)}.items()
    }
    if as_json:
        print_json(
            {
                "generated": True,
                "verify": {label: each.to_dict() for label, each in verified.items()},
                "identify": {label: each.to_dict() for label, each in identified.items()},
            }
        )
        return
    say("These signatures are generated, not real; they show the steps, not the error rates.")
    say(f"Enrolled {', '.join(templates)} from 5 references each.")
    say()
    say(f"Did {claimed} sign?")
    for label, decision in verified.items():
        say(f"  {label:<28}{decision_line(decision)}")
    say()
    say("Who signed?")
    for label, found in identified.items():
        say(f"  {label:<28}{identification_line(found)}")


def _write_samples(folder: Path) -> None:
    """Lay generated signatures out as a corpus, with a sub-folder for each writer."""
    from paraph.formats import dumps
    from paraph.synthesis import Writer

    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InvalidArgument(f"{folder} is in use: name a new or empty folder")
    for seed, name in enumerate(_SAMPLE_WRITERS, 1):
        writer = Writer(seed)
        for own, signatures in (
            (folder / name, writer.signatures(8)),
            (folder / name / "forged", map(writer.forge, range(5))),
        ):
            own.mkdir(parents=True)
            for number, signature in enumerate(signatures, 1):
                (own / f"{number}.json").write_bytes(dumps(signature))
    note(f"Wrote {len(_SAMPLE_WRITERS)} generated writers and their forgeries to {folder}")
