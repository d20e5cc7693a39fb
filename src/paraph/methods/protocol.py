"""What a method must do. Enrolment, search and evaluation are written against this alone."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from paraph.signature import Floats, Signature

if TYPE_CHECKING:
    from paraph.distance import Alignment

Encoding = TypeVar("Encoding")
Workers = int | Executor  # A number of threads, or any executor.


@runtime_checkable
class Method(Protocol[Encoding]):
    """A way to measure how far one signature is from another."""

    @property
    def name(self) -> str:
        """What to call the method in tables."""

    @property
    def version(self) -> str:
        """A label that changes whenever encodings, distances or summaries would."""

    def encode(self, signature: Signature) -> Encoding:
        """Turn a signature, which may lack time or pressure, into sequences of bounded length."""

    def distances(
        self, probes: Sequence[Encoding], references: Sequence[Encoding], *, workers: Workers = 1
    ) -> Floats:
        """Return non-negative distances, with a row for each probe."""

    def align(self, probe: Encoding, reference: Encoding) -> Mapping[str, "Alignment"]:
        """Return the edit script of each sequence. Their distances add up to the pair's."""

    def summarize(self, encoding: Encoding) -> NDArray[np.float32]:
        """Return a unit vector of fixed length; alike signatures have a high dot product."""


@runtime_checkable
class Locating(Protocol):
    """A method that tells explanations where its symbols lie. Others' count as evenly spread."""

    def moments(self, signature: Signature) -> Mapping[str, Floats]:
        """Return each symbol's time on `steady_clock(signature)`, under the names of `align`."""


class Storable(ABC):
    """A built-in method, which is wholly described by settings that a method file can hold."""

    name: ClassVar[str]
    revision: ClassVar[int] = 1  # Raise it when the same settings give other distances.

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Return the settings as plain JSON values."""

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(**settings)

    @cached_property
    def version(self) -> str:
        digest = hashlib.sha256(json.dumps(self.settings(), sort_keys=True).encode())
        return f"{self.name}-{self.revision}-{digest.hexdigest()[:12]}"


def unit_vector(values: Floats) -> NDArray[np.float32]:
    """Make a summary of length 1. A small last component allows for all being zero."""
    vector = np.append(values, 1e-6)
    return np.asarray(vector / np.linalg.norm(vector), dtype=np.float32)
