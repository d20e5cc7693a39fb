"""Options, bad input, and the ways to share out the work."""

import doctest
import importlib
import multiprocessing
import pickle
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from paraph.distance import SetCosts, VectorCosts, align, align_pairs, cdist, edit, prepare
from paraph.errors import InvalidArgument, LimitExceeded

VECTORS = {"costs": VectorCosts()}
SETS = {"costs": SetCosts(delete=[1, 1, 1])}


def sample(kind, count=40):
    rng = np.random.default_rng(0)
    lengths = rng.integers(0, 200, count)
    if kind == "numbers":
        return [rng.random(n) for n in lengths], {"tolerance": 0.05, "delete": 0.75}
    if kind == "sets":
        return [rng.integers(1, 8, n) for n in lengths], SETS
    return [rng.random((n, 5)) for n in lengths], VECTORS


each_kind = pytest.mark.parametrize("kind", ["numbers", "sets", "vectors"])


@each_kind
@pytest.mark.parametrize("normalize", ["ngld", "ned1"])
def test_threads_masks_and_preparing_change_nothing(kind, normalize):
    sequences, options = sample(kind)
    options = options | {"normalize": normalize}
    expected = cdist(sequences, sequences, **options)
    batch = pickle.loads(pickle.dumps(prepare(iter(sequences), costs=options.get("costs"))))
    upper = np.triu(np.ones(expected.shape, bool), 1)
    assert np.array_equal(cdist(batch, sequences, workers=3, **options), expected)
    found = cdist(sequences, batch, where=upper, workers=2, **options)
    assert np.array_equal(found, np.where(upper, expected, np.nan), equal_nan=True)


@each_kind
def test_a_side_of_many_pieces(kind):
    sequences, options = sample(kind, 1200)
    probes = sequences[:2]
    parts = [cdist(probes, sequences[k : k + 100], **options) for k in range(0, 1200, 100)]
    assert np.array_equal(cdist(probes, sequences, workers=2, **options), np.hstack(parts))
    assert cdist(sequences, probes, **options)[-1, 1] == edit(sequences[-1], probes[1], **options)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@each_kind
def test_processes_forked_after_threads_ran(kind):
    sequences, options = sample(kind)
    expected = cdist(sequences, sequences, workers=2, **options)
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        assert np.array_equal(cdist(sequences, sequences, workers=pool, **options), expected)


def test_work_is_divided_by_cells():
    cells = []

    class Counting(ThreadPoolExecutor):
        def submit(self, function, a, b, pairs):
            cells.append((a.lengths[pairs[0]] * b.lengths[pairs[1]]).sum())
            return super().submit(function, a, b, pairs)

    sequences = [np.zeros(20)] * 50 + [np.zeros(400)] * 20
    with Counting(1) as pool:
        cdist(sequences, sequences, workers=pool)
    assert len(cells) > 10
    assert max(cells) < 1.25 * min(cells)


def test_threads_share_a_batch():
    sequences, options = sample("numbers")
    batch = prepare(sequences)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: cdist(batch, batch, **options), range(8)))
    assert all(np.array_equal(r, cdist(sequences, sequences, **options)) for r in results)


def test_a_batch_is_a_copy():
    values = np.zeros(3)
    batch = prepare([values])
    values[:] = np.nan
    assert cdist(batch, [[0, 0, 0]]).tolist() == [[0]]


@each_kind
def test_no_sequences(kind):
    sequences, options = sample(kind, 3)
    assert cdist([], sequences, **options).shape == (0, 3)
    assert cdist(sequences, [], workers=2, **options).shape == (3, 0)
    assert len(align_pairs(sequences, [], **options).costs) == 0


@pytest.mark.parametrize("options", [{}, {"normalize": "ned1"}, {"replace": 0.3}])
def test_memory_is_linear(options):
    a, b = np.random.default_rng(0).random((2, 3000))
    edit(a[:9], b[:9], **options)
    tracemalloc.start()
    edit(a, b, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * len(a)


def test_memory_is_linear_when_no_two_sets_are_alike():
    rng = np.random.default_rng(0)
    (a, b), costs = rng.integers(1, 2**32, (2, 5000)), SetCosts(delete=rng.random(32))
    edit(a[:9], b[:9], costs=costs)
    tracemalloc.start()
    edit(a, b, costs=costs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * len(a)  # A price for every two sets would take 40,000.


def test_an_alignment_is_frozen_and_bounded():
    with pytest.raises(ValueError, match="read-only"):
        align("ab", "b").costs[0] = 0
    with pytest.raises(LimitExceeded, match="cells"):
        align(np.zeros(20_000), np.zeros(20_000))


@pytest.mark.parametrize("function", [edit, align, lambda a, b, **o: cdist([a], [b], **o)])
@pytest.mark.parametrize(
    ("a", "b", "options", "cause"),
    [
        ([np.nan], [1], {}, "NaN"),
        ([1], [-np.inf], {}, "infinity"),
        ([[1]], [1], {}, "one dimension"),
        (1, [1], {}, "one dimension"),
        ([[1], [1, 2]], [1], {}, "regular"),
        (None, [1], {}, "real numbers"),
        (["a"], [1], {}, "real numbers"),
        ([1j], [1], {}, "real numbers"),
        ([2**53 + 1], [2**53], {}, "exactly"),
        ([1], [1], {"tolerance": -1}, "tolerance"),
        ([1], [1], {"replace": np.nan}, "replace"),
        ([1], [1], {"delete": np.inf}, "delete"),
        ([1], [1], {"insert": "1"}, "insert"),
        ([1], [1], {"insert": [1, 2]}, "one number"),
        ([1], [1], {"normalize": "NED"}, "normalize"),
        ([1], [1], {"costs": VectorCosts}, "costs must be"),
        ([1], [1], SETS | {"delete": 2}, "not both"),
        ([0], [1], SETS, "from 1"),
        ([-1], [1], SETS, "from 1"),
        ([2**32], [1], SETS, "from 1"),
        ([1], [8], SETS, "past the 3"),
        ([1.5], [1], SETS, "integer"),
        ([1, 2], [[1, 2]], VECTORS, "shape"),
        ([[1, 2]], [[1, 2, 3]], VECTORS, "columns"),
        ([[1, -1]], [[1, 2]], VECTORS, "negative"),
        ([[np.nan, 1]], [[1, 2]], VECTORS, "NaN"),
        ([[1e300, 1]], [[1, 2]], VECTORS, "past"),
    ],
)
def test_bad_sequences_and_options(function, a, b, options, cause):
    with pytest.raises(InvalidArgument, match=cause):
        function(a, b, **options)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cdist("ab", ["ab"]), "list of sequences"),
        (lambda: cdist(["ab"], None), "list of sequences"),
        (lambda: cdist(["a"], ["b"], workers=0), "workers"),
        (lambda: cdist(["a"], ["b"], workers=1.5), "workers"),
        (lambda: cdist(["a"], ["b"], where=[[1]]), "boolean"),
        (lambda: cdist(["a"], ["b"], where=[True]), "shape"),
        (lambda: cdist(prepare([[1]]), [[1]], **SETS), "for sets"),
        (lambda: align_pairs(["a"], [[0, 1]]), "index"),
        (lambda: align_pairs(["a"], [[-1, 0]]), "index"),
        (lambda: align_pairs(["a"], [0, 0]), "integers"),
        (lambda: SetCosts(delete=[1, 1], insert=[1]), "alphabet"),
        (lambda: SetCosts(replace=[1, 1]), "matrix"),
        (lambda: SetCosts(delete=np.ones(33)), "alphabet"),
        (lambda: SetCosts(insert=[1, -1]), "insert"),
    ],
)
def test_bad_calls(call, cause):
    with pytest.raises(InvalidArgument, match=cause):
        call()


@pytest.mark.parametrize("name", ["api", "sets", "vectors"])
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(importlib.import_module(f"paraph.distance.{name}"))
    assert attempted
    assert not failed


def test_manual_examples():
    manual = Path(__file__).parents[2] / "docs/distance.md"
    failed, attempted = doctest.testfile(str(manual), module_relative=False)
    assert attempted
    assert not failed
