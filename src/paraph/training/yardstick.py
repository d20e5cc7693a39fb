"""Bringing the distances of a method's folds to one scale."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from paraph.evaluation import Writer, WriterDistances
from paraph.evaluation.blocks import Block, Encoder, measure
from paraph.methods import CalibratedMethod
from paraph.methods.protocol import Workers
from paraph.signature import Evidence, Floats, Signature
from paraph.training.population import fingerprints, skilled

_WRITERS = 100
_SIGNATURES = 3  # Of each writer: as references, as genuine probes and as forgeries.
_MARKS = (0.15, 0.85)  # The quantiles to match: about the usual genuine and forged distance.


class Yardstick:
    """The same few pairs of signatures, as each fit of a method measures them.

    Folds are fitted apart, so one's 0.2 may be another's 0.3, and their distances cannot be pooled
    as they are.
    """

    def __init__(self, writers: Sequence[Writer], evidence: Evidence, workers: Workers | None):
        self._writers = [each for each in writers if len(each.genuine) > 1]
        self._writers = self._writers[:: len(self._writers) // _WRITERS + 1]
        self._evidence, self._workers = evidence, workers
        self._prints = [fingerprints([writer]) for writer in self._writers]
        self._readings: dict[str, list[Floats]] = {}

    def converted(
        self,
        measured: Mapping[str, WriterDistances],
        target: CalibratedMethod,
        allowed: Collection[str],
    ) -> dict[str, WriterDistances]:
        """Return the distances on the scale of `target`, learnt from the `allowed` writers."""
        converted = dict(measured)
        others = {each.fit for each in measured.values() if each.fit.version != target.version}
        for source in others:
            factor, power = self._power_law(source, target, allowed)
            for name, each in measured.items():
                if each.fit is source:
                    kinds = ("genuine", "skilled", "random")
                    moved = {kind: factor * getattr(each, kind) ** power for kind in kinds}
                    converted[name] = replace(each, **moved)
        return converted

    def _power_law(
        self, source: CalibratedMethod, target: CalibratedMethod, allowed: Collection[str]
    ) -> tuple[float, float]:
        # A fit flatters the writers it was trained on, so prefer those whom both or neither saw.
        fair = [
            at
            for at, (writer, prints) in enumerate(zip(self._writers, self._prints, strict=True))
            if writer.name in allowed
            and prints.isdisjoint(source.trained_on) == prints.isdisjoint(target.trained_on)
        ]
        chosen = fair or range(len(self._writers))
        if not chosen:
            return 1.0, 1.0
        before, after = (
            np.concatenate([readings[at] for at in chosen])
            for readings in map(self._read, (source, target))
        )
        return power_law(before, after, _MARKS)

    def _read(self, fit: CalibratedMethod) -> list[Floats]:
        """Return each writer's distances."""
        if fit.version not in self._readings:
            encoder = Encoder(fit.method, self._evidence)
            blocks = [Block(encoder, *_few_pairs(writer)) for writer in self._writers]
            measured = measure(blocks, self._workers)
            self._readings[fit.version] = [each.ravel() for each in measured]
        return self._readings[fit.version]


def power_law(source: Floats, target: Floats, marks: tuple[float, float]) -> tuple[float, float]:
    """Return the factor and the power that take two quantiles of `source` to those of `target`."""
    (low, high), (new_low, new_high) = (
        np.quantile(np.log(each.clip(min=1e-9)), marks) for each in (source, target)
    )
    power = (new_high - new_low) / (high - low) if low < high and new_low < new_high else 1.0
    return float(np.exp(new_high - power * high)), float(power)


def _few_pairs(writer: Writer) -> tuple[list[Signature], list[Signature]]:
    own = [sample.signature for sample in writer.genuine]
    count = min(_SIGNATURES, len(own) // 2)
    return own[-count:] + [sample.signature for sample in skilled(writer)[:count]], own[:count]
