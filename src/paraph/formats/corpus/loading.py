"""Read every file of a corpus."""

import os
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from paraph import arguments
from paraph.errors import CorpusError, FormatError, LimitExceeded
from paraph.formats.corpus.containers import (
    MANIFEST,
    Archive,
    Container,
    Folder,
    is_zipped,
    unzipped,
)
from paraph.formats.corpus.kinds import GENUINE
from paraph.formats.corpus.layouts import Label, label_files, natural
from paraph.formats.corpus.manifest import label_rows
from paraph.formats.limits import check
from paraph.formats.reading import check_options, loads
from paraph.formats.source import Source, naming
from paraph.signature import Signature

_MAX_ZIPPED_POINTS = 10_000_000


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
    """Read a folder, a zip or a manifest, with the options of `paraph.read`.

    A file that cannot be read is listed in `unreadable`. docs/formats.md has the layouts.

    Raises:
        CorpusError: Nothing is there in a known layout, or the manifest is at fault.
    """
    check_options(**options)
    root, name = arguments.path("a corpus", location), str(location)
    with naming(name):  # Even looking may be forbidden.
        is_folder = root.is_dir()
    if is_folder:
        return Corpus(root.resolve().name, *_read(Folder(root), None, name, options))
    if not root.is_file():
        raise CorpusError(f"{name}: there is no such folder, zip or manifest")
    if not is_zipped(root):
        return Corpus(root.stem, *_read(Folder(root.parent), root.name, name, options))
    with unzipped(root, name) as archive:
        return Corpus(root.stem, *_read(archive, None, name, options))


def read_zip(content: bytes, name: str, **options: Any) -> Corpus:
    """Read a zip that is in memory, as `read_corpus` does. Messages call it `name`."""
    check_options(**options)
    with unzipped(BytesIO(content), name) as archive:
        return Corpus(name, *_read(archive, None, name, options))


def _read(
    container: Container, manifest: str | None, location: str, options: dict[str, Any]
) -> tuple[tuple[Sample, ...], tuple[Unreadable, ...]]:
    labels = _labels(container, manifest)
    if not labels:
        raise CorpusError(
            f"{location}: holds no corpus: give one sub-folder for each writer, a manifest, "
            "or files named as in SVC2004, SigComp, MOBISIG or SUSIG"
        )
    samples, unreadable, points = [], [], 0
    for label in sorted(labels, key=_place):
        name, writer, kind = label.name, label.writer, label.kind
        try:
            signature = loads(container.content(label.path), name=name, **options)
        except (FormatError, LimitExceeded) as error:
            unreadable.append(Unreadable(name, writer, kind, str(error)))
        else:
            samples.append(Sample(signature, writer, kind, label.sitting, name, label.forger))
            points += len(signature) + len(signature.air or ())
        if isinstance(container, Archive):  # A small zip can unpack to more than memory holds.
            with naming(location):
                check(points, _MAX_ZIPPED_POINTS, "points: unzip it, and give the folder")
    return tuple(samples), tuple(unreadable)


def _labels(container: Container, manifest: str | None) -> list[Label]:
    if manifest is None:
        paths = container.paths()
        manifest = next((path for path in paths if path.lower() == MANIFEST), None)
        if manifest is None:
            return label_files(paths)
    try:
        content = container.content(manifest)
        with naming(manifest):
            return label_rows(Source(content))
    except FormatError as error:
        raise CorpusError(str(error)) from None


def _place(label: Label) -> tuple[object, ...]:
    return natural(label.writer), label.writer, label.kind != GENUINE, label.sitting or 0
