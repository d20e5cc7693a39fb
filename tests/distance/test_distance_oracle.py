"""Every entry point, cost model and type of lane against the naive full table."""

from typing import NamedTuple

import naive_edit as naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.distance import SetCosts, VectorCosts, align, align_pairs, cdist, edit, prepare

NORMALIZATIONS = [None, "ngld", "ned1", "ned2"]
# Either side of each number of lanes.
lengths = st.sampled_from([0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 64, 65])
whole_weights = st.sampled_from([0, 0.5, 0.75, 1, 2, 32])
any_weights = whole_weights | st.floats(1e-6, 1e6)


class Case(NamedTuple):
    sequences: list
    options: dict
    prices: naive.Prices
    precision: float = 1e-12

    def approx(self, expected):
        return pytest.approx(expected, rel=self.precision, abs=0)


def generator(draw):
    return np.random.default_rng(draw(st.integers(0, 2**32)))


@st.composite
def number_cases(draw, lengths=lengths):
    rng, weights = generator(draw), draw(st.sampled_from([whole_weights, any_weights]))
    options = {name: draw(weights) for name in ("replace", "delete", "insert")}
    options["tolerance"] = draw(st.sampled_from([0, 0.05, 0.1, 0.25]))
    # On this grid many values are the tolerance apart, give or take their last bit.
    sequences = [rng.integers(-6, 7, draw(lengths)) * 0.05 for _ in range(2)]
    return Case(sequences, options, naive.numbers(**options))


@st.composite
def set_cases(draw, lengths=lengths):
    rng, size = generator(draw), draw(st.sampled_from([1, 3, 8, 22, 32]))
    costs = {name: draw(whole_weights) for name in ("replace", "delete", "insert")}
    if draw(st.booleans()):
        costs |= {"delete": rng.random(size), "replace": rng.random((size, size))}
        costs["insert"] = draw(st.sampled_from([rng.random(size), 0.3]))
    members = [1 << rng.integers(0, size, (3, draw(lengths))) for _ in range(2)]
    sequences = [np.bitwise_or.reduce(m[: rng.integers(1, 4)]).astype(np.uint32) for m in members]
    return Case(sequences, {"costs": SetCosts(**costs)}, naive.sets(**costs))


@st.composite
def vector_cases(draw, lengths=lengths):
    rng, dimension = generator(draw), draw(st.sampled_from([1, 7, 8, 9, 16, 48]))
    sequences = [rng.random((draw(lengths), dimension + 1), np.float32) for _ in range(2)]
    for sequence in sequences:
        sequence[:, -1] *= rng.integers(0, 3, len(sequence)) * dimension**0.5 / 2
    return Case(sequences, {"costs": VectorCosts()}, naive.vectors(), 1e-5)


each_model = pytest.mark.parametrize("cases", [number_cases, set_cases, vector_cases])


@each_model
@pytest.mark.parametrize("normalize", NORMALIZATIONS)
@given(data=st.data())
def test_all_entry_points_agree_with_the_oracle(cases, normalize, data):
    case = data.draw(cases())
    (a, b), options = case.sequences, case.options | {"normalize": normalize}
    distance = edit(a, b, **options)
    assert distance == case.approx(naive.distance(a, b, case.prices, normalize))

    # Longer neighbours leave their symbols in the lanes' padding.
    longer = np.concatenate([b, a, b])
    matrix = cdist([a, b, longer], [a, b, longer], **options)
    assert matrix[0, 1] == distance
    assert matrix[1, 0] == edit(b, a, **options)
    assert not matrix.diagonal().any()

    found = align(a, b, **options)
    costs = naive.step_costs(a, b, case.prices, found.probe, found.reference)
    assert found.distance == distance
    assert found.costs.sum() == case.approx(distance)
    shares = costs * distance / (costs.sum() or 1)
    assert found.costs == pytest.approx(shares, abs=case.precision * distance)
    if normalize == "ned1":
        assert costs.sum() / max(len(costs), 1) == case.approx(distance)
    else:
        assert costs.sum() == case.approx(edit(a, b, **case.options))


@each_model
@given(data=st.data())
def test_ned1_is_the_best_ratio_of_all_paths(cases, data):
    case = data.draw(cases(st.integers(1, 4)))
    best = min(cost / steps for cost, steps in naive.all_paths(*case.sequences, case.prices))
    assert edit(*case.sequences, normalize="ned1", **case.options) == case.approx(best)


def test_ned1_is_not_the_cheapest_path_over_its_length():
    assert edit("ab", "ba", replace=0.75) == 1.5  # In two steps.
    assert edit("ab", "ba", replace=0.75, normalize="ned1") == 2 / 3


@each_model
@given(data=st.data())
def test_align_pairs_gives_each_pairs_cheapest_path(cases, data):
    case, pairs = data.draw(cases()), [(0, 1), (0, 0), (1, 0)]
    steps = align_pairs(case.sequences, pairs, **case.options)
    assert (np.diff(steps.pair) >= 0).all()
    for number, pair in enumerate(pairs):
        a, b = (case.sequences[k] for k in pair)
        _, probe, reference, costs = (array[steps.pair == number] for array in steps)
        assert costs == case.approx(naive.step_costs(a, b, case.prices, probe, reference))
        assert costs.sum() == case.approx(edit(a, b, **case.options))


@each_model
@pytest.mark.parametrize("normalize", [None, "ned1"])
@settings(max_examples=15)
@given(data=st.data())
def test_references_that_run_abreast_keep_their_own_distances(cases, normalize, data):
    case = data.draw(cases())
    (a, b), options = case.sequences, case.options | {"normalize": normalize}
    longest = np.concatenate([b, a, b])
    references = [longest[k % 5 : k * 7 % 100] for k in range(43)]
    expected = [[edit(probe, reference, **options) for reference in references] for probe in (a, b)]
    assert cdist([a, b], references, **options).tolist() == expected


@pytest.mark.parametrize("normalize", [None, "ned1"])
@pytest.mark.parametrize("tolerance", [0, 0.05, 0.1, 1e-17, 9])
def test_ranks_change_no_comparison(normalize, tolerance):
    rng = np.random.default_rng(0)
    grid = np.append(np.arange(-8, 9) * 0.05, [1e-18, -1e-18, 2e-17, -0.0, 1e308, -1e308])
    grid = np.concatenate([grid, np.nextafter(grid, 1), np.nextafter(grid, -1)])
    sequences = [rng.choice(grid, n).tolist() for n in [0, 1, *rng.integers(2, 40, 60)]]
    options = {"tolerance": tolerance, "delete": 0.75, "insert": 0.5}
    matrix = cdist(sequences, sequences, normalize=normalize, **options)
    for i, j in rng.integers(0, len(sequences), (20, 2)):
        a, b = sequences[i], sequences[j]
        expected = naive.distance(a, b, naive.numbers(**options), normalize)
        assert matrix[i, j] == edit(a, b, normalize=normalize, **options) == expected


@pytest.mark.parametrize("tolerance", [0.01, 0.4, 2])
def test_more_distinct_values_than_16_bits_hold(tolerance):
    rng = np.random.default_rng(1)
    probes, references = rng.random((3, 90)), rng.random((110, 1000))
    assert cdist(probes, prepare(references), tolerance=tolerance).tolist() == [
        [edit(a, b, tolerance=tolerance) for b in references] for a in probes
    ]


@pytest.mark.parametrize("length", [2**15 + 1, 2**16 - 1, 2**16, 2**16 + 9])
def test_one_reference_with_about_as_many_values_as_16_bits_hold(length):
    long, probe = np.arange(length), [-1, 3, length - 2, length - 1, length]
    assert edit(probe, long) == cdist([probe], [long]).item() == length - 2
    assert edit([0], long, tolerance=length) == length - 1
    short = cdist([probe], [long, long[:7]], normalize="ned1")[0, 1]
    assert short == naive.least_ratio(probe, long[:7], naive.numbers())


@pytest.mark.parametrize("size", [13, 22, 32])
def test_sets_too_varied_for_one_list_of_prices(size):
    rng = np.random.default_rng(3)
    costs = {"delete": rng.random(size), "insert": 0.3, "replace": rng.random((size, size))}
    members = 1 << rng.integers(0, size, (2, 600, 9, 5))
    probes, references = np.bitwise_or.reduce(members, axis=-1)
    wanted = np.eye(600, dtype=bool)
    found = cdist(probes, references, costs=SetCosts(**costs), where=wanted)[wanted]
    for a, b, distance in zip(probes[:20], references, found, strict=False):
        assert distance == edit(a, b, costs=SetCosts(**costs))
        assert distance == pytest.approx(naive.least_cost(a, b, naive.sets(**costs)), rel=1e-12)


@pytest.mark.parametrize("each", [3, 4, 64])
@pytest.mark.parametrize("length", [2, 70, 170, 171, 172])
def test_large_sets_do_not_overflow_narrow_lanes(each, length):
    full, costs = np.full(length, 2**32 - 1), SetCosts(delete=each, insert=each)
    assert edit(full, full, costs=costs) == 0
    assert cdist([full], [full[:1]], costs=costs).item() == 32 * each * (length - 1)


@pytest.mark.parametrize("length", [64, 255, 256, 257, 511, 512, 600])
def test_large_weights_do_not_overflow_narrow_lanes(length):
    same = np.arange(length)
    for weights in ({"delete": 64, "insert": 64}, {"delete": 63, "insert": 1, "replace": 64}):
        assert edit(same, same, **weights) == 0
        assert edit(same, same[1:], **weights) == weights["delete"]
        assert edit(same, same[1:], normalize="ned1", **weights) == pytest.approx(
            weights["delete"] / length
        )
    assert edit(same, -1 - same, replace=64, delete=0, insert=0) == 0
    assert edit(same, -1 - same, replace=64, delete=64, insert=64) == 64 * length


@pytest.mark.parametrize("length", [460, 472, 473, 474, 520, 6553, 6554])
def test_the_papers_weights_either_side_of_each_overflow(length):
    a = np.arange(length)
    b = np.where(a % 10, a, -1)
    changed, options = (b != a).sum(), {"delete": 0.75, "insert": 0.5}
    assert edit(a, a, **options) == 0
    assert edit(a, b, **options) == changed
    best = min(changed / length, 1.25 * changed / (length + changed))
    assert edit(a, b, normalize="ned1", **options) == pytest.approx(best, rel=1e-11)


def test_very_unequal_lengths():
    long = np.arange(100_000)
    assert edit(long, [5, 70_000, 3], delete=0.75) == 0.75 * 99_997 + 1
    assert edit([5, 70_000, 3], long, insert=0.5) == 0.5 * 99_997 + 1
    full = np.full(100_000, 2**32 - 1)
    assert edit(full, [1], costs=SetCosts(delete=64)) == 64 * 32 * 99_999


def test_near_copies_of_large_vectors_keep_their_small_distance():
    a = np.random.default_rng(2).random((50, 17), np.float32) + np.float32(1000)
    b = a.copy()
    b[7, 3] += 2**-10
    assert edit(a, b, costs=VectorCosts()) == 2**-10


def test_text_and_bytes():
    assert edit("naïve 🖋", "naive") == 3
    assert edit(b"kitten", b"sitting") == edit("kitten", [ord(c) for c in "sitting"]) == 3
    assert edit("\ud800", "") == 1
