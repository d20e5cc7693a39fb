"""Commands that measure error rates and repeat the papers' experiments."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from paraph.cli.common import note, print_json, print_table, progress_bar, say
from paraph.cli.corpora import read_corpus
from paraph.cli.destinations import check_file, check_folder, check_replaceable
from paraph.cli.options import AsJson, Workers, reads_files

if TYPE_CHECKING:
    from paraph.report.research.tables import Summary

reproduce = typer.Typer(help="Repeat a paper's experiments on a corpus.", no_args_is_help=True)

_METHOD = "A name, a method file, or package.module:name of your own distance function."
CorpusPath = Annotated[Path, typer.Argument(help="A folder, a zip or a manifest CSV.")]
Draws = Annotated[int, typer.Option(help="How many times to draw the references.")]
Seed = Annotated[int, typer.Option(help="Seeds all that is drawn at random.")]
Report = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write a page of plots, index.html, here.")
]


@reads_files
def evaluate(
    corpus: Annotated[
        Path, typer.Argument(help="A folder, a zip or a manifest CSV; or a file of scores.")
    ],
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
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Compare with another system's scores on this corpus."),
    ] = None,
    distances: Annotated[
        bool, typer.Option("--distances", help="In the score files, lower is more alike.")
    ] = False,
    report: Report = None,
    scores: Annotated[Path | None, typer.Option(help="Write every score to this CSV file.")] = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write scores for pyeer and bob.measure here."),
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Measure error rates on a corpus of genuine and forged signatures."""
    from paraph import evaluation
    from paraph.evaluation.exports import HEADER
    from paraph.evaluation.score_files import is_score_file
    from paraph.report.research.tables import of_evaluation

    if scores is not None:
        check_file(scores, [corpus, *(against or [])])
        check_replaceable(scores, ",".join(HEADER).encode(), "score file of paraph's")
    if export is not None:
        check_folder(export)
    _check_report(report)
    _find_own_modules(method or [])
    samples = corpus if is_score_file(corpus) else read_corpus(corpus, **reading)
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
            against=against or (),
            distances=distances,
            workers=workers,
            progress=progress,
        )
    # Files come first, since a pipe that closes ends the command.
    if scores is not None:
        results.write_scores(scores)
    if export is not None:
        results.export(export)
    if report is not None:
        from paraph.report.research.page import write_evaluation

        note(f"Wrote {write_evaluation(results, report)}")
    if as_json:
        print_json(results.to_dict())
    else:
        _print(of_evaluation(results))


@reproduce.command()
@reads_files
def schimke(
    corpus: CorpusPath,
    method: Annotated[
        str | None, typer.Option(help=f"In place of the event sets. {_METHOD}")
    ] = None,
    draws: Draws = 10,
    seed: Seed = 0,
    report: Report = None,
    workers: Workers = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Identify and verify by event strings, as Schimke, Vielhauer and Dittmann did."""
    from paraph.evaluation import reproduce_schimke
    from paraph.report.research.papers import of_schimke

    _check_report(report)
    _find_own_modules([method] if method else [])
    samples = read_corpus(corpus, **reading)
    with progress_bar("Scoring") as progress:
        rows = reproduce_schimke(
            samples, method, draws=draws, seed=seed, workers=workers, progress=progress
        )
    if report is not None:
        from paraph.report.research.page import write_schimke

        note(f"Wrote {write_schimke(samples.name, draws, rows, report)}")
    if as_json:
        print_json({"corpus": samples.name, "draws": draws, "rows": [r.to_dict() for r in rows]})
    else:
        _print(of_schimke(samples.name, draws, rows))


@reproduce.command()
@reads_files
def doroz(
    corpus: CorpusPath,
    tolerance: Annotated[float, typer.Option(help="Values this close count as equal.")] = 0.05,
    block: Annotated[int, typer.Option(help="Which four genuine signatures the grid uses.")] = 1,
    report: Report = None,
    workers: Workers = None,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Search the grid of weights and normalisations, as Doroz, Wróbel and Porwik did."""
    from paraph.evaluation import reproduce_doroz
    from paraph.report.research.papers import of_doroz

    _check_report(report)
    samples = read_corpus(corpus, **reading)
    with progress_bar("Searching the grid") as progress:
        results = reproduce_doroz(
            samples, tolerance=tolerance, block=block, workers=workers, progress=progress
        )
    if report is not None:
        from paraph.report.research.page import write_doroz

        note(f"Wrote {write_doroz(samples.name, results, report)}")
    if as_json:
        print_json({"corpus": samples.name} | results.to_dict())
    else:
        _print(of_doroz(samples.name, results))


def _print(summary: "Summary") -> None:
    for line in (summary.title, *summary.notes):
        say(line)
    for table in summary.tables:
        if table.rows:
            for line in ("", table.title, ""):
                say(line)
            print_table(table.header, table.rows)


def _find_own_modules(methods: list[str]) -> None:
    """Let `--method module:name` find a module in the current folder, as `python -m` does."""
    if any(":" in method for method in methods):
        sys.path.append(str(Path.cwd()))


def _check_report(folder: Path | None) -> None:
    if folder is not None:
        from paraph.report.research.page import page_in

        check_folder(folder)
        page_in(folder)
