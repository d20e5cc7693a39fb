"""Our reproductions beside the papers' own figures."""

from collections.abc import Sequence

from paraph.evaluation.doroz import PAPER_EERS, PAPER_WEIGHTS, DorozResults, DorozRow
from paraph.evaluation.schimke import (
    PAPER_IDENTIFIED,
    PAPER_KINDS,
    PAPER_THRESHOLD,
    Named,
    SchimkeRow,
)
from paraph.report.numbers import percent
from paraph.report.research.tables import Summary, Table, fold_notes


def of_schimke(corpus: str, draws: int, rows: Sequence[SchimkeRow]) -> Summary:
    title = f"{corpus}: Schimke's protocol, {rows[0].writers} writers, {draws} draws of references"
    notes = list(fold_notes(rows[0].out_of_fold, rows[0].fitted_on))
    if rows[0].refused:
        notes.append(f"Left out, signatures that cannot be judged: {rows[0].refused}")
    raw = rows[0].paper_threshold is not None
    lead = ["Set" if raw else "Method", "References"]
    probes, forgeries = list(rows[0].identified), list(rows[0].eer)
    ours = Table(
        "Identified as their writer, or as their victim",
        [*lead, *probes],
        [[r.method, r.references, *(percent(r.identified.get(k)) for k in probes)] for r in rows],
    )
    theirs = Table(
        "The same in the paper (its table 2), on its own corpus with 3.8 references on average",
        ["Set", *PAPER_KINDS],
        [
            [name, *(f"{100 * rate:.1f} %" for rate in row)]
            for name, row in PAPER_IDENTIFIED.items()
        ],
    )
    at_threshold = Table(
        "Genuine probes identified at a threshold (paper: over 96 % with none wrong)",
        [*lead, "Best with none wrong", "Chosen on the other folds", f"At {PAPER_THRESHOLD}"],
        [
            [r.method, r.references, *map(_named, (r.none_wrong, r.other_folds, r.paper_threshold))]
            for r in rows
        ],
    )
    eer = Table(
        "EER (paper: under 2 % on random forgeries, about ten times the false accepts on others)",
        [*lead, *forgeries],
        [[r.method, r.references, *(percent(r.eer.get(k)) for k in forgeries)] for r in rows],
    )
    return Summary(title, notes, [ours, theirs, at_threshold, eer])


def _named(named: Named | None) -> str:
    if named is None:
        return "-"
    wrong = f", {named.wrong} of {named.searches} wrong" if named.wrong else ", none wrong"
    return percent(named.right / named.searches) + wrong


def of_doroz(corpus: str, results: DorozResults) -> Summary:
    pairs = ", ".join(f"{count} {kind}" for kind, count in results.pairs.items())
    title = (
        f"{corpus}: Doroz's protocol, {results.writers} writers, block {results.block}, "
        f"tolerance {results.tolerance}"
    )
    settings = ["Normalisation", "wR, wD, wI", "Feature weights"]
    eers = ["Pooled EER", "Skilled", "Random"]
    paper = [eer for rows in PAPER_EERS.values() for eer in rows]
    best = Table(
        "The best rows, chosen as in the paper on the pairs that they are rated on",
        [*settings, *eers, "Paper's row of that rank"],
        [
            [*_settings(row), *_eers(row), percent(theirs)]
            for row, theirs in zip(results.best, paper, strict=True)
        ],
    )
    unit = Table(
        "The best rows with unit operation weights",
        [*settings, *eers],
        [[*_settings(row), *_eers(row)] for row in results.unit],
    )
    features = Table(
        "Features, by their mean weight in the best rows",
        ["Feature", "Mean weight", "In the paper", "Best pooled EER alone"],
        [
            [
                rank.feature,
                f"{rank.mean_weight:.2f}",
                f"{PAPER_WEIGHTS[rank.feature]:.2f}" if rank.feature in PAPER_WEIGHTS else "near 0",
                percent(rank.alone),
            ]
            for rank in results.ranking
        ],
    )
    blocks = Table(
        "The paper's best row (0.80 % there) on each block, and last the best row found here",
        ["Genuine signatures", *eers, "Ours, pooled"],
        [
            [
                f"{4 * block + 1}-{4 * block + 4}",
                *_eers(theirs),
                percent(results.best_row[block].pooled),
            ]
            for block, theirs in enumerate(results.paper_row)
        ],
    )
    return Summary(title, [f"Pairs: {pairs}"], [best, unit, features, blocks])


def _settings(row: DorozRow) -> list[str]:
    weights = ", ".join(f"{name} {weight:g}" for name, weight in row.weights.items())
    return [row.normalize, ", ".join(f"{weight:g}" for weight in row.operations), weights]


def _eers(row: DorozRow) -> list[str]:
    return [percent(row.pooled), percent(row.skilled), percent(row.random)]
