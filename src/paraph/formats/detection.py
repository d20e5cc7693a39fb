"""Which format a file is in, by its content."""

import re
from collections.abc import Callable, Mapping

import numpy as np

from paraph.errors import FormatError
from paraph.formats.contact import isolated
from paraph.formats.limits import EXPORT_ADVICE
from paraph.formats.source import Source
from paraph.signature import Floats

_HEAD = 256  # Bytes or characters that tell a format.
_BUTTONS = set(range(8))
_PICTURE = f"is a picture, which holds no pen movement: {EXPORT_ADVICE}"
_PDF = f"is a PDF, whose pen data is sealed or absent: in the signing program, {EXPORT_ADVICE}"
_FSS = "is in Wacom's closed FSS format: export it as ISO 19794-7 with Wacom's SDK"
_REFUSED_BYTES = {
    r"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|....ftyp": _PICTURE,
    r"%PDF": _PDF,
    r"FS[\0-\x08\x80-\xff]": _FSS,
    r"RIFF....WILL": f"is Wacom's WILL ink, which holds only drawn curves: {EXPORT_ADVICE}",
    r"SCD\0": "is in ISO 19794-7's compressed format: export the full format",
    r"\xd0\xcf\x11\xe0": "is an old or encrypted Office file: save it as plain .xlsx or CSV",
    r"\x1f\x8b|BZh[1-9]|\xfd7zXZ|7z\xbc\xaf|Rar!": "is compressed: unpack it first",
}
_REFUSED_TEXT = {
    r'"?data:image/(?!jsignature)|iVBORw0KGg|/9j/4|(?=<).*<svg\b': _PICTURE,
    r"Rl[M-P][A-Za-z0-9+/]{20}": _FSS,
    r"```|//[^\n]*\s+[\[{]|/\*": "starts with a comment or a code fence: take that off",
    r"[^\0-\x08\x0e-\x19]*+.": f"is binary, and unknown or encrypted: {EXPORT_ADVICE}",
}
_TEXT_FORMATS = {
    r'[\[{]\s*(?:[\[\]{}"]|null|$)|"\[[\[{]|"\{|\{': "json",
    r'"?(?:data:)?image/jsignature;base30': "jsignature",
    r"[YZ]?[0-9a-t][0-9a-zA-Z]*_[0-9a-zA-Z_]+\s*$": "jsignature",
    r'"?[0-9A-Fa-f]{24}|(?:[0-9A-Fa-f]{4} ?)+\s*$|\d+\r?\n\d+\r?\n\d+ \d+\r?\n': "topaz",
    r"[0-9a-zA-Z]{200}": "jsignature",
}


def _lookup(signs: Mapping[str, str]) -> Callable[[str], str]:
    """Return a function that tells what a file's start means, trying all the signs in one match."""
    pattern = re.compile("|".join(f"({sign})" for sign in signs) + "|", re.DOTALL)
    meanings = ["", *signs.values()]
    return lambda head: meanings[found.lastindex or 0] if (found := pattern.match(head)) else ""


_refusal_of_bytes = _lookup(_REFUSED_BYTES)
_refusal_of_text = _lookup(_REFUSED_TEXT)
_format_of_text = _lookup(_TEXT_FORMATS)


def detect(source: Source) -> str:
    if isinstance(source.content, bytes):
        start = source.content[:_HEAD]
        if start.startswith(b"PK\x03\x04"):
            return "xlsx"
        if start.startswith(b"RIFF") and start[8:12] == b"UINK":
            return "uim"
        if b"SDI\0" in start:
            return "iso"
        if refusal := _refusal_of_bytes(start.decode("latin-1")):
            raise FormatError(refusal)
    head = source.text.lstrip()[:_HEAD]
    if not head:
        raise FormatError("is empty")
    if refusal := _refusal_of_text(head):
        raise FormatError(refusal)
    return _markup(source.text, head) or _format_of_text(head) or _layout(source)


def _markup(text: str, head: str) -> str | None:
    if not head.startswith(("<", "--", "Content-", "MIME-")):
        return None
    if re.search(r"<(?:\w{1,20}:)?ink[\s>/]", text):
        return "inkml"
    if "SignatureSignTimeSeries" in text:
        return "iso-xml"
    if head.startswith("<"):
        raise FormatError(f"is XML or HTML, but not InkML or ISO 19794-7: {EXPORT_ADVICE}")
    return None


def _layout(source: Source) -> str:
    """Tell the corpora that have no header from a table that needs its columns named."""
    sheet = source.sheet
    width = len(sheet.columns)
    if sheet.named or source.columns or width not in (3, 4, 5, 7):
        return "table"
    # Nothing in three bare columns shows a rate, and a wrong guess would make up the timing.
    if width in (3, 5) and (source.name or "").lower().endswith(".hwr"):
        return "sigcomp"
    if width == 5:
        return "sigcomp" if sheet.count and not _rises(sheet.columns[2].numbers()) else "table"
    button = sheet.columns[min(3, width - 1)].numbers()
    if not (states := set(button.tolist())) <= _BUTTONS:
        return "table"
    lifted = button == 0
    if width == 7:
        pressed = sheet.columns[6].numbers()[lifted].any() or max(states) > 1
        return "svc2004" if pressed and isolated(lifted) else "svc"
    marked = isolated(lifted) and (sheet.count is not None or lifted[0])
    return "svc2004" if marked and (width == 3 or _rises(sheet.columns[2].numbers())) else "table"


def _rises(values: Floats) -> bool:
    """Say whether values climb in whole steps, as a clock of milliseconds does."""
    steps = values[1:] - values[:-1]
    rising = np.count_nonzero(steps < 0) <= np.count_nonzero(steps > 0) / 4
    return bool(rising and not np.count_nonzero(steps != np.rint(steps)))
