"""Write a signature as bytes, or to a file."""

import os
import shutil
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from paraph.errors import InvalidArgument
from paraph.formats.source import naming
from paraph.signature import Signature

_MODULES = {"json": "native"}
WRITABLE = {"json": ".json"}


def dumps(signature: Signature, format: str = "json") -> bytes:
    """Return a signature as the bytes of a file."""
    if format not in _MODULES:
        raise InvalidArgument(f"cannot write {format!r}: choose from {', '.join(WRITABLE)}")
    content: bytes = import_module(f"paraph.formats.{_MODULES[format]}").write(signature)
    return content


def write(signature: Signature, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write a signature to a file, whole or not at all."""
    target = Path(path)
    with naming(str(path)):
        content = dumps(signature, format or "json")
        with TemporaryDirectory(dir=target.parent, prefix=".paraph-") as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
