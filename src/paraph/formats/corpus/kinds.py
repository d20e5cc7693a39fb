"""Whether a signature is genuine or which kind of forgery, as its labels say it."""

import re
from difflib import get_close_matches

from paraph.errors import FormatError
from paraph.formats.headers import squeeze

GENUINE, SKILLED, RANDOM = "genuine", "skilled", "random"

# The columns that label a row, and the names that people give them.
LABEL_NAMES = {
    "genuine": "genuine isgenuine authentic",
    "forged": "forged isforged forgery isforgery",
    "kind": "kind label type class kindofforgery forgerykind forgerytype",
}
_SUFFIX = "forger(y|ies)$"
_YES = {"1", "true", "yes", "y", "t"}
_NO = {"0", "false", "no", "n", "f"}
_OTHER_FORGERIES = {
    squeeze(kind): kind for kind in (RANDOM, "simple", "blind", "low-force", "brute-force")
}
_KINDS = {
    **dict.fromkeys(["genuine", "real", "authentic", "original", "reference", "g"], GENUINE),
    **dict.fromkeys(["skilled", "forgery", "forged", "fake"], SKILLED),
    **_OTHER_FORGERIES,
}


def kind_in(cells: dict[str, str]) -> str:
    """Join what the columns say. A forgery must never pass for genuine, so doubt is refused."""
    verdicts, kinds = set(), set()
    for role in cells.keys() & LABEL_NAMES:
        word = squeeze(re.sub(r"[.,]0+$", "", cells[role]))
        if word in _YES | _NO:
            if role == "kind":
                raise FormatError(f"{word!r} may mean either: write genuine, skilled or random")
            verdicts.add((word in _YES) == (role == "genuine"))
        elif word:
            kinds.add(_named_kind(word, cells[role]))
        elif role == "forged":
            verdicts.add(True)
    verdicts |= {kind == GENUINE for kind in kinds}
    if len(verdicts) != 1 and cells.keys() & LABEL_NAMES:
        raise FormatError("it does not say plainly whether the signature is genuine")
    return GENUINE if False not in verdicts else min(kinds - {SKILLED}, default=SKILLED)


def other_forgery(name: str) -> str | None:
    """Return the kind of forgery that a name such as `Random forgeries` gives, if not skilled."""
    return _OTHER_FORGERIES.get(re.sub(_SUFFIX, "", squeeze(name)))


def _named_kind(word: str, typed: str) -> str:
    if kind := _KINDS.get(word) or _KINDS.get(re.sub(_SUFFIX, "", word)):
        return kind
    if close := get_close_matches(word[:40], _KINDS, n=1, cutoff=0.75):
        raise FormatError(f"unknown kind {typed[:40]!r}: is it {_KINDS[close[0]]}?")
    return "-".join(typed.lower().split())
