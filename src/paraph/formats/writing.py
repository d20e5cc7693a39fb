"""Write a signature as bytes, or to a file."""

import os
import shutil
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from paraph import arguments
from paraph.errors import FormatError, InvalidArgument
from paraph.formats.source import naming
from paraph.signature import Signature

# Each format's module, which has a `write(signature)`, and its files' usual suffix.
_WRITERS = {
    "json": ("native", ".json"),
    "csv": ("table", ".csv"),
    "inkml": ("inkml", ".inkml"),
    "iso": ("iso", ".iso"),
    "signature_pad": ("signature_pad", ".json"),
}
WRITABLE = {format: suffix for format, (_, suffix) in _WRITERS.items()}
_BY_SUFFIX = {".json": "json", ".csv": "csv", ".inkml": "inkml", ".iso": "iso", ".sdi": "iso"}


def dumps(signature: Signature, format: str = "json") -> bytes:
    """Return a signature as the bytes of a file in one of the `WRITABLE` formats."""
    if not isinstance(signature, Signature):
        raise InvalidArgument(f"only a Signature can be written, not {type(signature).__name__}")
    module, _ = _WRITERS[writable(format)]
    content: bytes = import_module(f"paraph.formats.{module}").write(signature)
    return content


def write(signature: Signature, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write a signature to a file, whole or not at all. Left out, `format` follows the suffix."""
    if not isinstance(path, str | os.PathLike):
        raise InvalidArgument("write takes a path; dumps gives the bytes for an open file")
    suffix = arguments.path("the file", path).suffix.lower()
    format = _BY_SUFFIX.get(suffix) if format is None else format
    if format is None:
        raise InvalidArgument(
            f"{path}: end the name in {', '.join(_BY_SUFFIX)}, "
            f"or name a format: {', '.join(WRITABLE)}"
        )
    replace_file(path, dumps(signature, format))


def writable(format: str) -> str:
    if (name := str(format).lower()) not in _WRITERS:
        raise InvalidArgument(f"cannot write {format!r}: choose from {', '.join(WRITABLE)}")
    return name


def check_distinct(source: Path, target: Path) -> None:
    if target.exists() and source.exists() and target.samefile(source):
        raise InvalidArgument(f"{target} is the file being read: write to another")


def replace_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Put content in a file by renaming a finished copy, so that no failure damages the old one."""
    with naming(str(path)):
        target = Path(path).resolve()
        if target.exists() and not target.is_file():
            raise FormatError("is not a plain file")
        with TemporaryDirectory(dir=target.parent, prefix=".paraph-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
