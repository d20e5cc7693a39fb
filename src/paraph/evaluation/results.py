"""What an evaluation returns, and its score file."""

import csv
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import repeat
from pathlib import Path
from typing import Any

from paraph.evaluation.rates import ForgeryRates, IdentificationRates, LevelRates
from paraph.evaluation.trials import Searches, Trials
from paraph.evaluation.writers import RANDOM, SKILLED


@dataclass(frozen=True)
class Result:
    """One method's figures, and the trials and searches behind them.

    Attributes:
        evidence: The levels that were judged, of "shape", "timing" and "pressure".
        writers: How many were scored.
        out_of_fold: How many of those the method was fitted on, and so a fold of it scored.
        fitted_on: How many were left out, since the method and all its folds were fitted on them.
        gallery_size: The most writers that were searched together.
        refused: Probes that a template would not judge, such as one with no time.
        forgeries: The rates for each kind of forgery.
        levels: The rates at each security level. Empty for a method with no calibration.
    """

    method: str
    version: str
    evidence: tuple[str, ...]
    writers: int
    out_of_fold: int
    fitted_on: int
    gallery_size: int
    refused: tuple[str, ...]
    forgeries: dict[str, ForgeryRates]
    levels: dict[str, LevelRates]
    identification: IdentificationRates | None
    trials: Trials = field(repr=False)
    searches: Searches = field(repr=False)

    @property
    def skilled(self) -> ForgeryRates | None:
        return self.forgeries.get(SKILLED)

    @property
    def random(self) -> ForgeryRates | None:
        return self.forgeries.get(RANDOM)

    def to_dict(self) -> dict[str, Any]:
        """Return the figures, without the trials and searches."""
        figures = asdict(replace(self, trials=self.trials[:0], searches=self.searches[:0]))
        del figures["trials"], figures["searches"]
        return figures


@dataclass(frozen=True)
class Evaluation:
    """The results of some methods on the same references. Index it by position or method name.

    Attributes:
        unreadable, unusable: Files that could not be read, and signatures that are too slight or
            too long to judge. Neither counts in any rate.
        too_few: Writers left out for having no genuine signature beyond their references.
    """

    corpus: str
    protocol: str
    references: int
    draws: int
    seed: int
    unreadable: tuple[str, ...]
    unusable: tuple[str, ...]
    too_few: tuple[str, ...]
    results: tuple[Result, ...]

    def __getitem__(self, key: int | str) -> Result:
        if isinstance(key, str):
            return {result.method: result for result in self.results}[key]
        return self.results[key]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"results": [result.to_dict() for result in self.results]}

    def write_scores(self, path: str | os.PathLike[str]) -> None:
        """Write a CSV file with one row for each verification."""
        texts, numbers = ("writer", "source", "probe", "kind"), ("draw", "distance", "score")
        with Path(path).open("w", encoding="utf-8", errors="replace", newline="") as file:
            sheet = csv.writer(file)
            sheet.writerow(("method", *texts, *numbers))
            for result in self.results:
                columns = vars(result.trials)
                cells = [map(_as_text, columns[name]) for name in texts]
                cells += [columns[name].tolist() for name in numbers]
                sheet.writerows(zip(repeat(_as_text(result.method)), *cells, strict=False))


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
