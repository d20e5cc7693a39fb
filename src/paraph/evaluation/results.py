"""What an evaluation returns."""

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from paraph import arguments
from paraph.errors import InvalidArgument
from paraph.evaluation import exports
from paraph.evaluation.rates import ForgeryRates, IdentificationRates, LevelRates
from paraph.evaluation.trials import Searches, Trials
from paraph.formats.corpus import RANDOM, SKILLED
from paraph.formats.source import naming


def figures(record: Any) -> dict[str, Any]:
    """Return a dataclass as plain values, without the bulk that its `repr` leaves out too."""
    bulk = dict.fromkeys(each.name for each in fields(record) if not each.repr)
    return {k: v for k, v in asdict(replace(record, **bulk)).items() if k not in bulk}


@dataclass(frozen=True, kw_only=True)
class Scored:
    """One method's trials and searches, and how they came about.

    Attributes:
        version, evidence: Empty for scores from a file. The evidence is the levels that were
            judged, of "shape", "timing" and "pressure".
        calibrated: Whether the scores are on the common scale, so that security levels apply.
        out_of_fold: How many of the writers the method was fitted on, and so a fold of it scored.
        fitted_on: How many were left out, since the method and all its folds were fitted on them.
        models: How many different models scored them. Folds that differ only in their
            calibration are one.
        gallery_size: The most writers that were searched together.
        refused: Probes that were not judged, such as one with no time.
    """

    method: str
    version: str = ""
    evidence: tuple[str, ...] = ()
    calibrated: bool = False
    out_of_fold: int = 0
    fitted_on: int = 0
    models: int = 1
    gallery_size: int
    refused: tuple[str, ...] = ()
    trials: Trials = field(repr=False)
    searches: Searches = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Result(Scored):
    """One method's figures, and the trials and searches behind them.

    Attributes:
        writers: How many were scored.
        unshared: How many of its trials were left out, since another method lacks them.
        forgeries: The rates for each kind of forgery.
        levels: The rates at each security level. Empty for a method with no calibration.
    """

    writers: int
    unshared: int
    forgeries: dict[str, ForgeryRates]
    levels: dict[str, LevelRates]
    identification: IdentificationRates | None

    @property
    def skilled(self) -> ForgeryRates | None:
        return self.forgeries.get(SKILLED)

    @property
    def random(self) -> ForgeryRates | None:
        return self.forgeries.get(RANDOM)

    def to_dict(self) -> dict[str, Any]:
        """Return the figures, without the trials and searches."""
        return figures(self)


@dataclass(frozen=True)
class Difference:
    """A method's EER minus a baseline's, on the same trials. Below 0, the method errs less.

    Attributes:
        interval: Its 95 % interval, from resamples of the writers that both methods share.
    """

    method: str
    baseline: str
    kind: str
    eer: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Evaluation:
    """The results of some methods on the same trials. Index it by position or method name.

    Attributes:
        protocol, references: None for a score file, which does not say.
        differences: For each kind of forgery and each pair of methods.
        unreadable, unusable: Files that could not be read, and signatures that are too slight or
            too long to judge. Neither counts in any rate.
        too_few: Writers left out for having no genuine signature beyond their references.
    """

    corpus: str
    protocol: str | None
    references: int | None
    draws: int
    seed: int
    results: tuple[Result, ...]
    differences: tuple[Difference, ...]
    unreadable: tuple[str, ...] = ()
    unusable: tuple[str, ...] = ()
    too_few: tuple[str, ...] = ()

    def __getitem__(self, key: int | str) -> Result:
        named = {result.method: result for result in self.results}
        try:
            return named[key] if isinstance(key, str) else self.results[key]
        except (LookupError, TypeError):
            raise InvalidArgument(f"ask by position, or for one of {', '.join(named)}") from None

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "results": [result.to_dict() for result in self.results],
            "differences": list(map(asdict, self.differences)),
        }

    def write_scores(self, path: str | os.PathLike[str]) -> None:
        """Write a CSV file with one row for each verification."""
        with naming(str(path)):
            exports.write_table(self.results, arguments.path("the file", path))

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Write the scores behind each EER as bob.measure and pyeer load them."""
        with naming(str(folder)):
            exports.write_for_peers(self.results, arguments.path("the folder", folder))
