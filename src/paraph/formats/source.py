"""A file's content, parsed on demand and only once, with what the user said about it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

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
        from charset_normalizer import from_bytes

        # Pen data is not prose, so no share of odd characters may rule an encoding out.
        return str(from_bytes(self.content, cp_isolation=_ENCODINGS, threshold=99).best() or "")

    @cached_property
    def sheet(self) -> Sheet:
        return split_text(self.text)


@contextmanager
def naming(name: str | None) -> Iterator[None]:
    """Put the file's name in front of whatever goes wrong with it."""
    prefix = f"{name}: " if name else ""
    try:
        yield
    except LimitExceeded as error:
        raise LimitExceeded(f"{prefix}{error}") from None
    except (FormatError, InvalidSignature) as error:
        raise FormatError(f"{prefix}{error}") from None
    except OSError as error:
        raise FormatError(f"{prefix}{error.strerror or error}") from None
