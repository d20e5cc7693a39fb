"""Refusing a place to write at once, and not after minutes of work."""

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


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be made or written in."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise InvalidArgument(f"{nearest} is a file; name a folder to write in")
    if not os.access(nearest, os.W_OK):
        raise InvalidArgument(f"you may not write in {nearest}")
