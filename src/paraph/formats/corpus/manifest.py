"""A table of a corpus's files: `file`, `writer`, and perhaps `kind`, `sitting` and `forger`."""

import re
import unicodedata
from collections import defaultdict

from paraph.errors import FormatError
from paraph.formats.corpus.kinds import LABEL_NAMES, kind_in
from paraph.formats.corpus.layouts import Label, natural
from paraph.formats.headers import squeeze
from paraph.formats.sheet import Row, find_delimiter, split_cells, split_lines
from paraph.formats.source import Source, naming

_NAMES = {
    "file": "file filename filepath path signature sample",
    "writer": "writer writerid user userid subject subjectid person signer",
    **LABEL_NAMES,
    "sitting": "sitting session",
    "forger": "forger",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}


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
        with naming(f"line {row.line}"):
            if len(row.cells) > len(roles):
                raise FormatError(f"there are {len(row.cells)} values for {len(roles)} columns")
            label = _label(dict.fromkeys(known, "") | dict(zip(roles, row.cells, strict=False)))
            if labels.setdefault(label.path, label) is not label:
                raise FormatError(f"{label.path} is listed twice")
            other = spellings.setdefault(label.writer.casefold(), label.writer)
            if other != label.writer:
                raise FormatError(f"writers {other!r} and {label.writer!r} differ only in case")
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


def _in_writing_order(labels: list[Label]) -> list[Label]:
    """Follow the numbers in names that differ in nothing else, and otherwise the rows."""
    groups = defaultdict(list)
    for label in labels:
        groups[label.writer, label.kind].append(label)
    for group in groups.values():
        if len({re.sub(r"\d+", "", label.name.lower()) for label in group}) == 1:
            group.sort(key=lambda label: natural(label.name))
    return [label for group in groups.values() for label in group]
