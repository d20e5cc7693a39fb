"""Race `paraph.distance` against its peers, on SVC2004 Task 2. One thread unless a row says two.

Our times are of whole calls on plain lists, with checking and sorting included. Slow peers get a
sample of the pairs, and are compared by table cells per second.
"""

import numpy as np
from timing import CORPORA, Row, duration, peer_seconds, print_table, seconds

from paraph import read
from paraph.distance import SetCosts, VectorCosts, align_pairs, cdist, edit
from paraph.methods.events import EVENTS, Events
from paraph.methods.learned.network import DIMENSIONS

PAPER = {"tolerance": 0.05, "replace": 1, "delete": 0.75, "insert": 0.5}
WHOLE_WEIGHTS = (2, 3, 4)  # The same, as rapidfuzz takes them: insert, delete, replace.
LEARNED = {"costs": VectorCosts(), "normalize": "ngld"}


def cells(probes, references):
    return sum(map(len, probes)) * sum(map(len, references))


def speed(rate):
    return f"{rate / 1e9:.3g} billion cells/s"


def our_rate(probes, references, **options):
    return cells(probes, references) / seconds(lambda: cdist(probes, references, **options))


def peer_rate(job, probes, references, *arguments):
    return cells(probes, references) / peer_seconds(job, probes, references, *arguments)


def race(work, ours, peer, theirs, target=None):
    return Row(work, speed(ours), f"{peer}, {speed(theirs)}", ours / theirs, target)


def text(values):
    """Write values from 0 to 1 as 21 letters."""
    return "".join(chr(ord("a") + int(20 * value)) for value in values)


def number_rows(signatures):
    series = [(s.y - s.y.min()) / np.ptp(s.y) for s in signatures]
    a, b = series[::2], series[1::2]
    ours = our_rate(a, b, **PAPER)
    aeon = peer_rate("aeon_edr", a[::20], b[::20], PAPER["tolerance"])
    yield race("`cdist`, tolerance and three weights", ours, "aeon `edr_distance`", aeon, 200)
    strings = [*map(text, a[::8])], [*map(text, b[::8])]
    fuzz = peer_rate("rapidfuzz_cdist", *strings, WHOLE_WEIGHTS)
    yield race("The same", ours, "rapidfuzz weighted `cdist`", fuzz, 15)
    yield race("The same, two threads", our_rate(a, b, workers=2, **PAPER), "one thread", ours, 1.8)
    ned1 = our_rate(a[::4], b[::4], normalize="ned1", **PAPER)
    yield race("`cdist`, Ned1", ned1, "rapidfuzz, not normalised", fuzz)
    floats = our_rate(a[::4], b[::4], **PAPER | {"insert": 0.3})
    yield race("`cdist`, weights that fit no integer", floats, "rapidfuzz, whole weights", fuzz)

    long = [values[:250] for values in series if len(values) >= 250]
    x, y = long[0], long[-1]
    ours = seconds(lambda: edit(x, y, **PAPER))
    theirs = peer_seconds("rapidfuzz_pair", text(x), text(y), WHOLE_WEIGHTS)
    peer = f"rapidfuzz weighted `distance`, {duration(theirs)}"
    yield Row("One pair, 250 points", duration(ours), peer, theirs / ours, 4)


def event_rows(signatures, rng):
    method = Events()
    strings = [method.encode(signature).symbols for signature in signatures]
    a, b = strings[::2], strings[1::2]
    texts = [[text(rng.random(len(string))) for string in side[::4]] for side in (a, b)]
    peer = "rapidfuzz weighted `cdist`", peer_rate("rapidfuzz_cdist", *texts, WHOLE_WEIGHTS)
    work = f"`cdist`, event strings ({np.mean([*map(len, strings)]):.0f} symbols on average)"
    yield race(work, our_rate(a, b, costs=SetCosts(delete=0.75, insert=0.5)), *peer, 10)
    size = len(EVENTS)
    fitted = SetCosts(rng.random(size), rng.random(size), rng.random((size, size)))
    yield race(
        "The same, with a cost for each event", our_rate(a[::4], b[::4], costs=fitted), *peer
    )


def vector_rows(signatures, rng):
    def encoded(length):
        return rng.random((length, DIMENSIONS + 1), np.float32)

    def bare(sequences):
        return [np.array(sequence[:, :-1], np.float64) for sequence in sequences]

    # A symbol for every two points, as the learned method has. The values do not affect the time.
    sequences = [encoded(len(signature) // 2) for signature in signatures]
    a, b = sequences[::8], sequences[1::8]
    theirs = peer_rate("dtaidistance_dtw", bare(a[::3]), bare(b[::3]))
    work = f"`cdist`, vectors of {DIMENSIONS}"
    yield race(work, our_rate(a, b, **LEARNED), "dtaidistance `dtw_ndim`", theirs, 10)

    probe, *references = (encoded(130) for _ in range(6))
    ours = seconds(lambda: cdist([probe], references, **LEARNED))
    theirs = peer_seconds("dtaidistance_dtw", bare([probe]), bare(references))
    peer = f"dtaidistance `dtw_ndim`, {duration(theirs)}"
    yield Row("The same, one against five, 130 symbols", duration(ours), peer, theirs / ours)

    pairs = rng.integers(0, len(a), (300, 2))
    ours = seconds(lambda: align_pairs(a, pairs, costs=LEARNED["costs"]))
    yield Row("`align_pairs`, 300 pairs of the same", duration(ours))


def rows():
    files = sorted((CORPORA / "svc2004-task2").glob("*.TXT"))
    if not files:
        raise SystemExit("This needs svc2004-task2: set PARAPH_CORPORA.")
    signatures, rng = [read(file) for file in files[::2]], np.random.default_rng(0)
    yield from number_rows(signatures)
    yield from event_rows(signatures, rng)
    yield from vector_rows(signatures, rng)


if __name__ == "__main__":
    print_table(rows())
