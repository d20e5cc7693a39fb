"""Evaluating methods on a corpus."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from paraph import arguments
from paraph.errors import CorpusError, InvalidArgument
from paraph.evaluation import protocols
from paraph.evaluation.comparing import compare
from paraph.evaluation.custom import AnyMethod, method_for
from paraph.evaluation.results import Difference, Evaluation, Result, Scored
from paraph.evaluation.score_files import is_score_file, read_scores
from paraph.evaluation.scoring import Rules, score
from paraph.evaluation.writers import CorpusSpec, Writer, corpus_of, unseen_fits, usable, writers_of
from paraph.formats.corpus import GENUINE, Sample
from paraph.methods import MAX_REFERENCES, CalibratedMethod
from paraph.methods.protocol import Workers
from paraph.progress import Progress, in_parts
from paraph.signature import Evidence, Signature

Transform = Callable[[Signature], Signature]
ScorePath = str | os.PathLike[str]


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
    against: ScorePath | Sequence[ScorePath] = (),
    distances: bool = False,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Measure error rates with the scores that `Template.verify` would give.

    A writer whom a method was fitted on is scored by the fold of it that never saw them, or else
    left out. No enrolment or replay checks apply. Several methods are rated on the trials that all
    of them scored.

    Args:
        corpus: A folder, zip or manifest, or what `read_corpus` returned. Or a score file,
            which takes no methods or protocol.
        methods: Names, method files, configured methods, functions `f(probe, reference)` that
            return a distance, or "package.module:name" of one. By default, the default method.
        protocol: "first" enrols each writer's first signatures. "random" draws them from all,
            `draws` times, and pools the trials.
        pressure: False judges as if no signature had pressure.
        shape_only: Judge shape alone.
        transform: Changes each probe, and no reference, for instance to mimic another device.
        gallery_size: More writers than this are dealt at random into groups. Searches and random
            forgeries stay within a group.
        against: Other systems' score files, to rate beside the methods on the same trials.
        distances: In the score files, lower is more alike.
        workers: Threads, or an executor. By default, one thread for each core.
        progress: Called with the work done and the total.

    Raises:
        CorpusError: No writer has enough signatures, or a method was fitted on all of them.
    """
    if str(protocol) not in ("first", "random"):
        raise InvalidArgument(f"protocol must be first or random, not {protocol!r}")
    references = arguments.whole("references", references, 1, MAX_REFERENCES)
    protocols.check_draws(draws, seed)
    arguments.whole("gallery_size", gallery_size, 2, 1_000)
    arguments.flag("pressure", pressure)
    arguments.flag("shape_only", shape_only)
    arguments.flag("distances", distances)
    others = [each for path in _listed(against) for each in _paired_scores(path, distances)]
    if isinstance(corpus, str | os.PathLike) and is_score_file(path := Path(corpus)):
        asked = methods, protocol, references, pressure, shape_only, transform
        if asked != (None, "first", 5, True, False, None):
            raise InvalidArgument(
                f"{path.name} holds scores, so no method or protocol applies; to compare them "
                "with a method, give the corpus, and this file as --against"
            )
        return _of_score_file(path, others, distances, seed)
    if distances and not others:
        raise InvalidArgument("distances applies to score files alone")
    named = _named(_listed(methods))

    corpus = corpus_of(corpus)
    everyone = writers_of(corpus)
    writers = [writer for writer in everyone if len(writer.genuine) > references]
    if not writers:
        raise CorpusError(
            f"no writer in {corpus.name} has more than {references} usable genuine signatures; "
            "use fewer references"
        )
    chosen = protocols.references_for(protocol, writers, references, draws, seed)
    probes = None if transform is None else _transformed(writers, transform)
    evidence = Evidence.SHAPE if shape_only else Evidence.PRESSURE if pressure else Evidence.TIMING
    rules = Rules(evidence, probes, workers=workers)
    ours = list(_scored(named, writers, chosen, rules, gallery_size, seed, progress))
    kept = {id(sample) for writer in everyone for sample in writer.samples}
    results, differences = _compared(ours + others, seed)
    return Evaluation(
        corpus=corpus.name,
        protocol=protocol,
        references=references,
        draws=len(chosen),
        seed=int(seed),
        unreadable=tuple(file.name for file in corpus.unreadable),
        unusable=tuple(sample.name for sample in corpus.samples if id(sample) not in kept),
        too_few=tuple(writer.name for writer in everyone if len(writer.genuine) <= references),
        results=results,
        differences=differences,
    )


def _of_score_file(path: Path, others: list[Scored], distances: bool, seed: int) -> Evaluation:
    own = _paired_scores(path, distances) if others else read_scores(path, distances=distances)
    draws = max(int(each.trials.draw.max()) + 1 for each in own)
    return Evaluation(path.name, None, None, draws, int(seed), *_compared(own + others, seed))


def _scored(
    methods: Sequence[tuple[str, CalibratedMethod]],
    writers: Sequence[Writer],
    draws: Sequence[protocols.Draw],
    rules: Rules,
    gallery_size: int,
    seed: int,
    progress: Progress | None,
) -> Iterator[Scored]:
    """Score each method on the writers for whom every one of them has a fit that never saw them."""
    fits = [unseen_fits(fitted, writers) for _, fitted in methods]
    unseen = [writer for writer in writers if all(writer.name in each for each in fits)]
    if not unseen:
        raise CorpusError("every writer was fitted on by one of these methods; evaluate them apart")
    galleries = protocols.galleries(unseen, gallery_size, seed)
    for ((name, fitted), own), report in in_parts(list(zip(methods, fits, strict=True)), progress):
        trials, searches, refused = score(galleries, own, draws, rules, report)
        if GENUINE not in trials.kind:
            raise CorpusError("every genuine probe was refused: too short, or without time")
        used = [own[writer.name] for writer in unseen]
        yield Scored(
            method=name,
            version=fitted.version,
            evidence=tuple(Evidence(level).name.lower() for level in np.unique(trials.evidence)),
            calibrated=all(fit.calibration for fit in used),
            out_of_fold=sum(fit is not fitted for fit in used),
            fitted_on=len(writers) - len(own),
            models=len({fit.version for fit in used}),
            gallery_size=max(map(len, galleries)),
            refused=tuple(sorted(refused)),
            trials=trials,
            searches=searches,
        )


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def _named(methods: Sequence[AnyMethod]) -> list[tuple[str, CalibratedMethod]]:
    if not methods:
        raise InvalidArgument("name at least one method")
    return [
        (Path(method).name if isinstance(method, str | os.PathLike) else fitted.name, fitted)
        for method, fitted in zip(methods, map(method_for, methods), strict=True)
    ]


def _paired_scores(path: ScorePath, distances: bool) -> list[Scored]:
    found = read_scores(arguments.path("against", path), distances=distances)
    if not all(each.trials.named for each in found):
        raise CorpusError(f"{path}: to be compared, every row must name its writer and its probe")
    return found


def _compared(
    methods: Sequence[Scored], seed: int
) -> tuple[tuple[Result, ...], tuple[Difference, ...]]:
    """Give each method a name of its own, and compare them."""
    named: dict[str, Scored] = {}
    for position, each in enumerate(methods, 1):
        name = each.method
        while name in named:
            name += f" ({position})"
        named[name] = replace(each, method=name)
    return compare(list(named.values()), seed)


def _transformed(writers: Sequence[Writer], transform: Transform) -> dict[Sample, Signature | None]:
    probes = {}
    for sample in (sample for writer in writers for sample in writer.samples):
        probe = transform(sample.signature) if callable(transform) else None
        if not isinstance(probe, Signature):
            raise InvalidArgument("transform must be a function that returns a Signature")
        probes[sample] = probe if usable(probe) else None
    return probes
