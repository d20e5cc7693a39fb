"""An evaluation in words and tables, for the terminal and the page alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paraph.evaluation import Difference, Evaluation, Result
from paraph.evaluation.rates import FIXED_FARS
from paraph.matching import threshold_for
from paraph.report.numbers import percent
from paraph.signature import Evidence

_NAMES_SHOWN = 3


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


class Summary(NamedTuple):
    """What was run, what the reader must know of it, and the figures."""

    title: str
    notes: Sequence[str]
    tables: Sequence[Table]


def of_evaluation(results: Evaluation) -> Summary:
    draws = f", {results.draws} draws" if results.draws > 1 else ""
    how = f"protocol {results.protocol}, references {results.references}"
    notes = [
        *_left_out("unreadable files", results.unreadable),
        *_left_out("signatures too short or long to judge", results.unusable),
        *_left_out("writers with too few genuine signatures", results.too_few),
        *(note for result in results for note in _described(result)),
    ]
    if len(results) > 1 and not all(result.trials.named for result in results):
        notes.append("With no writer and probe in each row, the methods' trials cannot be paired.")
    tables = [
        eer_table(results.results),
        difference_table(results.differences),
        _fixed_far_table(results),
        _level_table(results),
        _identification_table(results),
    ]
    title = f"{results.corpus}: {how if results.protocol else 'scores as given'}{draws}"
    return Summary(title, notes, tables)


def fold_notes(out_of_fold: int, fitted_on: int) -> Iterator[str]:
    if out_of_fold:
        yield f"It was fitted on {out_of_fold} of them, each scored by a fold that never saw them."
    if fitted_on:
        yield f"Left out, writers that it and all its folds were fitted on: {fitted_on}."


def _described(result: Result) -> Iterator[str]:
    writers = "1 writer" if result.writers == 1 else f"{result.writers or 'unnamed'} writers"
    if result.version:
        levels = (Evidence[name.upper()] for name in result.evidence)
        judged = "; or ".join(", ".join(level.channels) for level in levels)
        parts = [
            f"{writers}, judged on {judged}.",
            *fold_notes(result.out_of_fold, result.fitted_on),
        ]
        if result.models > 1:
            parts.append(
                "Random forgeries stay within a fold. In a search, the probe's fold may have "
                "seen the other writers."
            )
        if not result.calibrated:
            parts.append("It has no calibration, so its score is minus a distance.")
    else:
        parts = [f"{writers}. A score file shows neither its protocol nor whom it was trained on."]
    yield f"{result.method}: {' '.join(parts)}"
    yield from _left_out(f"probes that {result.method} refused", result.refused)
    if result.unshared:
        yield f"Left out, trials of {result.method} that another method lacks: {result.unshared}"


def _left_out(what: str, names: Sequence[str]) -> Iterator[str]:
    if names:
        shown = [*names[:_NAMES_SHOWN], "..."][: len(names)]
        yield f"Left out, {what}: {len(names)} ({', '.join(shown)})"


def eer_table(results: Sequence[Result]) -> Table:
    counts = ["Accepted", "Genuine rejected"]
    return Table(
        "Equal error rate, at one threshold for all writers",
        ["Method", "Forgeries", "EER", "95 % interval", "Threshold", *counts],
        [
            [
                result.method,
                kind,
                percent(rates.eer),
                " to ".join(map(percent, rates.interval or [None])),
                _threshold(result, rates.threshold),
                f"{rates.false_accepts} of {rates.forgeries}",
                f"{rates.false_rejects} of {rates.genuine}",
            ]
            for result in results
            for kind, rates in result.forgeries.items()
        ],
    )


def _threshold(result: Result, score: float) -> str:
    return f"distance {0 - score:.4g}" if result.trials.by_distance else f"{score:.4g}"


def difference_table(differences: Sequence[Difference]) -> Table:
    def points(rate: float) -> str:
        return f"{100 * rate:+.2f}"

    def better(each: Difference) -> str:
        low, high = each.interval or (0, 0)
        return each.method if high < 0 else each.baseline if low > 0 else "not clear"

    return Table(
        "EER minus a baseline's, in percentage points, on the same trials",
        ["Method", "Baseline", "Forgeries", "Difference", "Paired 95 % interval", "Errs less"],
        [
            [
                each.method,
                each.baseline,
                each.kind,
                points(each.eer),
                " to ".join(map(points, each.interval)) if each.interval else "-",
                better(each),
            ]
            for each in differences
        ],
    )


def _fixed_far_table(results: Evaluation) -> Table:
    return Table(
        "FRR at a fixed FAR",
        ["Method", "Forgeries", *(f"FAR {100 * far:g} %" for far in FIXED_FARS)],
        [
            [result.method, kind, *map(percent, rates.frr_at_far.values())]
            for result in results
            for kind, rates in result.forgeries.items()
        ],
    )


def _level_table(results: Evaluation) -> Table:
    rows = [(each.method, *level) for each in results for level in each.levels.items()]
    kinds = list(dict.fromkeys(kind for *_, rates in rows for kind in rates.far))
    return Table(
        "Security levels",
        ["Method", "Level", "Threshold", "FRR", *(f"FAR, {kind}" for kind in kinds)],
        [
            [
                method,
                f"{level} (default)" if rates.threshold == threshold_for() else level,
                rates.threshold,
                *map(percent, [rates.frr, *map(rates.far.get, kinds)]),
            ]
            for method, level, rates in rows
        ],
    )


def _identification_table(results: Evaluation) -> Table:
    return Table(
        "Identification of genuine probes",
        ["Method", "Writers", "Searches", "Best is right", "Named", "Misnamed", "Strangers named"],
        [
            [result.method, result.gallery_size, found.searches, *map(percent, rates)]
            for result in results
            if (found := result.identification)
            for rates in [(found.rank1, found.named, found.misnamed, found.strangers_named)]
        ],
    )
