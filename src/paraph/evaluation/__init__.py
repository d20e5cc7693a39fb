"""Error rates on a corpus, and the papers' experiments."""

from paraph.evaluation.api import evaluate
from paraph.evaluation.doroz import reproduce_doroz
from paraph.evaluation.measuring import WriterDistances, measure_writers
from paraph.evaluation.metrics import eer_interval, equal_error, frr_at_far
from paraph.evaluation.rates import forgery_rates, level_rates
from paraph.evaluation.results import Difference, Evaluation, Result
from paraph.evaluation.schimke import reproduce_schimke
from paraph.evaluation.trials import Searches, Trials
from paraph.evaluation.writers import FOLDS, Writer, corpus_of, fold_of, writers_of

__all__ = [
    "FOLDS",
    "Difference",
    "Evaluation",
    "Result",
    "Searches",
    "Trials",
    "Writer",
    "WriterDistances",
    "corpus_of",
    "eer_interval",
    "equal_error",
    "evaluate",
    "fold_of",
    "forgery_rates",
    "frr_at_far",
    "level_rates",
    "measure_writers",
    "reproduce_doroz",
    "reproduce_schimke",
    "writers_of",
]
