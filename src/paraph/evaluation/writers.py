"""A corpus as writers, and the fit that may judge each of them."""

import os
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.errors import CorpusError, InvalidArgument, LimitExceeded, UnusableSignature
from paraph.formats.corpus import Corpus, Sample, read_corpus
from paraph.matching import check_usable
from paraph.methods import CalibratedMethod
from paraph.signature import Signature

FOLDS = 4

CorpusSpec = str | os.PathLike[str] | Corpus


@dataclass(frozen=True, eq=False)
class Writer:
    """One person's signatures in writing order, and the forgeries of them."""

    name: str
    genuine: tuple[Sample, ...]
    forgeries: tuple[Sample, ...]

    @property
    def samples(self) -> tuple[Sample, ...]:
        return self.genuine + self.forgeries

    def rng(self, *key: int) -> np.random.Generator:
        """Return random numbers that do not depend on who else is in the corpus."""
        return np.random.default_rng([*key, _checksum(self.name)])


def corpus_of(corpus: CorpusSpec) -> Corpus:
    if isinstance(corpus, str | os.PathLike):
        return read_corpus(corpus)
    if not isinstance(corpus, Corpus):
        raise InvalidArgument("a corpus is a folder, a zip, a manifest or a Corpus")
    return corpus


def writers_of(corpus: Corpus, *, check: bool = True) -> list[Writer]:
    """Group the samples by writer, leaving out with `check` those that cannot be judged."""
    groups: dict[str, tuple[list[Sample], list[Sample]]] = defaultdict(lambda: ([], []))
    for sample in corpus.samples:
        genuine, forgeries = groups[sample.writer]
        if not check or usable(sample.signature):
            (genuine if sample.genuine else forgeries).append(sample)
    return [Writer(name, tuple(own), tuple(forged)) for name, (own, forged) in groups.items()]


def usable(signature: Signature) -> bool:
    try:
        check_usable(signature)
    except (UnusableSignature, LimitExceeded):
        return False
    return True


def fold_of(writer: str) -> int:
    """Return the writer's number mod 4, or for another name its checksum mod 4."""
    numbered = writer.isascii() and writer.isdigit()
    return (int(writer[-2:]) if numbered else _checksum(writer)) % FOLDS


def unseen_fits(fitted: CalibratedMethod, writers: Sequence[Writer]) -> dict[str, CalibratedMethod]:
    """Return the fit that never saw each writer, for the writers who have one."""
    fits = {
        writer.name: fit
        for writer in writers
        if (fit := fitted.unseen_by(sample.signature for sample in writer.genuine))
    }
    if not fits:
        raise CorpusError(
            f"{fitted.name} was fitted on every one of these writers, and has no fold without "
            "them, so their error rates would flatter it; use other writers, or fit it with folds"
        )
    return fits


def _checksum(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))
