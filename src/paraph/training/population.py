"""The writers of one or more corpora, each in a fold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median_low

import numpy as np

from paraph.errors import InvalidArgument
from paraph.evaluation import FOLDS, Writer, corpus_of, fold_of, writers_of
from paraph.evaluation.writers import CorpusSpec
from paraph.formats.corpus import GENUINE, RANDOM, Corpus, Sample
from paraph.methods.calibrated import fingerprint
from paraph.signature import Evidence

Corpora = CorpusSpec | Sequence[CorpusSpec]

_UNSKILLED = {"simple", "blind"}  # The forger never saw the signature.
_HALF_SKILLED = {"low-force"}  # The forger saw its picture, and not its movement.


@dataclass(frozen=True)
class Population:
    """Writers under names that are unique across corpora, and the fold of each name.

    Namesakes in different corpora may be one person, so they share a fold.
    """

    name: str
    writers: tuple[Writer, ...]
    folds: dict[str, int]

    @classmethod
    def of(cls, corpora: "Corpora | Population") -> "Population":
        """Gather the writers, leaving out any whose signatures an earlier corpus gave already."""
        if isinstance(corpora, Population):
            return corpora
        read = corpora_of(corpora)
        found: dict[str, Writer] = {}
        for number, corpus in enumerate(read):
            known = fingerprints(found.values())
            for writer in writers_of(_undiluted(corpus)):
                if 2 * len(fingerprints([writer]) & known) < len(writer.genuine):
                    found[f"{number}/{writer.name}"] = writer
        folds = _even_folds(list(dict.fromkeys(writer.name for writer in found.values())))
        return cls(
            ", ".join(corpus.name for corpus in read),
            tuple(replace(writer, name=name) for name, writer in found.items()),
            {name: folds[writer.name] for name, writer in found.items()},
        )

    @property
    def forged(self) -> bool:
        """Whether anybody's signature was imitated."""
        return any(map(skilled, self.writers))

    def holding(self, evidence: Evidence) -> list[Writer]:
        """Return the writers whose signatures mostly hold this evidence.

        The odd signature that holds less than its writer's others is left out at every level, so
        that a writer's signatures are the same whichever level is measured.
        """
        writers = []
        for writer in self.writers:
            usual = median_low(map(_evidence, writer.genuine + writer.forgeries))
            genuine, forgeries = (
                tuple(sample for sample in samples if _evidence(sample) >= usual)
                for samples in (writer.genuine, writer.forgeries)
            )
            if usual >= evidence and genuine:
                writers.append(Writer(writer.name, genuine, forgeries))
        return writers


def corpora_of(corpora: Corpora) -> list[Corpus]:
    several = (
        corpora if isinstance(corpora, Sequence) and not isinstance(corpora, str) else [corpora]
    )
    if not several:
        raise InvalidArgument("name at least one corpus")
    return [corpus_of(each) for each in several]


def fingerprints(writers: Iterable[Writer]) -> frozenset[str]:
    return frozenset(fingerprint(sample.signature) for each in writers for sample in each.genuine)


def skilled(writer: Writer) -> list[Sample]:
    """Return the forgeries that imitate the writer, of whatever kind."""
    return [sample for sample in writer.forgeries if sample.kind != RANDOM]


def _undiluted(corpus: Corpus) -> Corpus:
    """Leave out the easier kinds of forgery, which would lower the bar for the skilled ones."""
    easy = _UNSKILLED | _HALF_SKILLED
    if {sample.kind for sample in corpus.samples} <= {GENUINE, RANDOM, *easy}:
        easy = _UNSKILLED
    return replace(corpus, samples=tuple(s for s in corpus.samples if s.kind not in easy))


def _evidence(sample: Sample) -> Evidence:
    return Evidence.shared_by([sample.signature])


def _even_folds(names: Sequence[str]) -> dict[str, int]:
    """Give each name its usual fold, or deal them in turn if those folds would be uneven."""
    folds = [fold_of(name) for name in names]
    if np.ptp(np.bincount(np.array(folds, dtype=int), minlength=FOLDS)) > 1:
        folds = [at % FOLDS for at in range(len(names))]
    return dict(zip(names, folds, strict=True))
