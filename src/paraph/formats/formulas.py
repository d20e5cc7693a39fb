"""Keeping a spreadsheet from running users' text as a formula."""

import re

# A spreadsheet that splits on semicolons, as in much of Europe, starts a cell after one too.
_START = r"(?:^|(?<=;))"
_FORMULA = r"(?=[\t\r]|[\s\"]*[-+=@\uff0b\uff0d\uff1d\uff20])"
_UNGUARDED, _GUARD = re.compile(_START + _FORMULA), re.compile(f"{_START}'{_FORMULA}")


def guarded(text: str) -> str:
    """Put an apostrophe before whatever would be run."""
    return _UNGUARDED.sub("'", text)


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)
