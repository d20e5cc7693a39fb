"""Which format a file is in, by its content."""

from paraph.formats.source import Source


def detect(source: Source) -> str:
    if source.text.lstrip().startswith("{"):
        return "json"
    return "sigcomp" if len(source.sheet.numbers) == 5 else "svc2004"
