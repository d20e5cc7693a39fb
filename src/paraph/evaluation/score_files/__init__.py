"""Another system's scores, read from a table."""

from paraph.evaluation.score_files.reading import is_score_file, read_scores

__all__ = ["is_score_file", "read_scores"]
