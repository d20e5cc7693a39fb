"""A table with a row for each verification, as trials."""

import logging
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from paraph.errors import FormatError, LimitExceeded
from paraph.evaluation.metrics import equal_error
from paraph.evaluation.results import Scored
from paraph.evaluation.score_files.labels import LABELS, kind_of, roles_of
from paraph.evaluation.trials import Names, Searches, Trials
from paraph.formats import formulas
from paraph.formats.cells import Column
from paraph.formats.corpus import GENUINE, manifest
from paraph.formats.corpus.containers import is_zipped
from paraph.formats.limits import check, check_size
from paraph.formats.sheet import Row, find_delimiter, split_cells, thousands_mark
from paraph.formats.source import decoded, naming
from paraph.signature import Floats

MAX_BYTES = 128 * 2**20
MAX_TRIALS = 2_000_000
_MAX_GROUPS = 20  # Of methods, and of kinds of forgery: each has its own tables and plots.
_TOP_ROWS = 100
_TOP_BYTES = 2**16
_NO_SCORE = {"inf", "+inf", "-inf", "infinity", "-infinity"}  # Besides empty cells and NaN.
_BOB_LABELS = {"1", "+1", "0", "-1"}

_log = logging.getLogger(__name__)


def is_score_file(path: Path) -> bool:
    """Tell a score file from a corpus's folder, zip or manifest."""
    with naming(str(path)):
        if not path.is_file() or is_zipped(path):
            return False
        top = list(islice(_rows(path, _TOP_BYTES), _TOP_ROWS))
        if _layout(top):
            return True
        if any(map(manifest.is_header, top)):
            return False
        raise FormatError(
            "is no manifest, whose header names file, writer and kind, "
            "nor a score file, whose header names kind, and score or distance"
        )


def read_scores(path: Path, *, distances: bool = False) -> list[Scored]:
    """Return each method's trials. With `distances`, a lower value is more alike."""
    with naming(str(path)):
        if path.stat().st_size > MAX_BYTES:
            raise LimitExceeded(f"is larger than the limit of {MAX_BYTES // 2**20} MB")
        columns, lines = _columns(_rows(path, MAX_BYTES))
        methods = _names(columns, "method")
        trials = _trials(columns, lines, distances)
        names = list(dict.fromkeys(methods))
        check(len(names), _MAX_GROUPS, "methods")
        check(len(set(trials.kind)) - 1, _MAX_GROUPS, "kinds of forgery")
        return [_scored(name or path.stem, trials[methods == name]) for name in names]


def _rows(path: Path, most_bytes: int) -> Iterator[Row]:
    if path.suffix.lower() == ".xlsx":
        from paraph.formats.excel import worksheets

        check_size(path.stat().st_size)
        return iter(next(filter(None, worksheets(path.read_bytes())), []))
    with path.open("rb") as file:
        content = file.read(most_bytes)
    lines = (line.strip(" \n\x1a") for line in StringIO(decoded(content), newline=None))
    top = list(islice(lines, _TOP_ROWS))
    return split_cells(chain(top, lines), find_delimiter(top))


def _layout(top: Sequence[Row]) -> tuple[list[str], int] | None:
    """Return the columns' roles, and how many rows come before the trials."""
    for count, row in enumerate(top, 1):
        roles = roles_of(row.cells)
        if {"score", "distance"} & {*roles} and len(set(roles) - {""}) > 1:
            return roles, count
    body = [row.cells for row in top if not row.cells[0].startswith("#")]
    labels = {cells[0].partition(".")[0] for cells in body}
    if body and labels <= _BOB_LABELS and len(body[0]) == 2:
        return ["kind", "score"], 0
    return None


def _columns(rows: Iterator[Row]) -> tuple[dict[str, list[str]], list[int]]:
    top = list(islice(rows, _TOP_ROWS))
    if (layout := _layout(top)) is None:
        raise FormatError("is no score file, whose header names kind, and score or distance")
    roles, start = layout
    columns: dict[str, list[str]] = {role: [] for role in roles if role}
    if twice := next((role for role in columns if roles.count(role) > 1), None):
        raise FormatError(f"line {top[start - 1].line}: two columns give the {twice}: keep one")
    places = [(roles.index(role), cells) for role, cells in columns.items()]
    header, lines = top[start - 1].cells if start else None, []
    for line, cells in chain(top[start:], rows):
        if cells == header or cells[0].partition(" ")[0] == "#":
            continue
        if len(cells) > len(roles):
            raise FormatError(
                f"line {line}: there are {len(cells)} values for {len(roles)} columns"
            )
        lines.append(line)
        check(len(lines), MAX_TRIALS, "trials")
        for place, column in places:
            column.append(sys.intern(cells[place]) if place < len(cells) else "")
    if not lines:
        raise FormatError("holds no scores")
    return columns, lines


def _trials(columns: dict[str, list[str]], lines: list[int], distances: bool) -> Trials:
    def numbers(role: str, blank: float) -> Floats:
        if role not in columns:
            return np.full(len(lines), blank)
        cells = ["" if cell.lower() in _NO_SCORE else cell for cell in columns[role]]
        return Column(f"the {role}", cells, lines, thousands_mark([cells])).numbers(blank)

    distance = numbers("score" if distances and "distance" not in columns else "distance", np.nan)
    writer, source = _names(columns, "writer"), _names(columns, "source")
    _check_spellings([*writer, *source])
    draws = np.unique(numbers("draw", 0), return_inverse=True)[1]
    return Trials(
        writer=writer,
        kind=_kinds(columns, lines, writer, source),
        probe=_names(columns, "probe"),
        draw=draws,
        score=-distance if distances or "score" not in columns else numbers("score", np.nan),
        source=source,
        distance=distance,
        spread=np.full(len(lines), np.nan),
        evidence=np.zeros(len(lines), dtype=np.int64),
    )


def _names(columns: dict[str, list[str]], role: str) -> Names:
    @cache
    def unquoted(cell: str) -> str:
        name = formulas.unguarded(cell)
        return name if role == "probe" else unicodedata.normalize("NFC", name)

    cells = columns.get(role) or [""] * len(next(iter(columns.values())))
    return np.array(list(map(unquoted, cells)), dtype=object)


def _check_spellings(writers: Sequence[str]) -> None:
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(writers):
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if spellings.setdefault(key, name) != name:
            raise FormatError(f"are writers {spellings[key]!r} and {name!r} one? Spell them alike")


def _kinds(columns: dict[str, list[str]], lines: list[int], writer: Names, source: Names) -> Names:
    roles = [role for role in LABELS if role in columns]
    same = np.where((writer != "") & (source != ""), writer == source, np.array(None))
    known: dict[tuple[Any, ...], str] = {}
    keys = list(zip(same.tolist(), *(columns[role] for role in roles), strict=True))
    for line, key in zip(lines, keys, strict=True):
        if key not in known:
            check(len(known), _MAX_GROUPS**2, "different labels")
            with naming(f"line {line}"):
                known[key] = kind_of(dict(zip(roles, key[1:], strict=True)), key[0])
    return np.array([known[key] for key in keys], dtype=object)


def _scored(method: str, listed: Trials) -> Scored:
    judged = np.isfinite(listed.score)
    trials = listed[judged]
    genuine = trials.kind == GENUINE
    if genuine.all() or not genuine.any():
        found = ", ".join(sorted(set(trials.kind))) or "none"
        raise FormatError(f"{method} needs genuine and forged scores; the kinds found: {found}")
    if equal_error(trials.score[genuine], trials.score[~genuine]).eer > 0.5:
        _log.warning(
            "warning: %a rates forgeries above genuine probes. If lower means more alike, "
            "use --distances; and a label of 1 must mean genuine",
            method,
        )
    searches = Searches.among(trials)
    return Scored(
        method=method,
        trials=trials,
        searches=searches,
        gallery_size=len(set(trials.writer)) if len(searches) else 0,
        refused=tuple(probe or "unnamed" for probe in listed.probe[~judged]),
    )
