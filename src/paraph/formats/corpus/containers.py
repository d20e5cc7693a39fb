"""The files in a folder or a zip, behind one face."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Protocol
from zipfile import BadZipFile, ZipFile, is_zipfile

from paraph.errors import CorpusError, FormatError
from paraph.formats.corpus.layouts import is_a_writers_own
from paraph.formats.limits import check, check_size
from paraph.formats.reading import contents
from paraph.formats.source import naming

MANIFEST = "manifest.csv"
_MAX_MEMBERS = 200_000
_MAX_UNZIPPED = 2**30  # Bytes.
_NOTES = ("readme", "license", "licence", "thumbs.db", "desktop.ini", "~$")
_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error, lzma.LZMAError)


class Container(Protocol):
    def paths(self) -> list[str]: ...

    def content(self, path: str) -> bytes | str: ...


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def paths(self) -> list[str]:
        files = (path for path in self._root.rglob("*") if path.is_file())
        return _without_clutter([path.relative_to(self._root).as_posix() for path in files])

    def content(self, path: str) -> bytes | str:
        return contents(self._root / path)[1]


class Archive:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        members = {m.filename.replace("\\", "/"): m for m in archive.infolist() if not m.is_dir()}
        check(len(members), _MAX_MEMBERS, "files")
        check(sum(m.file_size for m in members.values()), _MAX_UNZIPPED, "bytes once unzipped")
        paths = _without_clutter(list(members))
        wrapper = _zipped_folder(paths)
        self._members = {path.removeprefix(wrapper): members[path] for path in paths}

    def paths(self) -> list[str]:
        return list(self._members)

    def content(self, path: str) -> bytes:
        with naming(path):
            if (member := self._members.get(str(PurePosixPath(path)))) is None:
                raise FormatError("is not in the zip")
            check_size(member.file_size, " once unzipped")
            try:
                with self._archive.open(member) as file:
                    return file.read(member.file_size + 1)  # No more than it declared.
            except _DAMAGE:
                raise FormatError("is damaged or encrypted in the zip") from None


def is_zipped(file: Path) -> bool:
    """Tell a corpus's zip, even a damaged one, from a table. A workbook is a zip too."""
    suffix = file.suffix.lower()
    return suffix == ".zip" or (suffix != ".xlsx" and is_zipfile(file))


@contextmanager
def unzipped(file: Path | BytesIO, name: str) -> Iterator[Archive]:
    try:
        archive = ZipFile(file)
    except _DAMAGE:
        raise CorpusError(f"{name}: is not a whole zip") from None
    with archive:
        with naming(name):
            container = Archive(archive)
        yield container


def _zipped_folder(paths: list[str]) -> str:
    """Return what zipping a folder put in front of every path, unless it names a writer."""
    top = f"{paths[0].partition('/')[0]}/" if paths else ""
    if not all(path.startswith(top) for path in paths):
        return ""
    inside = [PurePosixPath(path.removeprefix(top)) for path in paths]
    listed = any(str(file).lower() == MANIFEST for file in inside)
    return top if listed or not is_a_writers_own(inside) else ""


def _without_clutter(paths: list[str]) -> list[str]:
    def wanted(path: str) -> bool:
        parts = PurePosixPath(path := path.lower()).parts
        hidden = any(part.startswith(".") or part == "__macosx" for part in parts)
        return bool(parts) and not (hidden or parts[-1].startswith(_NOTES) or path.endswith(".md"))

    return sorted(filter(wanted, paths))
