"""The public functions. They check the options, and leave the rest to a cost model."""

import functools
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from paraph.distance.batch import Batch, Floats, Indices
from paraph.distance.model import (
    ONLY_PAIR,
    CostModel,
    Normalization,
    Sequence,
    Sequences,
    Steps,
    real_array,
)
from paraph.distance.scalars import ScalarCosts
from paraph.distance.sets import SetCosts
from paraph.distance.sharing import fill
from paraph.distance.vectors import VectorCosts
from paraph.errors import InvalidArgument

Costs = SetCosts | VectorCosts | None

_NORMALIZATIONS = ("ngld", "ned1", "ned2")


@dataclass(frozen=True, eq=False)
class Alignment:
    """A best path, with one entry in each array for each step.

    Attributes:
        probe: The index of the probe's symbol, or -1 for an insertion.
        reference: The index of the reference's symbol, or -1 for a deletion.
        costs: The step's share of the distance, normalised or not.
        distance: What `edit` gives.
    """

    probe: Indices
    reference: Indices
    costs: Floats
    distance: float


def edit(
    a: Sequence,
    b: Sequence,
    *,
    tolerance: float = 0,
    replace: float = 1,
    delete: float = 1,
    insert: float = 1,
    normalize: Normalization = None,
    costs: Costs = None,
) -> float:
    """Return the least cost G of turning `a`, the probe, into `b`, the reference.

    Args:
        a, b: Sequences of numbers, strings or bytes; or of the symbols that `costs` is for.
        tolerance: Two numbers are equal if they differ by at most this.
        replace, delete, insert: What each operation costs.
        normalize: "ned1" for the least cost per step of any path, matches counted as steps;
            "ned2" for G / (len(a) + len(b)); or "ngld" for 2 G / (T + G). T is
            max(delete, insert) * (len(a) + len(b)), or with `costs`, the cost of deleting all of
            `a` and inserting all of `b`.
        costs: Another cost model, in place of the tolerance and the three weights.

    Raises:
        InvalidArgument: A sequence is misshapen or not finite, or an option is out of range.

    >>> edit("kitten", "sitting")
    3.0
    >>> edit([0.1, 0.5, 0.9], [0.12, 0.88], tolerance=0.05, delete=0.75, normalize="ned2")
    0.15
    """
    return _model(costs, normalize, tolerance, replace, delete, insert).distance(a, b, normalize)


def cdist(
    probes: Sequences,
    references: Sequences,
    *,
    tolerance: float = 0,
    replace: float = 1,
    delete: float = 1,
    insert: float = 1,
    normalize: Normalization = None,
    costs: Costs = None,
    where: ArrayLike | None = None,
    workers: int | Executor = 1,
) -> Floats:
    """Return the matrix whose [i, j] is `edit(probes[i], references[j])`, with the same options.

    Args:
        probes, references: Lists of sequences, or what `prepare` made of them.
        where: A boolean matrix of the pairs wanted. The others are skipped, and come out as NaN.
        workers: A number of threads, or an executor to run the work on.

    >>> cdist(["form", "from"], ["farm"]).tolist()
    [[1.0], [2.0]]
    """
    model = _model(costs, normalize, tolerance, replace, delete, insert)
    if not (
        (isinstance(workers, int | np.integer) and workers >= 1) or isinstance(workers, Executor)
    ):
        raise InvalidArgument("workers must be a number of threads, from 1 up, or an Executor")
    a = model.pack(probes)
    b = a if references is probes else model.pack(references)
    shape = len(a), len(b)
    wanted = np.ones(shape, bool) if where is None else real_array(where, "where")
    if wanted.dtype != bool or wanted.shape != shape:
        raise InvalidArgument(f"where must be a boolean matrix of shape {shape}")
    return fill(functools.partial(model.distances, normalize=normalize), a, b, wanted, workers)


def align(
    a: Sequence,
    b: Sequence,
    *,
    tolerance: float = 0,
    replace: float = 1,
    delete: float = 1,
    insert: float = 1,
    normalize: Normalization = None,
    costs: Costs = None,
) -> Alignment:
    """Return the steps that give `edit(a, b)`, with the same options.

    Raises:
        LimitExceeded: The table, which this keeps whole, would pass 100 million cells.

    >>> found = align("cart", "cat")
    >>> found.reference.tolist(), found.costs.tolist()
    ([0, 1, -1, 2], [0.0, 0.0, 1.0, 0.0])
    """
    model = _model(costs, normalize, tolerance, replace, delete, insert)
    both = model.pack([a, b])
    pair = both, both, ONLY_PAIR
    steps = model.paths(*pair)  # First, as it refuses a table that is too large.
    distance = model.distances(*pair, normalize).item()
    if normalize == "ned1":
        steps = model.paths(*pair, ratio=distance)
    shares = steps.costs * (distance / (steps.costs.sum() or 1))
    for array in (steps.probe, steps.reference, shares):
        array.flags.writeable = False
    return Alignment(steps.probe, steps.reference, shares, distance)


def align_pairs(
    sequences: Sequences,
    pairs: ArrayLike,
    *,
    tolerance: float = 0,
    replace: float = 1,
    delete: float = 1,
    insert: float = 1,
    costs: Costs = None,
) -> Steps:
    """Return the cheapest paths of many pairs at once, as flat arrays of steps and their costs.

    Args:
        sequences: A list of sequences, or what `prepare` made of it.
        pairs: An array (k, 2) of indices into `sequences`: the probe, then the reference.

    >>> steps = align_pairs(["ab", "b"], [[0, 1], [1, 1]])
    >>> steps.pair.tolist(), steps.reference.tolist()
    ([0, 0, 1], [-1, 0, 0])
    """
    model = _model(costs, None, tolerance, replace, delete, insert)
    batch, indices = model.pack(sequences), real_array(pairs, "pairs")
    if len(indices.reshape(-1)) and (indices.shape[1:] != (2,) or indices.dtype.kind not in "iu"):
        raise InvalidArgument("pairs must be an array (k, 2) of integers")
    if ((indices < 0) | (indices >= len(batch))).any():
        raise InvalidArgument(f"pairs must index the {len(batch)} sequences, from 0")
    return model.paths(batch, batch, indices.reshape(-1, 2).T.astype(np.int64, order="C"))


def prepare(sequences: Sequences, *, costs: Costs = None) -> Batch:
    """Check and copy sequences once, for many calls of `cdist` or `align_pairs`.

    The result serves for any tolerance and weights, or any costs of the same class.

    >>> words = prepare(["form", "from"])
    >>> cdist(["farm"], words, replace=0.5).tolist()
    [[0.5, 1.0]]
    """
    return _model(costs, None, 0, 1, 1, 1).pack(sequences)


_scalar_costs = functools.lru_cache(maxsize=256)(ScalarCosts)


def _model(costs: Costs, normalize: Normalization, *numbers: float) -> CostModel:
    if normalize is not None and not (isinstance(normalize, str) and normalize in _NORMALIZATIONS):
        raise InvalidArgument(f"normalize must be None or one of {', '.join(_NORMALIZATIONS)}")
    try:
        scalars = _scalar_costs(*numbers)
    except TypeError:  # Not hashable.
        scalars = ScalarCosts(*numbers)
    if costs is None:
        return scalars
    if not isinstance(costs, CostModel):
        raise InvalidArgument("costs must be a SetCosts(...) or a VectorCosts()")
    if numbers != (0, 1, 1, 1):
        raise InvalidArgument("give either costs, or a tolerance and weights, but not both")
    return costs
