"""What training lowers: how often a forgery scores as well as a genuine signature."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from paraph.methods.learned import network
from paraph.signature import Integers
from paraph.training.network.gradients import ngld
from paraph.training.network.lessons import Lesson
from paraph.training.network.packing import Packed

_HIDDEN_KEPT, _DIMENSIONS_KEPT = 0.9, 0.8
_RANDOM_SETS = 3  # Of references, besides each sitting's own.
_SPREAD_POWER = 0.55
_WITHIN_WRITER = 0.25  # The rest is across writers, as one threshold must serve them all.
_STRANGERS, _STRANGER_MARGIN = 0.2, 0.1
_FLUENCY = 0.05


class _Scores(NamedTuple):
    """Logarithms of a lesson's pooled distances, over several sets of references."""

    genuine: Tensor
    forged: Tensor
    stranger: Tensor


def loss(
    weights: Mapping[str, Tensor], lessons: Sequence[Lesson], sharpness: float, rng: Generator
) -> Tensor:
    packed = Packed([s for each in lessons for s in each.signals], weights["stem"].device)
    sizes = [len(each.signals) for each in lessons]
    firsts = np.cumsum(sizes) - sizes

    def dropout(kept: float, *shape: int) -> Tensor:
        mask = (rng.random(shape, np.float32) < kept) / np.float32(kept)
        return torch.from_numpy(mask).to(packed.signals)

    hidden = network.hidden_states(weights, packed.signals, packed)
    thinned = hidden * dropout(_HIDDEN_KEPT, *hidden.shape)
    vectors, gaps = network.vectors_and_gaps(weights, packed.signals, thinned, packed)
    # Each writer loses some dimensions, so that no few of them carry all the evidence.
    kept = dropout(_DIMENSIONS_KEPT, len(lessons), network.DIMENSIONS).sqrt()
    vectors = vectors * packed.spread(kept[np.repeat(np.arange(len(lessons)), sizes)])

    pairs = list(map(_pairs, lessons))
    distances = ngld(
        vectors, gaps, packed, np.concatenate([p + at for p, at in zip(pairs, firsts, strict=True)])
    ).split(list(map(len, pairs)))
    scores = [_scores(*each, rng) for each in zip(lessons, pairs, distances, strict=True)]
    genuine, forged, strangers = map(torch.cat, zip(*scores, strict=True))
    within = sum(_misranked(each.genuine, each.forged, sharpness) for each in scores) / len(scores)

    # A side task, dropped after training: tell a forgery by its want of fluency alone.
    doubts = (packed.means(hidden) @ weights["fluency"]).split(sizes)
    fluency = sum(
        _misranked(doubt[: each.genuine], doubt[each.genuine : -1], 1.0)
        for doubt, each in zip(doubts, lessons, strict=True)
    )
    return (
        (1 - _WITHIN_WRITER) * _misranked(genuine, forged, sharpness)
        + _WITHIN_WRITER * within
        + _STRANGERS * _misranked(genuine + _STRANGER_MARGIN, strangers, sharpness)
        + _FLUENCY * fluency / len(lessons)
    )


def _pairs(lesson: Lesson) -> Integers:
    """Pair each signature with every genuine one before it."""
    return np.transpose(np.tril_indices(len(lesson.signals), -1, lesson.genuine))


def _scores(lesson: Lesson, pairs: Integers, distances: Tensor, rng: Generator) -> _Scores:
    """Pool distances as `calibration.Pooling` does, for references that are half the genuine."""
    count, own = len(lesson.signals), lesson.genuine
    table = distances.new_zeros(count, count).index_put(tuple(torch.tensor(pairs.T)), distances)
    table = table + table.T
    orders = [np.arange(own), np.arange(own)[::-1]]
    order = np.array(orders + [rng.permutation(own) for _ in range(_RANDOM_SETS)])
    size = max(lesson.earlier, 2)
    references = order[:, :size]
    probes = np.hstack((order[:, size:], np.tile(np.arange(own, count), (len(order), 1))))
    others = references[:, (np.arange(size)[:, None] + np.arange(1, size)) % size]

    def closeness(rows: Integers, columns: Integers) -> Tensor:
        chosen = table[rows[:, :, None], columns]
        return (chosen.amin(-1) + chosen.mean(-1)).clamp(min=1e-4) / 2

    spread = closeness(references, others).mean(-1, keepdim=True)
    scores = closeness(probes, references[:, None]).log() - _SPREAD_POWER * spread.log()
    return _Scores(*(part.flatten() for part in scores.tensor_split([own - size, -1], dim=1)))


def _misranked(low: Tensor, high: Tensor, sharpness: float) -> Tensor:
    """Return a smooth share of the pairs that are out of order; 0 if there are none."""
    penalties = functional.softplus(sharpness * (low[:, None] - high))
    return penalties.sum() / max(penalties.numel(), 1)
