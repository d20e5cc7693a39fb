"""A method together with its calibration, and with what is known of the writers behind both."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from paraph.methods.calibration import Calibration
from paraph.methods.protocol import Method
from paraph.signature import Signature


def fingerprint(signature: Signature) -> str:
    """Return a digest of the ink that survives renaming, moving, scaling and mirroring."""
    turns = [np.diff(np.sign(np.diff(axis))) != 0 for axis in (signature.x, signature.y)]
    return hashlib.sha256(np.concatenate(turns).tobytes()).hexdigest()[:12]


@dataclass(frozen=True, eq=False)
class CalibratedMethod:
    """What a method's name or file stands for.

    Attributes:
        calibration: None for a method that can be evaluated, but cannot yet decide.
        fitted_on: Fingerprints of the genuine signatures behind the method or its calibration.
        folds: The same method fitted again, each time without some of those writers.
        trained_on: Those of `fitted_on` that shaped the distances, and not the calibration alone.
    """

    method: Method[Any]
    calibration: Calibration | None = field(default=None, repr=False)
    fitted_on: frozenset[str] = field(default=frozenset(), repr=False)
    folds: tuple["CalibratedMethod", ...] = field(default=(), repr=False)
    trained_on: frozenset[str] = field(default=frozenset(), repr=False)

    @property
    def name(self) -> str:
        return self.method.name

    @property
    def version(self) -> str:
        return self.method.version

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `method=` and `--method` take."""
        from paraph.methods.files import save

        save(self, path)

    def unseen_by(self, signatures: Iterable[Signature]) -> "CalibratedMethod | None":
        """Return this method, or else the fold of it, that never saw this writer's signatures."""
        prints = set(map(fingerprint, signatures))
        return next((fit for fit in (self, *self.folds) if prints.isdisjoint(fit.fitted_on)), None)
