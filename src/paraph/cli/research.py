"""Commands that measure error rates and repeat the papers' experiments."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from paraph.cli import research_tables as tables
from paraph.cli.common import AsJson, Workers, print_json, progress_bar
from paraph.cli.corpora import read_corpus
from paraph.cli.files import Columns, FlipY, FormatName, Rate
from paraph.errors import InvalidArgument

reproduce = typer.Typer(help="Repeat a paper's experiments on a corpus.", no_args_is_help=True)

_METHOD = "A name, a method file, or package.module:name of your own distance function."
CorpusPath = Annotated[Path, typer.Argument(help="A folder, a zip or a manifest CSV.")]
Draws = Annotated[int, typer.Option(help="How many times to draw the references.")]
Seed = Annotated[int, typer.Option(help="Seeds all that is drawn at random.")]


def evaluate(
    corpus: CorpusPath,
    method: Annotated[list[str] | None, typer.Option(help=f"{_METHOD} Repeat to compare.")] = None,
    protocol: Annotated[
        str, typer.Option(help="first: enrol the first signatures. random: draw them from all.")
    ] = "first",
    references: Annotated[int, typer.Option(help="How many signatures to enrol.")] = 5,
    draws: Draws = 10,
    seed: Seed = 0,
    pressure: Annotated[bool, typer.Option(help="Judge pressure, where there is any.")] = True,
    shape_only: Annotated[bool, typer.Option("--shape-only", help="Judge shape alone.")] = False,
    gallery_size: Annotated[int, typer.Option(help="The most writers searched together.")] = 100,
    scores: Annotated[Path | None, typer.Option(help="Write every score to this CSV file.")] = None,
    workers: Workers = None,
    as_json: AsJson = False,
    file_format: FormatName = None,
    rate: Rate = None,
    flip_y: FlipY = False,
    columns: Columns = None,
) -> None:
    """Measure error rates on a corpus of genuine and forged signatures."""
    from paraph import evaluation

    if scores is not None:
        _check_score_file(scores, corpus)
    _find_own_modules(method or [])
    samples = read_corpus(corpus, format=file_format, rate=rate, flip_y=flip_y, columns=columns)
    with progress_bar("Scoring") as progress:
        results = evaluation.evaluate(
            samples,
            method or None,
            protocol=protocol.lower(),
            references=references,
            draws=draws,
            seed=seed,
            pressure=pressure,
            shape_only=shape_only,
            gallery_size=gallery_size,
            workers=workers,
            progress=progress,
        )
    if as_json:
        print_json(results.to_dict())
    else:
        tables.print_evaluation(results)
    if scores is not None:
        results.write_scores(scores)


@reproduce.command()
def schimke(
    corpus: CorpusPath,
    method: Annotated[
        str | None, typer.Option(help=f"In place of the event sets. {_METHOD}")
    ] = None,
    draws: Draws = 10,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: AsJson = False,
    file_format: FormatName = None,
    rate: Rate = None,
    flip_y: FlipY = False,
    columns: Columns = None,
) -> None:
    """Identify and verify by event strings, as Schimke, Vielhauer and Dittmann did."""
    from paraph.evaluation import reproduce_schimke

    _find_own_modules([method] if method else [])
    samples = read_corpus(corpus, format=file_format, rate=rate, flip_y=flip_y, columns=columns)
    with progress_bar("Scoring") as progress:
        rows = reproduce_schimke(
            samples, method, draws=draws, seed=seed, workers=workers, progress=progress
        )
    if as_json:
        print_json({"corpus": samples.name, "draws": draws, "rows": list(map(asdict, rows))})
    else:
        tables.print_schimke(samples.name, draws, rows)


@reproduce.command()
def doroz(
    corpus: CorpusPath,
    tolerance: Annotated[float, typer.Option(help="Values this close count as equal.")] = 0.05,
    block: Annotated[int, typer.Option(help="Which four genuine signatures the grid uses.")] = 1,
    workers: Workers = None,
    as_json: AsJson = False,
    file_format: FormatName = None,
    rate: Rate = None,
    flip_y: FlipY = False,
    columns: Columns = None,
) -> None:
    """Search the grid of weights and normalisations, as Doroz, Wróbel and Porwik did."""
    from paraph.evaluation import reproduce_doroz

    samples = read_corpus(corpus, format=file_format, rate=rate, flip_y=flip_y, columns=columns)
    with progress_bar("Searching the grid") as progress:
        results = reproduce_doroz(
            samples, tolerance=tolerance, block=block, workers=workers, progress=progress
        )
    if as_json:
        print_json({"corpus": samples.name} | asdict(results))
    else:
        tables.print_doroz(samples.name, results)


def _find_own_modules(methods: list[str]) -> None:
    """Let `--method module:name` find a module in the current folder, as `python -m` does."""
    if any(":" in method for method in methods):
        sys.path.append(str(Path.cwd()))


def _check_score_file(scores: Path, corpus: Path) -> None:
    if scores.is_dir() or not scores.parent.is_dir():
        raise InvalidArgument(f"{scores} must be a file in a folder that exists")
    if scores.resolve() == corpus.resolve():
        raise InvalidArgument(f"{scores} is the corpus itself; write the scores elsewhere")
