"""Read a signature from a file, from bytes or text, or from a data frame."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from io import FileIO
from numbers import Real
from types import ModuleType
from typing import Any

from paraph import arguments
from paraph.errors import FormatError, InvalidArgument
from paraph.formats import headers
from paraph.formats.detection import detect
from paraph.formats.limits import MAX_BYTES
from paraph.formats.rows import flipped, timed
from paraph.formats.source import Source, naming
from paraph.signature import Signature

# Each format's module has a `read(source)`, and loads only when a file needs it.
_MODULES = {
    **dict.fromkeys(["json", "signature_pad"], "documents"),
    **dict.fromkeys(["table", "csv", "tsv", "mobisig", "susig"], "table"),
    "xlsx": "excel",
    "inkml": "inkml",
    "iso": "iso",
    "iso-xml": "iso.xml",
    "jsignature": "jsignature",
    "topaz": "topaz",
    "stu": "table",
    "uim": "uim",
    "svc": "svc",
    **dict.fromkeys(["svc2004", "scut"], "svc2004"),
    "sigcomp": "sigcomp",
}
FORMATS = tuple(_MODULES)


def read(
    file: Any,
    *,
    format: str | None = None,
    rate: float | None = None,
    flip_y: bool = False,
    columns: str | Sequence[str] | None = None,
) -> Signature:
    """Read the one signature in a file. docs/formats.md has the formats and their rules.

    Args:
        file: A path, an open file, or a pandas data frame.
        format: One of `FORMATS`. Left out, the content tells.
        rate: Points per second, for a file with no time. A file's own time is kept.
        flip_y: Turn the signature over, if it reads upside down.
        columns: A table's columns in order, such as "x,y,t,pressure", with `_` for one to skip.

    Raises:
        FormatError: The file is missing, damaged or ambiguous, or holds several signatures.
        LimitExceeded: It is over 16 MB, or holds over 50,000 points.
    """
    if hasattr(file, "iloc") and hasattr(file, "columns"):
        from paraph.formats.table import read_frame

        source = Source("", None, *check_options(format, rate, flip_y, columns))
        with naming("the data frame"):
            return _adjusted(read_frame(file, source), source, flip_y)
    label, content = contents(file)
    return _load(content, label, format, rate, flip_y, columns)


def loads(
    content: bytes | str,
    *,
    format: str | None = None,
    rate: float | None = None,
    flip_y: bool = False,
    columns: str | Sequence[str] | None = None,
    name: str | None = None,
) -> Signature:
    """Read the one signature in bytes or text, as `read` does. Messages call it `name`.

    >>> len(loads("x,y,t (ms)\\n0,0,0\\n3,4,10\\n"))
    2
    """
    if isinstance(content, bytearray | memoryview):
        content = bytes(content)
    if not isinstance(content, bytes | str):
        raise InvalidArgument(f"loads takes bytes or text, not {type(content).__name__}")
    if name is not None and not isinstance(name, str):
        name = str(arguments.path("name", name))
    return _load(content, name, format, rate, flip_y, columns)


def check_options(
    format: str | None = None,
    rate: float | None = None,
    flip_y: bool = False,
    columns: str | Sequence[str] | None = None,
) -> tuple[str | None, float | None, list[str] | None]:
    """Return the format, rate and columns in plain form, or refuse them."""
    if format is not None and (format := str(format).lower()) not in _MODULES:
        raise InvalidArgument(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    if rate is not None and not (isinstance(rate, Real) and 1 <= rate <= 10_000):
        raise InvalidArgument("the rate must be from 1 to 10,000 Hz")
    arguments.flag("flip_y", flip_y)
    names = None
    if columns is not None:
        listed = isinstance(columns, Iterable) and not isinstance(columns, str)
        names = [str(name) for name in (columns if listed else str(columns).split(","))]
        for name in names:
            if (header := headers.parse(name)).key not in ("", "skip") and not header.role:
                raise InvalidArgument(f"unknown column {name!r}: put _ for one to skip")
        if not headers.has_axes(names):
            raise InvalidArgument("the columns must include x and y, as in x,y,t,pressure")
    return format, rate and float(rate), names


def contents(file: Any) -> tuple[str | None, bytes | str]:
    """Return what messages call a path or open file, and at most a byte more than the limit."""
    if isinstance(file, str | os.PathLike):
        path = str(os.fspath(file))
        if "\n" in path or "\0" in path or path.startswith(("[{", "[[", '{"')):
            raise InvalidArgument("read takes a file's path: give its content to loads")
        with naming(path), FileIO(path) as opened:
            return path, _bounded(opened)
    if not hasattr(file, "read"):
        raise InvalidArgument("read takes a path, an open file or a data frame; loads takes bytes")
    name = name if isinstance(name := getattr(file, "name", None), str) else None
    with naming(name):
        try:
            return name, _bounded(file)
        except ValueError:
            raise FormatError("cannot be read as it was opened: open it with 'rb'") from None


def _bounded(file: Any) -> Any:
    # In pieces, since a pipe gives what it has, and asking for the limit would allocate it.
    pieces = [file.read(2**16)]
    size = len(pieces[0])
    while pieces[-1] and size <= MAX_BYTES:
        pieces.append(file.read(2**16))
        size += len(pieces[-1])
    return pieces[0][:0].join(pieces)


def _load(
    content: bytes | str, label: str | None, format: Any, rate: Any, flip_y: bool, columns: Any
) -> Signature:
    options = check_options(format, rate, flip_y, columns)
    with naming(label):
        source = Source(content, os.path.split(label)[1] if label else None, *options)
        chosen = source.format or detect(source)
        if chosen in ("stu", "jsignature") and source.text.lstrip().startswith(("[", "{")):
            chosen = "json"  # These two come as JSON as well.
        return _adjusted(_module(chosen).read(source), source, flip_y)


@cache
def _module(format: str) -> ModuleType:
    return import_module(f"paraph.formats.{_MODULES[format]}")


def _adjusted(signature: Signature, source: Source, flip_y: bool) -> Signature:
    if source.rate and signature.t is None:
        signature = timed(signature, source.rate)
    if flip_y:
        repairs = [repair for repair in signature.repairs if "--flip-y" not in repair]
        signature = flipped(signature).replace(repairs=[*repairs, "y was flipped, as asked"])
    return signature.replace(source=source.name) if signature.source != source.name else signature
