"""An explanation's findings, in a reviewer's words."""

import math

from paraph.matching.explanation import Difference, Explanation, Grade, Passage, Standing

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
    Standing.WITHIN: "Like the writer",
    Standing.OUTSIDE: "A little unusual",
    Standing.FAR_OUTSIDE: "Very unusual",
    Standing.UNKNOWN: "Too few references",
}
_DEPARTURES = {
    "rhythm": "Where the pen speeds up and slows down: it departs from the references by {}.",
    "pressure": "Where the pen presses and eases off: it departs from the references by {}.",
    "shape": "The look of the ink: it strays from the references by {} of its width.",
}
_BEYOND_THE_DATA = 2.0  # A score. The corpus holds too few forgeries to count rarer ones.


def summary(found: Explanation) -> list[str]:
    """Return the main findings, for a terminal."""
    strength = found.strength
    lines = [f"{' '.join(GRADES[strength.grade]).strip()} (calibrated on {strength.corpus})"]
    lines += [f"  {DOUBTS[doubt]}" for doubt in strength.doubts]
    lines += [
        f"  Reference {a + 1} is a copy of reference {b + 1}." for a, b in found.duplicates.items()
    ]
    lines += [f"  Reference {at + 1} is unlike the others." for at in found.odd]
    return lines + [
        f"{each.aspect:<10}{STANDINGS[each.standing]:<20}{difference(each)}"
        for each in found.differences
    ]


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
    subject = "The references have" if len(others) > 1 else "The reference has"
    if found.aspect == "duration":
        return f"It took {own} to write. {subject.rpartition(' ')[0]} took {span}."
    if found.aspect == "strokes":
        return f"It has {own} {'stroke' if found.probe == 1 else 'strokes'}. {subject} {span}."
    among = f" Among themselves they differ by {span}." if others else ""
    return _DEPARTURES[found.aspect].format(own) + among


def passage(found: Passage, *, timed: bool) -> str:
    share = f"This makes up {found.share:.0%} of the difference.".replace("%", "\N{NBSP}%")
    if not timed:
        return f"The ink takes another path. {share}"
    (start, end), (other_start, other_end) = found.probe, found.reference
    own, other = end - start, other_end - other_start
    how = "moves differently from the reference, in about the same time"
    if max(own, other) > 1.5 * min(own, other):
        how = f"spends {_seconds(own)} where the reference spends {_seconds(other)}"
    return f"From {_seconds(start)} on, the pen {how}. {share}"


def _value(aspect: str, value: float) -> str:
    if aspect == "duration":
        return _seconds(value)
    if aspect == "strokes":
        return f"{value:.0f}"
    return f"{100 * value:.{1 if aspect == 'shape' else 0}f}\N{NBSP}%"


def _seconds(value: float) -> str:
    return f"{value:.2f}\N{NBSP}s"
