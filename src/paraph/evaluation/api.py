"""Evaluating methods on a corpus."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

import numpy as np

from paraph.errors import CorpusError, InvalidArgument
from paraph.evaluation import protocols
from paraph.evaluation.custom import AnyMethod, method_for
from paraph.evaluation.progress import Progress, in_parts, silent
from paraph.evaluation.rates import forgery_rates, identification_rates, level_rates
from paraph.evaluation.results import Evaluation, Result
from paraph.evaluation.scoring import Rules, score
from paraph.evaluation.writers import (
    GENUINE,
    CorpusSpec,
    corpus_of,
    unseen_fits,
    usable,
    writers_of,
)
from paraph.methods import MAX_REFERENCES, CalibratedMethod
from paraph.methods.protocol import Workers
from paraph.signature import Evidence, Signature

Transform = Callable[[Signature], Signature]


def evaluate(
    corpus: CorpusSpec,
    methods: Sequence[AnyMethod] | AnyMethod = None,
    *,
    protocol: str = "first",
    references: int = 5,
    draws: int = protocols.DRAWS,
    seed: int = 0,
    pressure: bool = True,
    shape_only: bool = False,
    transform: Transform | None = None,
    gallery_size: int = protocols.GALLERY_SIZE,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Measure error rates with the scores that `Template.verify` would give.

    A writer whom a method was fitted on is scored by the fold of it that never saw them, or else
    left out. No enrolment or replay checks apply.

    Args:
        corpus: A folder, zip or manifest, or what `read_corpus` returned.
        methods: Names, method files, configured methods, functions `f(probe, reference)` that
            return a distance, or "package.module:name" of one. By default, the default method.
        protocol: "first" enrols each writer's first signatures. "random" draws them from all,
            `draws` times, and pools the trials.
        pressure: False judges as if no signature had pressure.
        shape_only: Judge shape alone.
        transform: Changes each probe, and no reference, for instance to mimic another device.
        gallery_size: More writers than this are dealt at random into groups. Searches and random
            forgeries stay within a group.
        workers: Threads, or an executor. By default, one thread for each core.
        progress: Called with the work done and the total.

    Raises:
        CorpusError: No writer has enough signatures, or a method was fitted on all of them.
    """
    if protocol not in ("first", "random"):
        raise InvalidArgument(f"protocol must be first or random, not {protocol!r}")
    protocols.check_count("references", references, 1, MAX_REFERENCES)
    protocols.check_count("draws", draws, 1, 100)
    protocols.check_count("seed", seed, 0, 2**32 - 1)
    protocols.check_count("gallery_size", gallery_size, 2, 1_000)
    several = isinstance(methods, Sequence) and not isinstance(methods, str)
    named = _named(cast(Sequence[AnyMethod], methods if several else [methods]))

    corpus = corpus_of(corpus)
    everyone = writers_of(corpus)
    kept = {id(sample) for writer in everyone for sample in writer.genuine + writer.forgeries}
    writers = [writer for writer in everyone if len(writer.genuine) > references]
    if not writers:
        raise CorpusError(
            f"no writer in {corpus.name} has more than {references} usable genuine signatures; "
            "use fewer references"
        )
    chosen = [protocols.first(writers, references)]
    if protocol == "random":
        chosen = [
            {writer.name: protocols.at_random(writer, references, seed, draw) for writer in writers}
            for draw in range(draws)
        ]
    probes = None
    if transform is not None:
        samples = (sample for writer in writers for sample in writer.genuine + writer.forgeries)
        probes = {sample: _transformed(sample.signature, transform) for sample in samples}
    evidence = Evidence.SHAPE if shape_only else Evidence.PRESSURE if pressure else Evidence.TIMING
    rules = Rules(evidence, probes, workers=workers)

    def result(name: str, fitted: CalibratedMethod, report: Progress) -> Result:
        fits = unseen_fits(fitted, writers)
        galleries = protocols.galleries([w for w in writers if w.name in fits], gallery_size, seed)
        trials, searches, refused = score(galleries, fits, chosen, rules, report)
        if GENUINE not in trials.kind:
            raise CorpusError("every genuine probe was refused: too short, or without time")
        calibrated = all(fit.calibration for fit in fits.values())
        return Result(
            method=name,
            version=fitted.version,
            evidence=tuple(Evidence(level).name.lower() for level in np.unique(trials.evidence)),
            writers=len(fits),
            out_of_fold=sum(fit is not fitted for fit in fits.values()),
            fitted_on=len(writers) - len(fits),
            gallery_size=max(map(len, galleries)),
            refused=tuple(sorted(refused)),
            forgeries=forgery_rates(trials, seed),
            levels=level_rates(trials) if calibrated else {},
            identification=identification_rates(searches, calibrated=calibrated),
            trials=trials,
            searches=searches,
        )

    return Evaluation(
        corpus=corpus.name,
        protocol=protocol,
        references=int(references),
        draws=len(chosen),
        seed=int(seed),
        unreadable=tuple(file.name for file in corpus.unreadable),
        unusable=tuple(sample.name for sample in corpus.samples if id(sample) not in kept),
        too_few=tuple(writer.name for writer in everyone if len(writer.genuine) <= references),
        results=tuple(result(*method, report) for method, report in in_parts(named, progress)),
    )


def _named(methods: Sequence[AnyMethod]) -> list[tuple[str, CalibratedMethod]]:
    """Resolve the methods, and give each a name of its own."""
    if not methods:
        raise InvalidArgument("name at least one method")
    named: dict[str, CalibratedMethod] = {}
    for position, method in enumerate(methods, 1):
        fitted = method_for(method)
        name = Path(method).name if isinstance(method, str | os.PathLike) else fitted.name
        named[f"{name} ({position})" if name in named else name] = fitted
    return list(named.items())


def _transformed(signature: Signature, transform: Transform) -> Signature | None:
    probe = transform(signature) if callable(transform) else None
    if not isinstance(probe, Signature):
        raise InvalidArgument("transform must be a function that returns a Signature")
    return probe if usable(probe) else None
