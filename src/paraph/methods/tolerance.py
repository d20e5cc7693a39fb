"""Doroz, Wróbel and Porwik (2009): edit distances between feature values, with a tolerance."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Literal, cast

import numpy as np
from numpy.typing import NDArray

from paraph import distance
from paraph.arguments import number
from paraph.errors import InvalidArgument, MethodError
from paraph.methods.protocol import Storable, Workers, unit_vector
from paraph.methods.sampling import frequency, sample
from paraph.signature import Floats, Signature

FEATURES = ("X", "Y", "P", "Vh", "Vv", "Vt", "Pch")
NORMALIZATIONS = ("ned1", "ned2", "ngld")
_SUMMARY_POINTS = 32  # For each feature.

Features = dict[str, Floats]


def features(signature: Signature, rate: float | None = None) -> Features:
    """Return the seven sequences, each scaled to 0..1. P and Pch need pressure."""
    x, y, t, pressure, _ = sample(signature, rate)
    vh, vv = np.diff(x) / np.diff(t), np.diff(y) / np.diff(t)
    found = {"X": x, "Y": y, "Vh": vh, "Vv": vv, "Vt": np.hypot(vh, vv)}
    if pressure is not None:
        found |= {"P": pressure, "Pch": np.diff(pressure) / np.diff(t)}
    return {name: _scaled(values) for name, values in found.items()}


def _scaled(values: Floats) -> Floats:
    if len(values):
        low, high = values.min(), values.max()
        if high - low > 1e-9 * max(high, -low):  # Any less is a constant with rounding errors.
            return np.asarray((values - low) / (high - low))
    return np.zeros_like(values)


@dataclass(frozen=True, kw_only=True)
class Tolerance(Storable):
    """The weighted mean of each feature's normalised edit distance, which is 1 - `Sim`.

    The defaults are the paper's best row.

    Attributes:
        tolerance: The paper's ϑ: values that differ by at most this are equal.
        replace, delete, insert: The weights of the operations that turn probe into reference.
        normalize: "ned1", "ned2" or "ngld".
        weights: The features' weights, by name or in the order of `FEATURES`. Those of the
            features that both signatures have are rescaled to sum to 1.
        rate: The sample rate that signatures are brought to, in Hz. None keeps their points.
    """

    name: ClassVar[str] = "tolerance"

    tolerance: float = 0.05
    replace: float = 1.0
    delete: float = 0.75
    insert: float = 0.5
    normalize: Literal["ned1", "ned2", "ngld"] = "ngld"
    weights: Mapping[str, float] | Sequence[float] = (0.2, 0.4, 0.4, 0.0, 0.0, 0.0, 0.0)
    rate: float | None = 100.0

    def __post_init__(self) -> None:
        if self.normalize not in NORMALIZATIONS:
            raise InvalidArgument(f"normalize must be ned1, ned2 or ngld, not {self.normalize!r}")
        vars(self).update(
            tolerance=number("tolerance", self.tolerance, most=1),
            replace=number("replace", self.replace),
            delete=number("delete", self.delete),
            insert=number("insert", self.insert),
            weights=_checked_weights(self.weights),
            rate=frequency("rate", self.rate),
        )
        if not self.delete + self.insert:
            raise InvalidArgument("delete and insert cannot both be 0: all signatures would match")

    def settings(self) -> dict[str, Any]:
        return asdict(self) | {"weights": self._weights}

    def encode(self, signature: Signature) -> Features:
        found = features(signature, self.rate)
        return {name: found[name] for name in self._weights if name in found}

    def distances(
        self, probes: Sequence[Features], references: Sequence[Features], *, workers: Workers = 1
    ) -> Floats:
        total, shared = np.zeros((2, len(probes), len(references)))
        for name, weight in self._weights.items():
            rows = [at for at, each in enumerate(probes) if name in each]
            columns = [at for at, each in enumerate(references) if name in each]
            if rows and columns:
                a, b = [probes[i][name] for i in rows], [references[j][name] for j in columns]
                pairs = np.ix_(rows, columns) if len(a) * len(b) < total.size else ...
                total[pairs] += weight * distance.cdist(a, b, workers=workers, **self._options)
                shared[pairs] += weight
        # Signatures with no weighted feature in common are as far apart as any can be.
        farthest = np.full_like(total, max(1, self.replace, self.delete, self.insert))
        return np.divide(total, shared, out=farthest, where=shared > 0)

    def align(self, probe: Features, reference: Features) -> dict[str, distance.Alignment]:
        shared = {name: w for name, w in self._weights.items() if name in probe.keys() & reference}
        if not shared:
            raise MethodError("these settings judge pressure alone, which a signature lacks")
        scripts = {}
        for name, weight in shared.items():
            found = distance.align(probe[name], reference[name], **self._options)
            share = weight / sum(shared.values())
            scripts[name] = replace(
                found, costs=found.costs * share, distance=found.distance * share
            )
        return scripts

    def moments(self, signature: Signature) -> dict[str, Floats]:
        t = sample(signature, self.rate).t
        midway = (t[1:] + t[:-1]) / 2  # A rate of change lies between two points.
        return {name: t if name in ("X", "Y", "P") else midway for name in FEATURES}

    def summarize(self, encoding: Features) -> NDArray[np.float32]:
        """Return each feature's coarse course over the signature."""
        outline = np.zeros((len(self._weights), _SUMMARY_POINTS))
        for row, (name, weight) in zip(outline, self._weights.items(), strict=True):
            if len(values := encoding.get(name, np.empty(0))):
                area = np.append(0, (values - values.mean()).cumsum()) / len(values)
                edges = np.linspace(0, len(values), _SUMMARY_POINTS + 1)
                row[:] = np.diff(np.interp(edges, np.arange(len(area)), area)) * weight**0.5
        return unit_vector(outline)

    @property
    def _weights(self) -> dict[str, float]:
        return {
            name: w
            for name, w in zip(FEATURES, cast(Sequence[float], self.weights), strict=True)
            if w
        }

    @property
    def _options(self) -> dict[str, Any]:
        names = ("tolerance", "replace", "delete", "insert", "normalize")
        return {name: getattr(self, name) for name in names}


def _checked_weights(weights: Any) -> tuple[float, ...]:
    if isinstance(weights, Mapping) and weights.keys() <= set(FEATURES):
        weights = [weights.get(name, 0) for name in FEATURES]
    if not isinstance(weights, Sequence | np.ndarray) or len(weights) != len(FEATURES):
        raise InvalidArgument(f"weights must be given for the features {', '.join(FEATURES)}")
    checked = tuple(number("a feature's weight", weight) for weight in weights)
    if not any(checked):
        raise InvalidArgument("at least one feature needs a weight above 0")
    return checked
