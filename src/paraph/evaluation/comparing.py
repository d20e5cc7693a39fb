"""Several methods on the same trials, and how far apart their error rates really are."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from paraph.errors import CorpusError
from paraph.evaluation.metrics import central, resampled_eers
from paraph.evaluation.rates import contest, forgery_rates, identification_rates, level_rates
from paraph.evaluation.results import Difference, Result, Scored
from paraph.evaluation.trials import UNSPECIFIED, Trials
from paraph.formats.corpus import GENUINE


def compare(
    methods: Sequence[Scored], seed: int = 0
) -> tuple[tuple[Result, ...], tuple[Difference, ...]]:
    """Rate methods on the trials that all of them scored, and each pair's difference.

    Trials with no names cannot be paired: they are rated as they are, with no differences.
    """
    paired = len(methods) > 1 and all(each.trials.named for each in methods)
    kept = _shared(methods) if paired else [each.trials for each in methods]
    results = tuple(_rated(each, trials, seed) for each, trials in zip(methods, kept, strict=True))
    return results, _differences(results, seed) if paired else ()


def _rated(scored: Scored, trials: Trials, seed: int) -> Result:
    return Result(
        **vars(replace(scored, trials=trials)),
        writers=len(set(trials.writer) - {""}),
        unshared=len(scored.trials) - len(trials),
        forgeries=forgery_rates(trials, seed),
        levels=level_rates(trials) if scored.calibrated else {},
        identification=identification_rates(scored.searches, calibrated=scored.calibrated),
    )


def _shared(methods: Sequence[Scored]) -> list[Trials]:
    sourced = all(each.trials.source.all() for each in methods)
    keys = [_keys(each.trials, sourced) for each in methods]
    common = set(keys[0]).intersection(*keys[1:])
    if not any(genuine for genuine, *_ in common):
        firsts = (f"{m.method} has {m.trials.writer[0]!r}, {m.trials.probe[0]!r}" for m in methods)
        raise CorpusError(
            "the methods share no genuine trial; name writers and probes alike: "
            + "; ".join(firsts)
        )
    kinds: dict[tuple[Any, ...], str] = {}
    for each, own in zip(methods, keys, strict=True):
        for key, kind in zip(own, each.trials.kind, strict=True):
            if kinds.get(key, UNSPECIFIED) == UNSPECIFIED:
                kinds[key] = kind
    shared = []
    for each, own in zip(methods, keys, strict=True):
        trials = replace(each.trials, kind=np.array([kinds[key] for key in own], dtype=object))
        shared.append(trials[np.array([key in common for key in own])])
    if len(set(map(len, shared))) > 1:
        raise CorpusError("a method has the same writer and probe twice; name each probe apart")
    return shared


def _keys(trials: Trials, sourced: bool) -> list[tuple[Any, ...]]:
    columns = [trials.kind == GENUINE, trials.draw, trials.writer, trials.probe]
    return list(zip(*(c.tolist() for c in columns + [trials.source] * sourced), strict=True))


def _differences(results: Sequence[Result], seed: int) -> tuple[Difference, ...]:
    differences = []
    for kind in results[0].forgeries:
        resampled = []
        for trials in (result.trials for result in results):
            genuine, forged = contest(trials, kind)
            both = genuine | forged
            resampled.append(
                resampled_eers(trials.score[both], genuine[both], trials.writer[both], seed)
            )
        differences += [
            Difference(
                method=b.method,
                baseline=a.method,
                kind=kind,
                eer=b.forgeries[kind].eer - a.forgeries[kind].eer,
                interval=central(of_b - of_a),
            )
            for (a, of_a), (b, of_b) in combinations(zip(results, resampled, strict=True), 2)
        ]
    return tuple(differences)
