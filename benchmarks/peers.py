"""The peers' side of each race. `timing.peer_seconds` runs this in their own environment.

Each job takes the data, and returns the call to time.
"""

import pickle
import sys
from itertools import product

from timing import seconds


def aeon_edr(probes, references, tolerance):
    from aeon.distances import edr_distance

    return lambda: [edr_distance(a, b, epsilon=tolerance) for a, b in product(probes, references)]


def rapidfuzz_cdist(probes, references, weights):
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    options = {"scorer": Levenshtein.distance, "scorer_kwargs": {"weights": weights}, "workers": 1}
    return lambda: cdist(probes, references, **options)


def rapidfuzz_pair(a, b, weights):
    from rapidfuzz.distance import Levenshtein

    return lambda: Levenshtein.distance(a, b, weights=weights)


def dtaidistance_pairs(pairs):
    """Each sequence is (points, channels), in C order and double precision."""
    from dtaidistance.dtw_ndim import distance_fast

    return lambda: [distance_fast(a, b) for a, b in pairs]


def dtaidistance_dtw(probes, references):
    return dtaidistance_pairs(list(product(probes, references)))


if __name__ == "__main__":
    job = globals()[sys.argv[1]]
    print(seconds(job(*pickle.load(sys.stdin.buffer))))
