"""Refusing a place to write at once, and not after minutes of work.

With the name after `-o` forgotten, the first input takes its place. So a command writes only under
a suffix that no input has, or over a file of the very kind that it makes.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from paraph.errors import InvalidArgument


def check_file(file: Path, inputs: Iterable[Path]) -> None:
    """Refuse a file that cannot be made, or that is one of the command's inputs."""
    from paraph.formats.writing import check_distinct

    if file.is_dir() or not file.parent.is_dir():
        raise InvalidArgument(f"{file} must be a file in a folder that exists")
    if not file.exists():
        check_folder(file.parent)
    for each in inputs:
        check_distinct(each, file)


def check_suffix(file: Path, *suffixes: str) -> str:
    """Return the one of the suffixes that the file has, without its dot."""
    if (suffix := file.suffix.lower().lstrip(".")) not in suffixes:
        raise InvalidArgument(f"{file}: end the name in .{' or .'.join(suffixes)}")
    return suffix


def check_replaceable(file: Path, mark: bytes, kind: str) -> None:
    """Refuse a file that holds anything, unless `mark` near its start shows it to be a `kind`."""
    if file.is_file():
        with file.open("rb") as opened:
            if (start := opened.read(256)) and mark not in start:
                raise InvalidArgument(f"{file} exists and is no {kind}: name another")


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be made or written in."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise InvalidArgument(f"{nearest} is a file; name a folder to write in")
    if not os.access(nearest, os.W_OK):
        raise InvalidArgument(f"you may not write in {nearest}")
