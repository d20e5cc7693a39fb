"""Tuning a method, calibrating it, and rating it on writers that it was not fitted to."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median_low
from typing import Any

from paraph.errors import MethodError
from paraph.evaluation import Evaluation, evaluate, writers_of
from paraph.evaluation.blocks import threads
from paraph.formats.corpus import Corpus
from paraph.methods import CalibratedMethod, Method
from paraph.methods.protocol import Workers
from paraph.progress import Progress, in_parts, silent
from paraph.training.calibrating import calibrate_and_check
from paraph.training.enrollments import USUAL_REFERENCES
from paraph.training.levels import LevelCheck
from paraph.training.population import Corpora, Population, corpora_of, fingerprints
from paraph.training.tuning.cohort import FITS, Fit, Group, groups_of
from paraph.training.tuning.events import search_events
from paraph.training.tuning.grid import search_grid

Search = Callable[[Sequence[Group], Workers, Progress], Mapping[Fit, Method[Any]]]

_SEARCHES: dict[str, Search] = {"tolerance": search_grid, "events": search_events}


@dataclass(frozen=True)
class Tuned:
    """A tuned and calibrated method, and its error rates on writers that it was not fitted to.

    Attributes:
        method: Fitted to all the writers. Pass it as `method=`.
        evaluations: For each corpus, the results of the untuned and then the tuned method.
        levels: What the security levels do.
    """

    method: CalibratedMethod
    evaluations: tuple[Evaluation, ...]
    levels: tuple[LevelCheck, ...]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `method=` and `--method` take."""
        self.method.save(path)


def tune(
    corpora: Corpora, method: str, *, workers: Workers | None = None, progress: Progress = silent
) -> Tuned:
    """Fit the settings of one of the papers' methods to one or more corpora, and calibrate it.

    It is fitted to all the writers, and again without each of four folds of them. Each writer is
    rated by the fit that never saw them, here and in any later evaluation.

    Args:
        corpora: A folder, zip, manifest or `Corpus`, or a list of them.
        method: "tolerance" or "events".
        workers: Threads, or an executor. By default, one thread for each core. The result is the
            same for all.
        progress: Called with the work done and the total.

    Raises:
        CorpusError: There are too few writers with skilled forgeries.
    """
    name, workers, read = tunable(method), threads(workers), corpora_of(corpora)
    population = Population.of(read)
    stages = in_parts(range(3), progress)
    settings = _SEARCHES[name](groups_of(population), workers, next(stages)[1])

    def fitted(fit: Fit) -> CalibratedMethod:
        seen = fingerprints(w for w in population.writers if population.folds[w.name] != fit)
        return CalibratedMethod(settings[fit], fitted_on=seen, trained_on=seen)

    whole, *folds = map(fitted, FITS)
    checked = calibrate_and_check(
        population, replace(whole, folds=tuple(folds)), workers=workers, progress=next(stages)[1]
    )
    rated = [(corpus, count) for corpus in read if (count := _references(corpus))]
    evaluations = tuple(
        evaluate(corpus, [name, checked.method], references=count, workers=workers, progress=part)
        for (corpus, count), part in in_parts(rated, next(stages)[1])
    )
    return Tuned(checked.method, evaluations, checked.levels)


def tunable(method: object) -> str:
    """Return the name of a method that can be tuned, or refuse it."""
    if not (isinstance(method, str) and method.lower() in _SEARCHES):
        raise MethodError(
            f"the method to tune must be {' or '.join(_SEARCHES)}; `train` fits the learned one"
        )
    return method.lower()


def _references(corpus: Corpus) -> int:
    """Return how many signatures to enrol so that most writers keep a probe, or 0 if none can."""
    counts = [len(writer.genuine) for writer in writers_of(corpus) if len(writer.genuine) > 1]
    return min(USUAL_REFERENCES, median_low(counts or [1]) - 1)
