"""A file's content, parsed on demand and only once, with what the user said about it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from paraph.errors import FormatError, InvalidSignature, LimitExceeded
from paraph.formats.sheet import Sheet, split_text

MAX_BYTES = 16 * 2**20
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


@dataclass
class Source:
    content: bytes | str
    name: str | None = None
    rate: float | None = None
    columns: Sequence[str] | None = None

    def __post_init__(self) -> None:
        check_size(len(self.content))

    @cached_property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content.removeprefix("\ufeff")
        from charset_normalizer import from_bytes

        # Pen data is not prose, so no share of odd characters may rule an encoding out.
        return str(from_bytes(self.content, cp_isolation=_ENCODINGS, threshold=99).best() or "")

    @cached_property
    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except json.JSONDecodeError as error:
            raise FormatError(f"line {error.lineno}, column {error.colno}: {error.msg}") from None

    @cached_property
    def sheet(self) -> Sheet:
        return split_text(self.text)


def check_size(size: int, when: str = "") -> None:
    if size > MAX_BYTES:
        raise LimitExceeded(f"larger than the limit of {MAX_BYTES // 2**20} MB{when}")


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
