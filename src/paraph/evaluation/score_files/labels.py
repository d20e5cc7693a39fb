"""What a score file's columns are called, and what its labels mean."""

from collections.abc import Mapping, Sequence

from paraph.errors import FormatError
from paraph.evaluation.trials import UNSPECIFIED
from paraph.formats.corpus.kinds import GENUINE, LABEL_NAMES, RANDOM, SKILLED, kind_in
from paraph.formats.headers import squeeze

_NAMES = {
    "score": "score scores similarity similarityscore matchscore",
    "distance": "distance distances dissimilarity",
    **LABEL_NAMES,
    "writer": "writer writerid user userid subject subjectid claimed claimedid biorefsubjectid",
    "source": "source realid probesubjectid",
    "attack": "probeattacktype",  # As bob.bio marks forgeries.
    "probe": "probe probeid file filename sample probekey",
    "method": "method system",
    "draw": "draw",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_ROLES |= dict.fromkeys(("truth", "groundtruth"), "kind")
LABELS = (*LABEL_NAMES, "attack")
_SYNONYMS = {
    word: kind
    for kind, words in {
        GENUINE: "1 true yes target client match mated same positive bonafide",
        "forged": "0 -1 false no impostor imposter nontarget nonmatch nonmated different negative",
    }.items()
    for word in words.split()
}


def roles_of(cells: Sequence[str]) -> list[str]:
    return [_ROLES.get(squeeze(cell), "") for cell in cells]


def kind_of(labels: Mapping[str, str], same_writer: bool | None) -> str:
    """Return a trial's kind, from its labels and whether it claims the probe's own writer."""
    cells = {role: cell for role, cell in labels.items() if role != "attack"}
    if labels.get("attack"):
        cells = {"kind": labels["attack"], "genuine": "no"}
    if not cells:
        if same_writer is None:
            raise FormatError("it does not say whether the probe is genuine")
        return GENUINE if same_writer else RANDOM
    if "kind" in cells:
        cells["kind"] = _SYNONYMS.get(_bare(cells["kind"]), cells["kind"])
    kind = kind_in({role: "no" if _bare(cell) == "-1" else cell for role, cell in cells.items()})
    if kind == SKILLED and not any(SKILLED in cell.lower() for cell in cells.values()):
        return RANDOM if same_writer is False else UNSPECIFIED
    return kind


def _bare(cell: str) -> str:
    """Return a label as a plain word. Numbers keep their sign, since 1 and -1 are opposites."""
    try:
        return format(float(cell.replace("\u2212", "-").replace(",", ".")), "g")
    except ValueError:
        return squeeze(cell)
