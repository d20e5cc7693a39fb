"""Labelled signatures from a folder, a zip or a manifest."""

from paraph.formats.corpus.kinds import GENUINE, RANDOM, SKILLED
from paraph.formats.corpus.loading import Corpus, Sample, Unreadable, read_corpus, read_zip

__all__ = [
    "GENUINE",
    "RANDOM",
    "SKILLED",
    "Corpus",
    "Sample",
    "Unreadable",
    "read_corpus",
    "read_zip",
]
