"""A researcher's own method: a plain function, or anything importable by name."""

import os
import pkgutil
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from paraph.errors import MethodError
from paraph.methods import CalibratedMethod, Method, MethodSpec, resolve
from paraph.methods.protocol import Workers
from paraph.signature import Floats, Signature

DistanceFunction = Callable[[Signature, Signature], float]
AnyMethod = MethodSpec | DistanceFunction


def method_for(method: AnyMethod) -> CalibratedMethod:
    """Resolve a method, an `f(probe, reference)`, or "package.module:name" of either."""
    found: Any = method
    if isinstance(found, str) and re.fullmatch(r"[\w.]+:[\w.]+", found):
        is_file = os.path.isfile(found)  # noqa: PTH113 (this one never raises)
        found = found if is_file else _imported(found)
    if callable(found) and not isinstance(found, type | Method):
        return CalibratedMethod(_Function(found))
    return resolve(found)


def _imported(name: str) -> object:
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise MethodError(f"cannot import {name}: {error}") from None


@dataclass(frozen=True)
class _Function:
    function: DistanceFunction

    @property
    def name(self) -> str:
        function = getattr(self.function, "func", self.function)  # Inside a `partial`.
        return str(getattr(function, "__name__", type(function).__name__))

    @property
    def version(self) -> str:
        return self.name

    def encode(self, signature: Signature) -> Signature:
        return signature

    def distances(
        self, probes: Sequence[Signature], references: Sequence[Signature], *, workers: Workers = 1
    ) -> Floats:
        # The function may not be safe in threads, so only the caller's own executor spreads it.
        rows = [[self.function(probe, reference) for reference in references] for probe in probes]
        try:
            return np.array(rows, dtype=float).reshape(len(probes), len(references))
        except (TypeError, ValueError):
            raise MethodError(f"{self.name} must return one number") from None

    def align(self, probe: Signature, reference: Signature) -> NoReturn:
        raise MethodError(f"{self.name} is a plain function, which gives no alignment")

    def summarize(self, encoding: Signature) -> NoReturn:
        raise MethodError(f"{self.name} is a plain function, which gives no summary")
