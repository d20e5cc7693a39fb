"""Commands that fit a method, or its scale, to corpora."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from paraph.cli.common import (
    AsJson,
    MethodName,
    Workers,
    note,
    percent,
    print_json,
    print_table,
    progress_bar,
    say,
)
from paraph.cli.corpora import read_corpus
from paraph.cli.files import Columns, FlipY, FormatName, Rate
from paraph.errors import InvalidArgument

if TYPE_CHECKING:
    from paraph.evaluation import Evaluation
    from paraph.methods.protocol import Storable
    from paraph.training.levels import LevelCheck
    from paraph.training.population import Population

CorpusPaths = Annotated[
    list[Path], typer.Argument(metavar="CORPUS...", help="Folders, zips or manifest CSVs.")
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="The method file to write. By default, a new one here."),
]


def calibrate(
    corpora: CorpusPaths,
    method: MethodName = None,
    output: Output = None,
    workers: Workers = None,
    as_json: AsJson = False,
    file_format: FormatName = None,
    rate: Rate = None,
    flip_y: FlipY = False,
    columns: Columns = None,
) -> None:
    """Fit a method's scores to your own writers and their skilled forgeries.

    With no such forgeries nothing can be fitted: it reports the present FRR and random FAR.
    """
    from paraph.methods import resolve
    from paraph.training.calibrating import calibrate_and_check, check

    fitted = resolve(method)
    population = read_population(
        corpora, format=file_format, rate=rate, flip_y=flip_y, columns=columns
    )
    file = None
    if population.forged:
        file = checked_output(output, f"{fitted.name}-calibrated.json", corpora)
    else:
        note("warning: with no skilled forgeries the scale stays as it is, and no file is written")
    with progress_bar("Measuring") as progress:
        run = calibrate_and_check if file else check
        checked = run(population, fitted, workers=workers, progress=progress)
    if file:
        checked.method.save(file)
    if as_json:
        levels = list(map(asdict, checked.levels))
        print_json(
            {"corpus": population.name, "method": fitted.name, "file": file, "levels": levels}
        )
        return
    say(f"{population.name}: {fitted.name}, {len(population.writers)} writers")
    print_levels(checked.levels)
    if file:
        say()
        say(f"Wrote {file}. Pass it as --method.")


def tune(
    corpora: CorpusPaths,
    method: Annotated[str, typer.Option(help="tolerance or events.", show_default=False)],
    output: Output = None,
    workers: Workers = None,
    as_json: AsJson = False,
    file_format: FormatName = None,
    rate: Rate = None,
    flip_y: FlipY = False,
    columns: Columns = None,
) -> None:
    """Fit the settings of one of the papers' methods to your own writers, and calibrate it."""
    from paraph.training.tuning import api

    name = api.tunable(method)
    file = checked_output(output, f"{name}-tuned.json", corpora)
    options = {"format": file_format, "rate": rate, "flip_y": flip_y, "columns": columns}
    read = [read_corpus(each, **options) for each in corpora]
    with progress_bar("Tuning") as progress:
        tuned = api.tune(read, name, workers=workers, progress=progress)
    tuned.save(file)
    settings = cast("Storable", tuned.method.method).settings()
    if as_json:
        print_json(
            {
                "method": name,
                "file": file,
                "settings": settings,
                "evaluations": [each.to_dict() for each in tuned.evaluations],
                "levels": list(map(asdict, tuned.levels)),
            }
        )
        return
    shown = {key: "fitted" if isinstance(each, list) else each for key, each in settings.items()}
    say(f"{name}: {', '.join(f'{key} {each}' for key, each in shown.items())}")
    _print_gains(tuned.evaluations)
    print_levels(tuned.levels)
    say()
    say(f"Wrote {file}. Pass it as --method.")


def _print_gains(evaluations: Sequence["Evaluation"]) -> None:
    say()
    say(
        "EER with each writer's first signatures enrolled, by settings that were not fitted to them"
    )
    print_table(
        ["Corpus", "References", "Forgeries", "Untuned", "Tuned"],
        [
            [each.corpus, each.references, kind, *(percent(r.forgeries[kind].eer) for r in each)]
            for each in evaluations
            for kind in each[0].forgeries
        ],
    )


def read_population(corpora: Sequence[Path], **options: Any) -> "Population":
    from paraph.training.population import Population

    return Population.of([read_corpus(each, **options) for each in corpora])


def checked_output(output: Path | None, default: str, corpora: Sequence[Path]) -> Path:
    """Refuse now, and not after minutes of work. Only a file that the user names is replaced."""
    file = output or Path(default)
    if output is None and file.exists():
        raise InvalidArgument(f"{file} exists; name the file to write with --output")
    if file.is_dir() or not file.parent.is_dir():
        raise InvalidArgument(f"{file} must be a file in a folder that exists")
    if file.resolve() in {each.resolve() for each in corpora}:
        raise InvalidArgument(f"{file} is a corpus; write the method elsewhere")
    return file


def print_levels(levels: Sequence["LevelCheck"]) -> None:
    from paraph.training.enrollments import USUAL_REFERENCES

    counts = (each.references for each in levels if each.frr is not None)
    usual = min(USUAL_REFERENCES, max(counts, default=1))

    def worst(like: "LevelCheck") -> float | None:
        kin = (e for e in levels if (e.evidence, e.security) == (like.evidence, like.security))
        return max((each.skilled_far for each in kin if each.skilled_far is not None), default=None)

    say()
    say(f"Security levels at {usual} references, on writers that the scale was not fitted on")
    print_table(
        ["Evidence", "Level", "Writers", "FRR", "Random FAR", "Skilled FAR", "Worst at any number"],
        [
            [each.evidence, each.security, each.writers, *map(percent, rates)]
            for each in levels
            if each.references == usual
            for rates in [(each.frr, each.random_far, each.skilled_far, worst(each))]
        ],
    )
    if missed := dict.fromkeys(each.security for each in levels if not each.holds):
        note(
            f"warning: {' and '.join(missed)} let through more of these forgeries than stated; "
            "fit on more writers, or raise the threshold"
        )
