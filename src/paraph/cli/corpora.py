"""Reading a corpus for a command."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from paraph.cli.common import note

if TYPE_CHECKING:
    from paraph.formats.corpus import Corpus


def read_corpus(location: Path, **options: Any) -> "Corpus":
    """Read a corpus, and warn of any files in it that cannot be read."""
    from paraph.formats import corpus

    found = corpus.read_corpus(location, **options)
    if found.unreadable:
        count, first = len(found.unreadable), found.unreadable[0].message
        note(f"warning: {count} of the files cannot be read. The first: {first}")
    return found
