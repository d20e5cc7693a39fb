"""Decisions and searches, in words."""

from typing import TYPE_CHECKING

from paraph.cli.common import note, say
from paraph.report.numbers import told_apart

if TYPE_CHECKING:
    from paraph.matching import Decision, Identification, Quality

_VERDICTS = {
    "match": "accepted",
    "mismatch": "rejected",
    "replay": "rejected as a copy of an earlier signature",
}


def decision_line(decision: "Decision") -> str:
    if decision.reason == "locked":
        return "rejected: locked after too many mismatches"
    scores = _scores(decision.score, decision.threshold)
    return f"{_VERDICTS[decision.reason]}: {scores} (judged on {', '.join(decision.evidence)})"


def identification_line(found: "Identification") -> str:
    if not found.candidates:
        return "nobody: there are no writers to search"
    best = found.candidates[0]
    scores = _scores(best.score, best.threshold)
    if found:
        return f"{best.writer}: {scores}"
    if best.score >= best.threshold:
        return f"nobody: {best.writer} and {found.candidates[1].writer} tie at {scores}"
    return f"nobody: the nearest is {best.writer}, {scores}"


def print_quality(quality: "Quality") -> None:
    consistency = "unknown" if quality.consistency is None else f"{quality.consistency:.2f} of 1"
    say(f"consistency {consistency}, complexity {quality.complexity} turns")
    for warning in quality.warnings:
        note(f"warning: {warning}")


def _scores(score: float, threshold: float) -> str:
    return "score {}, threshold {}".format(*told_apart(score, threshold))
