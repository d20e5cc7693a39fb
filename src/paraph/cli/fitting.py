"""Commands that fit a method's scale, settings or network to corpora."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from paraph.cli.common import note, print_json, progress_bar, say
from paraph.cli.corpora import read_corpus
from paraph.cli.destinations import check_file, check_replaceable
from paraph.cli.options import AsJson, MethodName, Workers, reads_files
from paraph.cli.rates import print_gains, print_levels
from paraph.errors import InvalidArgument

if TYPE_CHECKING:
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
Start = Annotated[
    str | None,
    typer.Option("--from", "--method", help="A model to fine-tune: learned, or a method file."),
]
Folds = Annotated[
    bool, typer.Option("--folds", help="Keep the fold models, so that evaluate can use the corpus.")
]


@reads_files
def calibrate(
    corpora: CorpusPaths,
    method: MethodName = None,
    output: Output = None,
    workers: Workers = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Fit a method's scores to your own writers and their skilled forgeries.

    With no such forgeries nothing can be fitted: it reports the present FRR and random FAR.
    """
    from paraph.methods import resolve
    from paraph.training.calibrating import calibrate_and_check, check

    fitted = resolve(method)
    population = _population(corpora, **reading)
    file = None
    if population.forged:
        file = _method_file(output, f"{fitted.name}-calibrated.json", corpora)
    else:
        note("warning: with no skilled forgeries the scale stays as it is, and no file is written")
    with progress_bar("Measuring") as progress:
        run = calibrate_and_check if file else check
        checked = run(population, fitted, workers=workers, progress=progress)
    if file:
        checked.method.save(file)
    if as_json:
        print_json(_document(file, checked.levels, corpus=population.name, method=fitted.name))
        return
    say(f"{population.name}: {fitted.name}, {len(population.writers)} writers")
    _print_outcome(file, checked.levels)


@reads_files
def tune(
    corpora: CorpusPaths,
    method: Annotated[str, typer.Option(help="tolerance or events.", show_default=False)],
    output: Output = None,
    workers: Workers = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Fit the settings of one of the papers' methods to your own writers, and calibrate it."""
    from paraph.training.tuning import api

    name = api.tunable(method)
    file = _method_file(output, f"{name}-tuned.json", corpora)
    read = [read_corpus(each, **reading) for each in corpora]
    with progress_bar("Tuning") as progress:
        tuned = api.tune(read, name, workers=workers, progress=progress)
    tuned.save(file)
    settings = cast("Storable", tuned.method.method).settings()
    if as_json:
        document = _document(file, tuned.levels, method=name, settings=settings)
        print_json(document | {"evaluations": [each.to_dict() for each in tuned.evaluations]})
        return
    shown = {key: "fitted" if isinstance(each, list) else each for key, each in settings.items()}
    say(f"{name}: {', '.join(f'{key} {each}' for key, each in shown.items())}")
    print_gains(tuned.evaluations)
    _print_outcome(file, tuned.levels)


@reads_files
def train(
    corpora: CorpusPaths,
    start: Start = None,
    output: Output = None,
    folds: Folds = False,
    steps: Annotated[int | None, typer.Option(min=1, help="Steps on the corpus.")] = None,
    generated_steps: Annotated[
        int | None, typer.Option(min=0, help="Steps on generated writers, when starting afresh.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    workers: Workers = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Train the learned method afresh, or fine-tune it with --from learned, and calibrate it.

    If it is stopped, the same command goes on from where it was.
    """
    from paraph.training.network.api import Trainer
    from paraph.training.network.recipe import Recipe

    file = _method_file(output, "learned-trained.json", corpora)
    checkpoints = file.with_name(f"{file.name}.checkpoints")
    population = _population(corpora, **reading)
    recipe = Recipe(seed=seed).with_steps(real=steps, generated=generated_steps)
    with progress_bar("Training") as progress:
        trainer = Trainer(population, recipe, checkpoints, progress)
        note(f"training on {len(population.writers)} writers, with checkpoints in {checkpoints}")
        checked = trainer.run(start, folds=folds, workers=workers)
    checked.method.save(file)
    shutil.rmtree(checkpoints)
    if as_json:
        print_json(_document(file, checked.levels, corpus=population.name, method="learned"))
        return
    say(f"{population.name}: {checked.method.version}")
    _print_outcome(file, checked.levels)


def _population(corpora: Sequence[Path], **reading: Any) -> "Population":
    from paraph.training.population import Population

    return Population.of([read_corpus(each, **reading) for each in corpora])


def _method_file(output: Path | None, default: str, corpora: Sequence[Path]) -> Path:
    """Return where the method goes. Only a method file that the user names is replaced."""
    file = output or Path(default)
    if output is None and file.exists():
        raise InvalidArgument(f"{file} exists; name the file to write with --output")
    check_file(file, corpora)
    check_replaceable(file, b'"paraph-method"', "method file")
    return file


def _document(file: Path | None, levels: Sequence["LevelCheck"], **facts: Any) -> dict[str, Any]:
    return facts | {"file": file, "levels": list(map(asdict, levels))}


def _print_outcome(file: Path | None, levels: Sequence["LevelCheck"]) -> None:
    print_levels(levels)
    if file:
        say()
        say(f"Wrote {file}. Pass it as --method.")
