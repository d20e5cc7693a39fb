"""The command that trains the learned method."""

import shutil
from dataclasses import asdict, replace
from typing import Annotated

import typer

from paraph.cli.common import AsJson, Workers, note, print_json, progress_bar, say
from paraph.cli.files import Columns, FlipY, FormatName, Rate
from paraph.cli.fitting import CorpusPaths, Output, checked_output, print_levels, read_population

Start = Annotated[
    str | None,
    typer.Option("--from", "--method", help="A model to fine-tune: learned, or a method file."),
]
Folds = Annotated[
    bool, typer.Option("--folds", help="Keep the fold models, so that evaluate can use the corpus.")
]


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
    file_format: FormatName = None,
    rate: Rate = None,
    flip_y: FlipY = False,
    columns: Columns = None,
) -> None:
    """Train the learned method afresh, or fine-tune it with --from learned, and calibrate it.

    If it is stopped, the same command goes on from where it was.
    """
    from paraph.training.network.api import Trainer
    from paraph.training.network.recipe import Recipe

    file = checked_output(output, "learned-trained.json", corpora)
    checkpoints = file.with_name(f"{file.name}.checkpoints")
    population = read_population(
        corpora, format=file_format, rate=rate, flip_y=flip_y, columns=columns
    )
    recipe = Recipe(seed=seed)
    if steps is not None:
        recipe = replace(recipe, real=replace(recipe.real, steps=steps))
    if generated_steps is not None:
        recipe = replace(recipe, generated=replace(recipe.generated, steps=generated_steps))
    with progress_bar("Training") as progress:
        trainer = Trainer(population, recipe, checkpoints, progress)
        note(f"training on {len(population.writers)} writers, with checkpoints in {checkpoints}")
        checked = trainer.run(start, folds=folds, workers=workers)
    checked.method.save(file)
    shutil.rmtree(checkpoints)
    if as_json:
        levels = list(map(asdict, checked.levels))
        print_json({"corpus": population.name, "method": "learned", "file": file, "levels": levels})
        return
    say(f"{population.name}: {checked.method.version}")
    print_levels(checked.levels)
    say()
    say(f"Wrote {file}. Pass it as --method.")
