"""Tuning `events`, second step: the cost vectors and the replace matrix.

Along a best path the edit distance is a sum of costs, so its gradient is the count of each
operation. Each step aligns a few writers' signatures, and moves the costs so that genuine probes
rank nearer than forged ones under one threshold for all.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np

from paraph import distance
from paraph.evaluation.blocks import Encoder
from paraph.methods import Pooling
from paraph.methods.events import EVENTS, Events
from paraph.signature import Floats, Integers
from paraph.training.tuning.cohort import Group, numbered
from paraph.training.tuning.criterion import RANDOM_WEIGHT

# One matrix holds all costs, with a last row for inserting and a last column for deleting.
NOTHING = len(EVENTS)

_SIGNATURES = 20  # Of each writer, of either kind.
_STEPS_PER_WRITER = 2
_WRITERS, _REFERENCES, _PROBES = 8, 3, 4  # In a step. The probes are of each of the three kinds.
_RIVALS = 5  # A writer's random forgeries come from so many nearest writers.
_TEMPERATURE = 0.08  # In log distance.
_LEARNING_RATE = 0.12
_PULL = 3e-4  # Towards unit costs, which is where rare events stay.
_MOST = 2.5  # The bound on a cost's logarithm: no event becomes free.


class Strings:
    """The event strings of some writers, at one level of evidence."""

    def __init__(
        self, groups: Sequence[Group], encoder: Encoder, executor: Executor | None
    ) -> None:
        writers = [each for group in groups for each in group.thinned(_SIGNATURES).writers]
        signatures, self.genuine, self.skilled = numbered(writers)
        strings = encoder.encode(signatures, executor)
        self.batch = distance.prepare([s.symbols for s in strings], costs=distance.SetCosts())
        self.events = np.bitwise_count(np.concatenate([s.symbols for s in strings]) - 1)
        firsts = [strings[each[0]] for each in self.genuine]
        between = encoder.method.distances(firsts, firsts) + np.diag([np.inf] * len(firsts))
        self._rivals = between.argsort(axis=1, kind="stable")[:, : min(_RIVALS, len(firsts) - 1)]

    def draw(self, rng: np.random.Generator) -> Integers:
        """Return pairs of shape (writers, probes, references, 2).

        The probes are genuine, then skilled, then random. A last one pairs up the references.
        """
        drawn = []
        for writer in rng.permutation(len(self.genuine))[:_WRITERS]:
            own = rng.permutation(self.genuine[writer])
            references, others = np.split(own, [min(_REFERENCES, len(own) - 1)])
            skilled = rng.permutation(self.skilled[writer])
            rivals = rng.choice(self._rivals[writer], _PROBES)
            random = [rng.choice(self.genuine[rival]) for rival in rivals]
            probes = np.concatenate(
                [np.resize(each, _PROBES) for each in (others, skilled, random)]
            )
            rows = np.vstack(
                (
                    probes[:, None].repeat(_REFERENCES, axis=1),
                    np.resize(np.roll(references, 1), _REFERENCES),
                )
            )
            drawn.append(
                np.stack(np.broadcast_arrays(rows, np.resize(references, _REFERENCES)), -1)
            )
        return np.array(drawn)


def fit_costs(method: Events, levels: Sequence[Strings]) -> Events:
    """Return the method with fitted costs, by Adam on their logarithms, level by level in turn."""
    rng = np.random.default_rng(0)
    steps = _STEPS_PER_WRITER * max(len(level.genuine) for level in levels)
    logs, mean, square = np.zeros((3, NOTHING + 1, NOTHING + 1))
    visited = []
    for step in range(steps):
        strings = levels[step % len(levels)]
        slope = loss_and_gradient(np.exp(logs), strings, strings.draw(rng))[1] + _PULL * logs
        mean, square = 0.7 * mean + 0.3 * slope, 0.9 * square + 0.1 * slope**2
        size = np.sqrt(square / (1 - 0.9 ** (step + 1)))
        # The floor under the divisor keeps a cost that few paths use from moving as fast as any.
        logs = logs - _LEARNING_RATE * mean / (size + size.max() / 40 + 1e-12)
        visited.append(logs := logs.clip(-_MOST, _MOST))
    costs = np.exp(np.mean(visited[steps // 2 :], axis=0)).round(2)
    return replace(method, **_named(costs))


def loss_and_gradient(costs: Floats, strings: Strings, drawn: Integers) -> tuple[float, Floats]:
    """Return the ranking loss of the drawn pairs, and its slope by the logarithm of each cost."""
    pairs = drawn.reshape(-1, 2)
    path = distance.align_pairs(strings.batch, pairs, costs=distance.SetCosts(**_named(costs)))
    edits = np.bincount(path.pair, path.costs, len(pairs)) + 1e-3  # Two strings may be the same.
    i, j = strings.batch.lengths[pairs.T]
    adapted = edits * np.maximum(i, j) / (np.minimum(i, j) * (i + j))
    loss, slopes = _ranking(np.log(adapted).reshape(drawn.shape[:-1]).mean(axis=-1))
    by_edit = slopes.repeat(_REFERENCES) / _REFERENCES / edits

    source, target = (
        np.where(at < 0, NOTHING, strings.events[strings.batch.starts[side[path.pair]] + at])
        for side, at in zip(pairs.T, (path.probe, path.reference), strict=True)
    )
    cells = np.ravel_multi_index((source, target), costs.shape)
    gradient = np.bincount(cells, by_edit[path.pair] * path.costs, costs.size)
    return loss, gradient.reshape(costs.shape).astype(float)


def _ranking(logs: Floats) -> tuple[float, Floats]:
    """Take log distances of shape (writers, probes). Return the loss, and its slope by each."""
    power = Pooling().power
    pooled = logs[:, :-1] - power * logs[:, -1:]
    genuine, *forged = np.split(pooled, 3, axis=1)
    loss, slopes = 0.0, np.zeros((3, genuine.size))
    for kind, weight in ((1, 1.0), (2, RANDOM_WEIGHT)):
        excess = np.subtract.outer(genuine.ravel(), forged[kind - 1].ravel()) / _TEMPERATURE
        loss += weight * np.logaddexp(0, excess).mean()
        pull = weight * (1 + np.tanh(excess / 2)) / (2 * _TEMPERATURE * excess.size)
        slopes[0] += pull.sum(axis=1)
        slopes[kind] -= pull.sum(axis=0)
    by_probe = np.hstack(list(slopes.reshape(3, *genuine.shape)))
    return loss, np.column_stack((by_probe, -power * by_probe.sum(axis=1)))


def _named(costs: Floats) -> dict[str, Any]:
    between = costs[:NOTHING, :NOTHING] * (1 - np.eye(NOTHING))
    return {
        "delete": costs[:NOTHING, NOTHING],
        "insert": costs[NOTHING, :NOTHING],
        "replace": between,
    }
