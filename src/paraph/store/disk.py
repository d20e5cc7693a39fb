"""Making private files that survive a power cut."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from paraph.errors import StoreError


def make_if_missing(path: Path) -> None:
    # Closing any descriptor of a file that exists would drop this process's SQLite locks on it.
    with _making(path), suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield an empty private file, which then appears at `path`, whole and synced."""
    with _making(path), TemporaryDirectory(dir=path.parent, prefix=".paraph-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)


@contextmanager
def _making(path: Path) -> Iterator[None]:
    try:
        _make_folder(path.parent)
        yield
        _sync_folder(path.parent)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from None


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
