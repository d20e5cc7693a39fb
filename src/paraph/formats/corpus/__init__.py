"""Labelled signatures from a folder, a zip or a manifest."""

from paraph.formats.corpus.loading import Corpus, Sample, Unreadable, read_corpus

__all__ = ["Corpus", "Sample", "Unreadable", "read_corpus"]
