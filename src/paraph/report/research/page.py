"""The one self-contained page that `--report` writes."""

import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from paraph import arguments
from paraph.errors import InvalidArgument
from paraph.evaluation import Evaluation, Result
from paraph.evaluation.comparing import compare
from paraph.evaluation.doroz import DorozResults
from paraph.evaluation.results import Scored
from paraph.evaluation.schimke import REFERENCES, SchimkeRow
from paraph.formats.source import naming
from paraph.formats.writing import replace_file
from paraph.report.pages import render
from paraph.report.research import papers, sections, tables
from paraph.report.research.tables import Summary, Table

Folder = str | os.PathLike[str]

_MARK = "<!-- A paraph evaluation report -->"


class _Part(NamedTuple):
    """Methods that were run on the same trials."""

    title: str
    tables: Sequence[Table]
    results: Sequence[Result]


def write_evaluation(results: Evaluation, folder: Folder) -> Path:
    """Write an evaluation's tables and plots as `index.html` in a folder, and return its path."""
    parts = [_Part("", [], arguments.instance("results", results, Evaluation).results)]
    return _write(folder, "Evaluation", tables.of_evaluation(results), parts)


def write_schimke(corpus: str, draws: int, rows: Sequence[SchimkeRow], folder: Folder) -> Path:
    parts = [
        _compared(f"At most {most} references", [r.scored for r in rows if r.references == most])
        for most in REFERENCES
    ]
    heading = "Schimke, Vielhauer and Dittmann, reproduced"
    return _write(folder, heading, papers.of_schimke(corpus, draws, rows), parts)


def write_doroz(corpus: str, results: DorozResults, folder: Folder) -> Path:
    title = f"Block {results.block}, on which the best rows were chosen"
    heading = "Doroz, Wróbel and Porwik, reproduced"
    parts = [_compared(title, results.scored)]
    return _write(folder, heading, papers.of_doroz(corpus, results), parts)


def page_in(folder: Folder) -> Path:
    """Return where the page goes. Only an earlier report is ever replaced."""
    page = arguments.path("the folder", folder) / "index.html"
    with naming(str(page)):
        foreign = page.exists() and _MARK.encode() not in page.read_bytes()
    if foreign:
        raise InvalidArgument(f"{page} exists, and is no report of paraph's; name another folder")
    return page


def _compared(title: str, methods: Sequence[Scored]) -> _Part:
    results, differences = compare(methods)
    return _Part(title, [tables.eer_table(results), tables.difference_table(differences)], results)


def _write(folder: Folder, heading: str, summary: Summary, parts: Sequence[_Part]) -> Path:
    page = page_in(folder)
    shown = [
        {
            "title": part.title,
            "tables": part.tables,
            "plots": list(sections.plots_of(part.results, f"part{number}")),
            "hardest": [t for t in map(sections.hardest_table, part.results) if t.rows],
        }
        for number, part in enumerate(parts)
    ]
    methods = dict.fromkeys(r.version for part in parts for r in part.results if r.version)
    versions = [f"paraph {version('paraph')}", *methods]
    html = render(
        "research.html",
        mark=_MARK,
        heading=heading,
        summary=summary,
        parts=shown,
        versions=versions,
    )
    with naming(str(folder)):
        page.parent.mkdir(parents=True, exist_ok=True)
    replace_file(page, html.encode(errors="replace"))
    return page
