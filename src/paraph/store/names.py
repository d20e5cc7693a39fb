"""Checking the text that callers give a store."""

import re
import unicodedata

from paraph.errors import InvalidArgument

MAX_LENGTH = 256
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # Controls, and halves of characters.


def checked_text(text: str, role: str) -> str:
    if not isinstance(text, str) or not 0 < len(text) <= MAX_LENGTH or _UNSAFE.search(text):
        raise InvalidArgument(
            f"{role} must be text of 1 to {MAX_LENGTH} characters, none of them a control character"
        )
    return text


def optional_text(text: str | None, role: str) -> str | None:
    return None if isinstance(text, str | None) and not text else checked_text(text, role)


def writer_name(name: str) -> str:
    """Make one of the spellings that look the same. Letter case counts, as in most user ids."""
    tidy = unicodedata.normalize("NFC", name).strip() if isinstance(name, str) else name
    return checked_text(tidy, "a writer's name")


def device_label(label: str | None) -> str | None:
    label = optional_text(label, "a device label")
    return label and (unicodedata.normalize("NFC", label.casefold()).strip() or None)
