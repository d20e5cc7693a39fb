"""A fixed-length summary of a signature's symbols, by which galleries are shortlisted.

A plain mean of symbols cancels a movement against its opposite. The mean of their random Fourier
features (Rahimi and Recht, 2007) does not: the dot product of two such means counts the pairs of
symbols that lie close together, much as an alignment would.

Stores keep summaries under the method's version, so a change here must raise `Learned.revision`.
"""

import numpy as np

from paraph.methods.learned.channels import Singles
from paraph.methods.learned.network import DIMENSIONS
from paraph.methods.protocol import unit_vector

# Chosen on SVC2004, each writer with a network that had not seen them.
_PARTS = 6
_FEATURES = 85
_CLOSE = 0.5  # Against the symbols' RMS distance from their mean, so any network's scale will do.

_DRAWS = np.random.RandomState(0)  # Unlike a Generator's, its stream is the same in every NumPy.
_FREQUENCIES = (_DRAWS.normal(size=(DIMENSIONS, _FEATURES)) / _CLOSE).astype(np.float32)
_PHASES = _DRAWS.uniform(0, 2 * np.pi, _FEATURES).astype(np.float32)
_MIDDLES = np.arange(_PARTS, dtype=np.float32)[:, None] + 0.5


def summary(symbols: Singles) -> Singles:
    """Average the features over overlapping parts, each symbol counting for its cost to omit."""
    vectors, gaps = symbols[:, :-1], symbols[:, -1]
    centered = vectors - vectors.sum(axis=0) / len(vectors)
    spread = (float(np.vdot(centered, centered)) / len(vectors)) ** 0.5 + 1e-6
    features = np.cos(vectors @ (_FREQUENCIES / spread) + _PHASES)
    features -= features.sum(axis=0) / len(features)
    place = (gaps.cumsum() - gaps / 2) * (_PARTS / gaps.sum())
    shares = np.maximum(1 - np.abs(place - _MIDDLES), 0) * gaps
    return unit_vector((shares @ features).ravel())
