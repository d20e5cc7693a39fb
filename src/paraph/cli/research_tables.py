"""Evaluations and reproductions, as tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from paraph.cli.common import percent, print_table, say

if TYPE_CHECKING:
    from paraph.evaluation import Evaluation, Result
    from paraph.evaluation.doroz import DorozResults, DorozRow
    from paraph.evaluation.schimke import Named, SchimkeRow

_NAMES_SHOWN = 3
_JUDGED = {"shape": "shape", "timing": "shape, timing", "pressure": "shape, timing, pressure"}


def print_evaluation(results: "Evaluation") -> None:
    draws = f", {results.draws} draws" if results.protocol == "random" else ""
    say(f"{results.corpus}: protocol {results.protocol}, references {results.references}{draws}")
    _left_out("unreadable files", results.unreadable)
    _left_out("signatures too short or long to judge", results.unusable)
    _left_out("writers with too few genuine signatures", results.too_few)
    for result in results:
        _describe(result)
    _forgery_tables(results)
    _level_table(results)
    _table(
        "Identification of genuine probes",
        ["Method", "Writers", "Searches", "Best is right", "Named", "Misnamed", "Strangers named"],
        [
            [result.method, result.gallery_size, found.searches, *map(percent, rates)]
            for result in results
            if (found := result.identification)
            for rates in [(found.rank1, found.named, found.misnamed, found.strangers_named)]
        ],
    )


def _describe(result: "Result") -> None:
    judged = "; or ".join(_JUDGED[level] for level in result.evidence)
    say(f"{result.method}: {result.writers} writers, judged on {judged}")
    _say_folds(result.out_of_fold)
    if result.fitted_on:
        say(f"Left out, writers that it and all its folds were fitted on: {result.fitted_on}")
    if not result.levels:
        say("It has no calibration, so a score is minus a distance, with no default threshold.")
    _left_out("refused probes", result.refused)


def _forgery_tables(results: "Evaluation") -> None:
    from paraph.evaluation.rates import FIXED_FARS

    rows = [(each.method, *rates) for each in results for rates in each.forgeries.items()]
    _table(
        "Equal error rate, at one threshold for all writers",
        [
            "Method",
            "Forgeries",
            "EER",
            "95 % interval",
            "Threshold",
            "Accepted",
            "Genuine rejected",
        ],
        [
            [
                method,
                kind,
                percent(rates.eer),
                " to ".join(map(percent, rates.interval or [None])),
                f"{rates.threshold:.4g}",
                f"{rates.false_accepts} of {rates.forgeries}",
                f"{rates.false_rejects} of {rates.genuine}",
            ]
            for method, kind, rates in rows
        ],
    )
    _table(
        "FRR at a fixed FAR",
        ["Method", "Forgeries", *(f"FAR {100 * far:g} %" for far in FIXED_FARS)],
        [[method, kind, *map(percent, rates.frr_at_far.values())] for method, kind, rates in rows],
    )


def _level_table(results: "Evaluation") -> None:
    rows = [(each.method, *level) for each in results for level in each.levels.items()]
    kinds = list(dict.fromkeys(kind for *_, rates in rows for kind in rates.far))
    _table(
        "Security levels",
        ["Method", "Level", "Threshold", "FRR", *(f"FAR, {kind}" for kind in kinds)],
        [
            [method, level, rates.threshold, *map(percent, [rates.frr, *map(rates.far.get, kinds)])]
            for method, level, rates in rows
        ],
    )


def print_schimke(corpus: str, draws: int, rows: Sequence["SchimkeRow"]) -> None:
    from paraph.evaluation.schimke import PAPER_IDENTIFIED, PAPER_KINDS, PAPER_THRESHOLD

    say(f"{corpus}: {rows[0].writers} writers, {draws} draws of references")
    _say_folds(rows[0].out_of_fold)
    raw = rows[0].paper_threshold is not None
    lead = ["Set" if raw else "Method", "References"]
    probes, forgeries = list(rows[0].identified), list(rows[0].eer)
    _table(
        "Identified as their writer, or as their victim",
        [*lead, *probes],
        [[r.method, r.references, *(percent(r.identified.get(k)) for k in probes)] for r in rows],
    )
    _table(
        "The same in the paper (its table 2), on its own corpus with 3.8 references on average",
        ["Set", *PAPER_KINDS],
        [
            [name, *(f"{100 * rate:.1f} %" for rate in row)]
            for name, row in PAPER_IDENTIFIED.items()
        ],
    )
    _table(
        "Genuine probes identified at a threshold (paper: over 96 % with none wrong)",
        [*lead, "Best with none wrong", "Chosen on the other folds", f"At {PAPER_THRESHOLD}"],
        [
            [r.method, r.references, *map(_named, (r.none_wrong, r.other_folds, r.paper_threshold))]
            for r in rows
        ],
    )
    _table(
        "EER (paper: under 2 % on random forgeries, about ten times the false accepts on others)",
        [*lead, *forgeries],
        [[r.method, r.references, *(percent(r.eer.get(k)) for k in forgeries)] for r in rows],
    )


def _named(named: "Named | None") -> str:
    if named is None:
        return "-"
    wrong = f", {named.wrong} of {named.searches} wrong" if named.wrong else ", none wrong"
    return percent(named.right / named.searches) + wrong


def print_doroz(corpus: str, results: "DorozResults") -> None:
    from paraph.evaluation.doroz import PAPER_EERS, PAPER_WEIGHTS

    pairs = ", ".join(f"{count} {kind}" for kind, count in results.pairs.items())
    say(
        f"{corpus}: {results.writers} writers, block {results.block}, tolerance {results.tolerance}"
    )
    say(f"Pairs: {pairs}")
    settings = ["Normalisation", "wR, wD, wI", "Feature weights"]
    eers = ["Pooled EER", "Skilled", "Random"]
    paper = [eer for best in PAPER_EERS.values() for eer in best]
    _table(
        "The best rows, chosen as in the paper on the pairs that they are rated on",
        [*settings, *eers, "Paper's row of that rank"],
        [
            [*_settings(row), *_eers(row), percent(theirs)]
            for row, theirs in zip(results.best, paper, strict=True)
        ],
    )
    _table(
        "The best rows with unit operation weights",
        [*settings, *eers],
        [[*_settings(row), *_eers(row)] for row in results.unit],
    )
    _table(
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
    _table(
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


def _settings(row: "DorozRow") -> list[str]:
    weights = ", ".join(f"{name} {weight:g}" for name, weight in row.weights.items())
    return [row.normalize, ", ".join(f"{weight:g}" for weight in row.operations), weights]


def _eers(row: "DorozRow") -> list[str]:
    return [percent(row.pooled), percent(row.skilled), percent(row.random)]


def _say_folds(count: int) -> None:
    if count:
        say(f"It was fitted on {count} of them; each is scored by the fold that never saw them.")


def _left_out(what: str, names: Sequence[str]) -> None:
    if names:
        shown = [*names[:_NAMES_SHOWN], "..."][: len(names)]
        say(f"Left out, {what}: {len(names)} ({', '.join(shown)})")


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        say()
        say(title)
        say()
        print_table(header, rows)
