"""A table of a corpus's files: `file`, `writer`, and perhaps `kind`, `sitting` and `forger`."""

import re
import unicodedata
from collections import defaultdict
from difflib import get_close_matches

from paraph.errors import FormatError
from paraph.formats.corpus.layouts import GENUINE, SKILLED, Label, natural
from paraph.formats.headers import squeeze
from paraph.formats.sheet import Row, find_delimiter, split_cells, split_lines
from paraph.formats.source import Source

_NAMES = {
    "file": "file filename filepath path signature sample",
    "writer": "writer writerid user userid subject subjectid person signer",
    "genuine": "genuine isgenuine authentic",
    "forged": "forged isforged forgery isforgery",
    "kind": "kind label type class kindofforgery forgerykind forgerytype",
    "sitting": "sitting session",
    "forger": "forger",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_YES = {"1", "true", "yes", "y", "t"}
_NO = {"0", "false", "no", "n", "f"}
_KINDS = {
    **dict.fromkeys(["genuine", "real", "authentic", "original", "reference", "g"], GENUINE),
    **dict.fromkeys(["skilled", "forgery", "forged", "fake"], SKILLED),
    **{squeeze(kind): kind for kind in ("random", "simple", "blind", "low-force", "brute-force")},
}


def label_rows(source: Source) -> list[Label]:
    """Return a manifest's labels in writing order."""
    rows = _rows(source)
    start = next((n for n, row in enumerate(rows) if is_header(row)), None)
    if start is None:
        raise FormatError("is no manifest, whose header names file, writer, kind and sitting")
    roles = _roles(rows[start])
    if len(known := list(filter(None, roles))) > len(set(known)):
        raise FormatError(f"line {rows[start].line}: two columns mean the same: keep one")
    labels: dict[str, Label] = {}
    spellings: dict[str, str] = {}
    for row in rows[start + 1 :]:
        if re.match("#( |$)", row.cells[0]) or row.cells == rows[start].cells:
            continue
        try:
            if len(row.cells) > len(roles):
                raise FormatError(f"there are {len(row.cells)} values for {len(roles)} columns")
            label = _label(dict.fromkeys(known, "") | dict(zip(roles, row.cells, strict=False)))
            if labels.setdefault(label.path, label) is not label:
                raise FormatError(f"{label.path} is listed twice")
            if (
                other := spellings.setdefault(label.writer.casefold(), label.writer)
            ) != label.writer:
                raise FormatError(f"writers {other!r} and {label.writer!r} differ only in case")
        except FormatError as error:
            raise FormatError(f"line {row.line}: {error}") from None
    return _in_writing_order(list(labels.values()))


def is_header(row: Row) -> bool:
    return {"file", "writer"} <= {*_roles(row)}


def _rows(source: Source) -> list[Row]:
    if isinstance(source.content, bytes) and source.content.startswith(b"PK\3\4"):
        from paraph.formats.excel import worksheets

        return next(filter(None, worksheets(source.content)), [])
    lines = split_lines(source.text)
    return list(split_cells(lines, find_delimiter(lines)))


def _roles(row: Row) -> list[str]:
    return [_ROLES.get(squeeze(cell), "") for cell in row.cells]


def _label(cells: dict[str, str]) -> Label:
    if not cells["file"] or not cells["writer"] or not cells["file"].isprintable():
        raise FormatError("a row needs a file and a writer")
    sitting = re.fullmatch(r"[a-z _]*([0-9]{1,9})(?:[.,]0+)?|", cells.get("sitting", "").lower())
    if sitting is None:
        raise FormatError("the sitting must be a whole number")
    path = cells["file"].replace("\\", "/").removeprefix("./")
    writer = unicodedata.normalize("NFC", cells["writer"])
    number = int(sitting[1]) if sitting[1] else None
    return Label(path, path, writer, kind_in(cells), number, cells.get("forger") or None)


def kind_in(cells: dict[str, str]) -> str:
    """Join what the columns say. A forgery must never pass for genuine, so doubt is refused."""
    verdicts, kinds = set(), set()
    for role in cells.keys() & {"genuine", "forged", "kind"}:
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
    if len(verdicts) != 1 and cells.keys() & {"genuine", "forged", "kind"}:
        raise FormatError("it does not say plainly whether the signature is genuine")
    return GENUINE if False not in verdicts else min(kinds - {SKILLED}, default=SKILLED)


def _named_kind(word: str, typed: str) -> str:
    if kind := _KINDS.get(word) or _KINDS.get(word.removesuffix("forgery")):
        return kind
    if close := get_close_matches(word[:40], _KINDS, n=1, cutoff=0.75):
        raise FormatError(f"unknown kind {typed[:40]!r}: is it {_KINDS[close[0]]}?")
    return "-".join(typed.lower().split())


def _in_writing_order(labels: list[Label]) -> list[Label]:
    """Follow the numbers in names that differ in nothing else, and otherwise the rows."""
    groups = defaultdict(list)
    for label in labels:
        groups[label.writer, label.kind].append(label)
    for group in groups.values():
        if len({re.sub(r"\d+", "", label.name.lower()) for label in group}) == 1:
            group.sort(key=lambda label: natural(label.name))
    return [label for group in groups.values() for label in group]
