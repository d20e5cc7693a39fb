"""The error rates of a fitted method, as tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from paraph.cli.common import note, percent, print_table, say

if TYPE_CHECKING:
    from paraph.evaluation import Evaluation
    from paraph.training.levels import LevelCheck


def print_gains(evaluations: Sequence["Evaluation"]) -> None:
    say()
    say(
        "EER with each writer's first signatures enrolled, by settings that were not fitted to them"
    )
    print_table(
        ["Corpus", "References", "Forgeries", "Untuned", "Tuned"],
        [
            [each.corpus, each.references, kind, *(percent(r.forgeries[kind].eer) for r in each)]
            for each in evaluations
            for kind in each[0].forgeries
        ],
    )


def print_levels(levels: Sequence["LevelCheck"]) -> None:
    from paraph.training.enrollments import USUAL_REFERENCES

    counts = (each.references for each in levels if each.frr is not None)
    usual = min(USUAL_REFERENCES, max(counts, default=1))

    def worst(like: "LevelCheck") -> float | None:
        kin = (e for e in levels if (e.evidence, e.security) == (like.evidence, like.security))
        return max((each.skilled_far for each in kin if each.skilled_far is not None), default=None)

    say()
    say(f"Security levels at {usual} references, on writers that the scale was not fitted on")
    print_table(
        ["Evidence", "Level", "Writers", "FRR", "Random FAR", "Skilled FAR", "Worst at any number"],
        [
            [each.evidence, each.security, each.writers, *map(percent, rates)]
            for each in levels
            if each.references == usual
            for rates in [(each.frr, each.random_far, each.skilled_far, worst(each))]
        ],
    )
    missed = dict.fromkeys((each.evidence, each.security) for each in levels if not each.holds)
    for evidence, security in missed:
        note(
            f"warning: judging {evidence}, {security} let through more of these forgeries than "
            "stated; fit on more writers, or raise the threshold"
        )
