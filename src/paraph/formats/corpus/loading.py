"""Read every file of a corpus."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paraph.errors import CorpusError, FormatError, LimitExceeded
from paraph.formats.corpus.layouts import GENUINE, label_files, natural
from paraph.formats.reading import read
from paraph.signature import Signature


@dataclass(frozen=True)
class Sample:
    """One signature of a corpus. For a forgery, `writer` is the one whom it imitates."""

    signature: Signature
    writer: str
    kind: str = GENUINE
    sitting: int | None = None
    name: str = ""
    forger: str | None = None

    @property
    def genuine(self) -> bool:
        return self.kind == GENUINE


@dataclass(frozen=True)
class Unreadable:
    """A file of a corpus that could not be read, and why."""

    name: str
    writer: str
    kind: str
    message: str


@dataclass(frozen=True, repr=False)
class Corpus:
    """Samples by writer, and each writer's in writing order."""

    name: str
    samples: tuple[Sample, ...]
    unreadable: tuple[Unreadable, ...] = ()

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r} of {len(self.samples)} samples>"


def read_corpus(location: str | os.PathLike[str], **options: Any) -> Corpus:
    """Read a folder, a zip or a manifest, with the options of `paraph.read`."""
    root = Path(location)
    labels = label_files([str(p.relative_to(root)) for p in root.rglob("*") if p.is_file()])
    if not labels:
        raise CorpusError(f"{location} holds no corpus in a known layout")
    samples, unreadable = [], []
    for label in sorted(labels, key=lambda label: (natural(label.writer), label.kind != GENUINE)):
        try:
            signature = read(root / label.path, **options)
        except (FormatError, LimitExceeded) as error:
            unreadable.append(Unreadable(label.name, label.writer, label.kind, str(error)))
        else:
            samples.append(
                Sample(signature, label.writer, label.kind, label.sitting, label.name, label.forger)
            )
    return Corpus(root.resolve().name, tuple(samples), tuple(unreadable))
