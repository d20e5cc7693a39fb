"""Write a file, or every file in a folder, in another format."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paraph.errors import InvalidArgument, ParaphError
from paraph.formats.corpus.containers import Folder
from paraph.formats.reading import check_options, read
from paraph.formats.writing import WRITABLE, check_distinct, writable, write
from paraph.signature import Signature


@dataclass(frozen=True)
class Conversion:
    """The files that were written, and why each of the others was not."""

    written: list[Path] = field(default_factory=list)
    failed: dict[Path, str] = field(default_factory=dict)


def convert_file(source: Path, target: Path, to: str | None, force: bool, **reading: Any) -> Path:
    """Write one file to `target`, or into it if that is a folder, and return the new file."""
    if target.is_dir():
        to = to or "json"
        target = _renamed(target / source.name, to)
    write(_read_for(source, target, force, reading), target, to)
    return target


def convert_folder(
    source: Path, target: Path, to: str | None, force: bool, **reading: Any
) -> Conversion:
    """Write every file below `source` to the same place below `target`, going on past bad ones."""
    check_options(**reading)
    done, to = Conversion(), to or "json"
    for new, old in _sources(source, target, to).items():
        try:
            signature = _read_for(old, new, force, reading)
            new.parent.mkdir(parents=True, exist_ok=True)
            write(signature, new, to)
            done.written.append(new)
        except ParaphError as error:
            done.failed[old] = str(error)
    return done


def _read_for(old: Path, new: Path, force: bool, reading: dict[str, Any]) -> Signature:
    """Read `old`, and refuse if `new` may not be replaced."""
    signature = read(old, **reading)
    check_distinct(old, new)
    if new.exists() and not force:
        raise InvalidArgument(f"{new} exists: give --force to replace it")
    return signature


def _sources(source: Path, target: Path, to: str) -> dict[Path, Path]:
    """Map each file to write to the file that it comes from."""
    sources: dict[Path, Path] = {}
    for name in Folder(source).paths():
        old, new = source / name, _renamed(target / name, to)
        if sources.setdefault(new, old) != old:
            raise InvalidArgument(f"{sources[new]} and {old} would both become {new}")
    if not sources:
        raise InvalidArgument(f"{source} holds no files")
    return sources


def _renamed(file: Path, to: str) -> Path:
    return file.with_suffix(WRITABLE[writable(to)])
