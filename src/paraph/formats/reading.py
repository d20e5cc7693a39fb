"""Read a signature from a file, from bytes or text, or from a data frame."""

import os
from collections.abc import Sequence
from importlib import import_module
from numbers import Real
from pathlib import Path
from typing import Any

from paraph.errors import InvalidArgument
from paraph.formats.detection import detect
from paraph.formats.rows import flipped, timed
from paraph.formats.source import MAX_BYTES, Source, naming
from paraph.signature import Signature

# Each format's module has a `read(source)`, and loads only when a file needs it.
_MODULES = {"json": "native", "svc2004": "svc2004", "sigcomp": "sigcomp"}
FORMATS = tuple(_MODULES)


def read(
    file: Any,
    *,
    format: str | None = None,
    rate: float | None = None,
    flip_y: bool = False,
    columns: str | Sequence[str] | None = None,
) -> Signature:
    """Read the one signature in a file."""
    if isinstance(file, str | os.PathLike):
        name = Path(file).name
        with naming(str(file)), Path(file).open("rb") as opened:
            content = opened.read(MAX_BYTES + 1)
    else:
        name, content = Path(str(getattr(file, "name", ""))).name, file.read(MAX_BYTES + 1)
    return loads(content, format=format, rate=rate, flip_y=flip_y, columns=columns, name=name)


def loads(
    content: bytes | str,
    *,
    format: str | None = None,
    rate: float | None = None,
    flip_y: bool = False,
    columns: str | Sequence[str] | None = None,
    name: str | None = None,
) -> Signature:
    """Read the one signature in bytes or text. `name` is what messages call it."""
    if format is not None and format not in _MODULES:
        raise InvalidArgument(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    if rate is not None and not (isinstance(rate, Real) and 1 <= rate <= 10_000):
        raise InvalidArgument("the rate must be from 1 to 10,000 Hz")
    with naming(name):
        source = Source(content, name, rate, columns)
        module = import_module(f"paraph.formats.{_MODULES[format or detect(source)]}")
        signature: Signature = module.read(source)
        if rate and signature.t is None:
            signature = timed(signature, rate)
        return (flipped(signature) if flip_y else signature).replace(source=name or None)
