"""Scores as files: our own table, and what pyeer and bob.measure load."""

import csv
import re
from collections.abc import Sequence
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING

from paraph.evaluation.rates import contest
from paraph.formats import formulas

if TYPE_CHECKING:
    from paraph.evaluation.results import Result

_TEXTS, _NUMBERS = ("writer", "source", "probe", "kind"), ("draw", "distance", "score")
HEADER = ("method", *_TEXTS, *_NUMBERS)
_LONGEST_NAME = 60


def write_table(results: Sequence["Result"], path: Path) -> None:
    as_text = cache(formulas.guarded)  # The same few names fill millions of rows.
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(HEADER)
        for result in results:
            columns = vars(result.trials)
            cells = [map(as_text, columns[name]) for name in _TEXTS]
            cells += [columns[name].tolist() for name in _NUMBERS]
            sheet.writerows(zip(repeat(as_text(result.method)), *cells, strict=False))


def write_for_peers(results: Sequence["Result"], folder: Path) -> None:
    """Write the scores behind each EER, under one name in each of three sub-folders."""
    taken: set[str] = set()
    for result in results:
        for kind in result.forgeries:
            name = f"{_as_file_name(result.method)}-{_as_file_name(kind)}"
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            trials = result.trials
            genuine, forged = (trials.score[side].tolist() for side in contest(trials, kind))
            contents = {
                "bob": [f"1 {s}\n" for s in genuine] + [f"-1 {s}\n" for s in forged],
                "pyeer/genuine": [f"{score}\n" for score in genuine],
                "pyeer/forged": [f"{score}\n" for score in forged],
            }
            for place, lines in contents.items():
                (folder / place).mkdir(parents=True, exist_ok=True)
                (folder / place / f"{name}.txt").write_text("".join(lines))


def _as_file_name(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name, flags=re.ASCII).strip("_-")[:_LONGEST_NAME] or "_"
