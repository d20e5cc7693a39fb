"""Error rates on a corpus, and the papers' experiments."""

from paraph.evaluation.measuring import WriterDistances, measure_writers
from paraph.evaluation.writers import FOLDS, Writer, corpus_of, fold_of, writers_of

__all__ = [
    "FOLDS",
    "Writer",
    "WriterDistances",
    "corpus_of",
    "fold_of",
    "measure_writers",
    "writers_of",
]
