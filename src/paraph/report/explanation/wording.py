"""An explanation's findings, in a reviewer's words."""

import math

from paraph.matching.explanation import Difference, Explanation, Grade, Passage, Standing
from paraph.methods.calibration import KNOTS
from paraph.signature import Evidence

GRADES = {
    Grade.STRONG_AGAINST: ("Strong support for", "a different writer"),
    Grade.MODERATE_AGAINST: ("Moderate support for", "a different writer"),
    Grade.INCONCLUSIVE: ("Inconclusive", ""),
    Grade.MODERATE_FOR: ("Moderate support for", "the same writer"),
    Grade.STRONG_FOR: ("Strong support for", "the same writer"),
}
DOUBTS = {
    "copy": "The questioned signature is a copy of an earlier one. People never sign twice alike, "
    "and a copy does not show who supplied it.",
    "upside_down": "The questioned signature would match far better upside down. Its file may "
    "have been read the wrong way up: check the drawings below.",
    "doubtful_references": "The references do not all look like one signature, and the result "
    "depends on which of them are trusted.",
    "odd_references": "Not all of the references look like one signature.",
    "duplicate_references": "Some references are copies of others, which makes the writer seem "
    "steadier than they are.",
    "few_references": "With fewer than three distinct references, little is known of how much "
    "the writer varies.",
    "shape_only": "Only the shape was judged, and shape can be traced.",
    "easy_to_forge": "The signature is simple or varies widely, which helps a forger.",
    "within_variation": "The references differ from each other as much as the questioned "
    "signature differs from them.",
}
STANDINGS = {
    Standing.WITHIN: "Within",
    Standing.OUTSIDE: "Just outside",
    Standing.FAR_OUTSIDE: "Far outside",
    Standing.UNKNOWN: "Not known",
}
_DEPARTURES = {
    "rhythm": "Its pattern of fast and slow differs by {}.",
    "pressure": "Its pattern of light and heavy differs by {}.",
    "shape": "Its ink strays by {} of the signature's width.",
}
_INSTANT = 0.05  # Seconds.
_BEYOND_THE_DATA = KNOTS[-1]  # A score. The corpus holds too few forgeries to count rarer ones.


def summary(found: Explanation) -> list[str]:
    """Return the main findings, for a terminal."""
    strength = found.strength
    lines = [f"{' '.join(GRADES[strength.grade]).strip()} (calibrated on {strength.corpus})"]
    lines += [f"  {DOUBTS[doubt]}" for doubt in strength.doubts]
    lines += [
        f"  Reference {a + 1} is a copy of reference {b + 1}." for a, b in found.duplicates.items()
    ]
    lines += [f"  Reference {at + 1} is unlike the others." for at in found.odd]
    lines += [
        f"{each.aspect:<10}{STANDINGS[each.standing].lower():<14}{difference(each)}"
        for each in found.differences
    ]
    return lines + [passage(found, each) for each in found.passages if each.unusual]


def forgeries(score: float) -> str:
    """Say how many practised forgeries would do as well."""
    if score >= _BEYOND_THE_DATA:
        return "fewer than 1 in 100"
    share = round(100 * 10 ** -max(score, 0)) if math.isfinite(score) else 100
    return "nearly all" if share > 95 else f"about {share} in 100"


def difference(found: Difference) -> str:
    """Give the probe's value, and then the references'."""
    own, others = _value(found.aspect, found.probe), found.references
    ends = dict.fromkeys(_value(found.aspect, end(others)) for end in (min, max) if others)
    span = " to ".join(ends)
    subject, have = ("The references", "have") if len(others) > 1 else ("The reference", "has")
    if found.aspect == "duration":
        return f"It took {own} to write. {subject} took {span}."
    if found.aspect == "strokes":
        return f"It has {own} stroke{'' if found.probe == 1 else 's'}. {subject} {have} {span}."
    among = f" The references differ from each other by {span}." if others else ""
    return _DEPARTURES[found.aspect].format(own) + among


def passage(found: Explanation, stretch: Passage) -> str:
    """Say what can be seen in a passage, and how much it counts."""
    own = found.signals[-1].during(stretch.probe)
    other = found.signals[found.nearest].during(stretch.reference)
    timed, seen = found.evidence > Evidence.SHAPE, []
    noticeable = timed and abs(own.seconds - other.seconds) > _INSTANT
    if noticeable and (words := _than(own.seconds, other.seconds, 1.5, "longer", "less time")):
        seen.append(f"takes {words} ({_seconds(own.seconds)} against {_seconds(other.seconds)})")
    if words := _than(own.ink, other.ink, 1.5, "more", "less"):
        seen.append(f"lays down {words} ink")
    if words := _than(own.pressure, other.pressure, 1.25, "harder", "more lightly"):
        seen.append(f"presses {words}")
    *first, last = seen or ["moves differently"]
    where = f"Around {_seconds(stretch.middle)}, the" if timed else "The"
    return (
        f"{where} pen {', '.join(first)}{' and ' if first else ''}{last}. "
        f"This is {100 * stretch.share:.0f}\N{NBSP}% of the whole difference"
        f"{'' if stretch.unusual else ', and not unusual'}."
    )


def _than(own: float, other: float, factor: float, more: str, less: str) -> str:
    return more if own > factor * other else less if other > factor * own else ""


def _value(aspect: str, value: float) -> str:
    if aspect == "duration":
        return _seconds(value)
    if aspect == "strokes":
        return f"{value:.0f}"
    return f"{100 * value:.{1 if aspect == 'shape' else 0}f}\N{NBSP}%"


def _seconds(value: float) -> str:
    return f"{value:.2f}\N{NBSP}s"
