"""The writers of one or more corpora, each in a fold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from paraph.errors import InvalidArgument
from paraph.evaluation import Writer, corpus_of, fold_of, writers_of
from paraph.evaluation.writers import RANDOM, CorpusSpec
from paraph.methods.calibrated import fingerprint

Corpora = CorpusSpec | Sequence[CorpusSpec]


@dataclass(frozen=True)
class Population:
    """Writers under names that are unique across corpora, and the fold of each name."""

    name: str
    writers: tuple[Writer, ...]
    folds: dict[str, int]

    @classmethod
    def of(cls, corpora: "Corpora | Population") -> "Population":
        if isinstance(corpora, Population):
            return corpora
        several = corpora if isinstance(corpora, list | tuple) else [corpora]
        if not several:
            raise InvalidArgument("name at least one corpus")
        read = [corpus_of(each) for each in several]
        writers, folds = [], {}
        for number, corpus in enumerate(read):
            for writer in writers_of(corpus):
                writers.append(replace(writer, name=f"{number}/{writer.name}"))
                folds[writers[-1].name] = fold_of(writer.name)
        return cls(", ".join(corpus.name for corpus in read), tuple(writers), folds)

    @property
    def forged(self) -> bool:
        """Whether anybody's signature was imitated."""
        return any(each.kind != RANDOM for writer in self.writers for each in writer.forgeries)


def fingerprints(writers: Iterable[Writer]) -> frozenset[str]:
    return frozenset(fingerprint(sample.signature) for each in writers for sample in each.genuine)
