"""Verify and identify handwritten signatures from pen movement."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from paraph.errors import ParaphError
    from paraph.evaluation import evaluate
    from paraph.formats import loads, read, write
    from paraph.matching import Decision, Gallery, Identification, Reason, Template, enroll
    from paraph.methods import Method
    from paraph.signature import Signature
    from paraph.store import open_store
    from paraph.training import calibrate, train, tune

# Each name loads on first use, so that a program pays only for what it calls.
_HOMES = {
    "ParaphError": "errors",
    "Signature": "signature",
    "loads": "formats",
    "read": "formats",
    "write": "formats",
    "Method": "methods",
    "Decision": "matching",
    "Gallery": "matching",
    "Identification": "matching",
    "Reason": "matching",
    "Template": "matching",
    "enroll": "matching",
    "open_store": "store",
    "evaluate": "evaluation",
    "calibrate": "training",
    "train": "training",
    "tune": "training",
}
_PACKAGES = ("distance", "errors", "evaluation", "formats", "store", "synthesis", "training")

__all__ = [
    "Decision",
    "Gallery",
    "Identification",
    "Method",
    "ParaphError",
    "Reason",
    "Signature",
    "Template",
    "calibrate",
    "enroll",
    "evaluate",
    "loads",
    "open_store",
    "read",
    "train",
    "tune",
    "write",
]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"paraph.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'paraph' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"paraph.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
