"""A file's content, parsed on demand and only once, with what the user said about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

from paraph.errors import FormatError, InvalidSignature, LimitExceeded
from paraph.formats.limits import check_size
from paraph.formats.sheet import Sheet, split_text

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


@dataclass
class Source:
    content: bytes | str
    name: str | None = None
    format: str | None = None
    rate: float | None = None
    columns: Sequence[str] | None = None

    def __post_init__(self) -> None:
        check_size(len(self.content))

    @property
    def binary(self) -> bytes:
        if isinstance(self.content, str):
            raise FormatError("this format is binary: give bytes, not text")
        return self.content

    @cached_property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content.removeprefix("\ufeff")
        return decoded(self.content)

    @cached_property
    def sheet(self) -> Sheet:
        return split_text(self.text)


def decoded(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # Pen data is not prose, so no share of odd characters may rule an encoding out.
    return str(from_bytes(content, cp_isolation=_ENCODINGS, threshold=99).best() or "")


def short_names(paths: Sequence[Path]) -> list[str]:
    """Name files by as few of their folders as tell them apart, since whole paths are private."""
    parts = [path.absolute().parts for path in paths]
    depth = next(n for n in count(1) if len({each[-n:] for each in parts}) == len(set(parts)))
    return [Path(*each[-depth:]).as_posix() for each in parts]


class naming:  # noqa: N801 (a class, like `suppress`, is quicker to enter than a generator)
    """Put the file's name in front of whatever goes wrong with it."""

    def __init__(self, name: str | None) -> None:
        self._name = name

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is None:
            return
        prefix = f"{self._name or 'the input'}: "
        if isinstance(error, LimitExceeded):
            raise LimitExceeded(f"{prefix}{error}") from None
        if isinstance(error, FormatError | InvalidSignature):
            raise FormatError(f"{prefix}{error}") from None
        if isinstance(error, OSError):
            raise FormatError(f"{prefix}{error.strerror or error}") from None
