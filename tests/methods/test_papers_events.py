import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph import Signature
from paraph.errors import InvalidArgument
from paraph.methods.events import EVENT_SETS, EVENTS, Events, EventString
from paraph.methods.events.alphabet import mask
from paraph.synthesis import Writer


def raw(**settings):
    return Events(**{"combine": True, "rate": None, "min_points": 5} | settings)


def string(*symbols):
    masks = [mask(*symbol.split()) for symbol in symbols]
    return EventString(np.array(masks), np.zeros(len(masks)))


def between(method, probe, reference):
    return method.distances([probe], [reference]).item()


def naive_extrema(values, ends):
    runs = [
        (value, next(group)[0])
        for value, group in itertools.groupby(enumerate(values), key=lambda pair: pair[1])
    ]
    for k, (value, at) in enumerate(runs):
        neighbors = [runs[j][0] for j in (k - 1, k + 1) if 0 <= j < len(runs)]
        if len(neighbors) == 2 or (ends and neighbors):
            if value > max(neighbors):
                yield at, str.capitalize
            elif value < min(neighbors):
                yield at, str


def naive_events(strokes, ends, wanted):
    symbols = []
    for stroke in strokes:
        x, y, p = np.array(stroke).T
        found = [set() for _ in stroke]
        if len(stroke) < 5:
            angle = np.degrees(np.arctan2(y[-1] - y[0], x[-1] - x[0]))
            still = stroke[0][:2] == stroke[-1][:2]
            found[0].add("." if still else "→↗↑↖←↙↓↘"[round(angle / 45) % 8])
        else:
            vx, vy = np.diff(x), np.diff(y)
            signals = {"x": x, "y": y, "p": p, "v_x": vx, "v_y": vy, "v": vx**2 + vy**2}
            for name, values in signals.items():
                for at, case in naive_extrema(values, ends):
                    found[at].add(case(name))
        symbols += [mask(*events & wanted) for events in [*found, {"g"}] if events & wanted]
    return symbols


POINTS = st.tuples(*[st.integers(0, 3)] * 3)


@given(
    st.lists(st.lists(POINTS, min_size=1, max_size=14), min_size=1, max_size=4),
    st.booleans(),
    st.sampled_from("abcd"),
)
def test_events_equal_those_found_stroke_by_stroke(strokes, ends, name):
    x, y, p = np.concatenate(strokes).T
    numbers = np.repeat(range(len(strokes)), list(map(len, strokes)))
    found = raw(ends=ends, event_set=name).encode(Signature(x, y, pressure=p, stroke=numbers))
    assert found.symbols.tolist() == naive_events(strokes, ends, set(EVENT_SETS[name]))


def test_there_are_22_events_in_four_sets():
    assert len(set(EVENTS)) == 22
    assert [len(events) for events in EVENT_SETS.values()] == [22, 14, 16, 5]


def test_a_string_prints_simultaneous_events_in_brackets():
    x, y = [0, 1, 2, 1, 0, 1, 5, 7, 8], [0, 1, 2, 1, 0, -1, 5, 7, 6]
    signature = Signature(x, y, stroke=[0, 0, 0, 0, 0, 0, 1, 2, 2])
    assert str(raw(event_set="b").encode(signature)) == "(XY)xg.g↘g"
    assert str(raw(event_set="b", combine=False).encode(signature)) == "XYxg.g↘g"


def test_the_adapted_distance_is_d_times_r_over_both_lengths():
    short, long = string("x", "Y", "g"), string("x", "y", "X", "p", "P", "g")
    assert between(Events(), short, long) == pytest.approx(4 * (6 / 3) / 9)
    assert between(Events(), long, short) == pytest.approx(4 * (6 / 3) / 9)


def test_a_combination_costs_its_members_sum_to_insert_and_their_least_to_replace():
    assert between(Events(), string("x Y", "g"), string("Y p", "g")) == 0
    assert between(Events(replace=9), string("X"), string("X", "y p v")) == pytest.approx(3 * 2 / 3)


def test_cost_vectors_and_matrix_follow_the_direction_of_the_edit():
    matrix = 1 - np.eye(22)
    matrix[EVENTS.index("x"), EVENTS.index("Y")] = 0.25
    method = Events(delete=np.linspace(1, 22, 22), insert=0.5, replace=matrix)
    assert between(method, string("x p"), string("Y")) == pytest.approx(0.25 / 2)
    assert between(method, string("Y"), string("x p")) == pytest.approx(1 / 2)
    assert between(method, string("x", "X"), string("x")) == pytest.approx(2 * 2 / 3)
    assert between(method, string("x"), string("x", "X")) == pytest.approx(0.5 * 2 / 3)
    assert Events.from_settings(json.loads(json.dumps(method.settings()))) == method


def test_a_string_with_no_events_matches_nothing():
    method = Events(event_set="d")
    line = method.encode(Signature(range(50), range(50)))
    real = method.encode(Writer(1).sign(0))
    assert str(line) == "g"
    distances = method.distances([line, real], [line, real])
    assert distances[0, 0] == distances[0, 1] == distances[1, 0] > 1000
    assert method.align(line, line)["events"].costs.sum() == pytest.approx(distances[0, 0])


def test_dots_alone_match_nothing():
    dots = Events().encode(Signature(range(30), np.arange(30) % 7, stroke=range(30)))
    assert between(Events(), dots, dots) > 1000


def test_jitter_beats_skilled_forgers_only_with_combination_events():
    rng = np.random.default_rng(0)
    jitter = [
        Signature(*rng.random((2, n)), np.arange(n) / 50, rng.random(n)) for n in range(20, 300, 10)
    ]

    def nearest(method, probes, writer):
        encoded = [method.encode(probe) for probe in probes]
        return method.distances(encoded, [method.encode(writer.sign(0))]).min()

    def forgers_beaten(method):
        forged = {w: [w.forge(n) for n in range(5)] for w in map(Writer, range(8))}
        return sum(nearest(method, jitter, w) < nearest(method, forged[w], w) for w in forged)

    assert forgers_beaten(Events()) == 0
    assert forgers_beaten(Events(combine=True)) >= 4


def test_the_filter_removes_the_extrema_of_noise_and_keeps_those_of_movement():
    t = np.arange(200) / 100
    noisy = Signature(t, np.sin(2 * np.pi * t) + 0.02 * (-1) ** np.arange(200), t)
    assert len(raw(event_set="d").encode(noisy)) > 40
    assert str(raw(event_set="d", cutoff=10).encode(noisy)) == "YyYyg"


@pytest.mark.parametrize(
    "settings",
    [
        {"event_set": "e"},
        {"event_set": ["a"]},
        {"delete": [1] * 21},
        {"insert": -1},
        {"replace": [1] * 22},
        {"replace": np.ones((22, 22))},
        {"delete": [[1] * 22] * 22},
        {"delete": 0, "insert": 0},
        {"min_points": 1},
        {"min_points": 2.5},
        {"ends": "yes"},
        {"cutoff": 0},
        {"rate": float("nan")},
    ],
)
def test_bad_event_settings_are_refused(settings):
    with pytest.raises(InvalidArgument):
        Events(**settings)
