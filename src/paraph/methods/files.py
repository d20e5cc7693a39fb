"""Method files: JSON that holds a method's settings, its calibration and its folds."""

import json
import os
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

from paraph import arguments
from paraph.errors import MethodError, ParaphError
from paraph.formats.writing import replace_file
from paraph.methods.calibrated import CalibratedMethod
from paraph.methods.calibration import Calibration, Pooling, Scale
from paraph.methods.protocol import Method, Storable
from paraph.signature import Evidence

_FORMAT = "paraph-method"
_VERSION = 1
_MAX_BYTES = 64 * 2**20
# A file can name these classes and no others, so loading one never runs its author's code.
_CLASSES = {"events": "Events", "tolerance": "Tolerance", "learned": "Learned"}


def save(fitted: CalibratedMethod, path: str | os.PathLike[str]) -> None:
    document = {"format": _FORMAT, "version": _VERSION, "method": fitted.name}
    document |= _fit_document(fitted)
    document["fitted_on"] = " ".join(sorted(fitted.fitted_on))
    document["trained_on"] = " ".join(sorted(fitted.trained_on))
    document["folds"] = [
        _fit_document(fold, like=fitted)
        | {"held_out": " ".join(sorted(fitted.fitted_on - fold.fitted_on))}
        for fold in fitted.folds
    ]
    text = json.dumps(document, separators=(",", ":"), allow_nan=False)
    replace_file(arguments.path("path", path), f"{text}\n".encode())


def load(path: str | os.PathLike[str]) -> CalibratedMethod:
    """Read a method file.

    Raises:
        MethodError: It is not a method file, is damaged, or comes from a newer release.
    """
    try:
        if Path(path).stat().st_size > _MAX_BYTES:
            raise MethodError(f"it is larger than {_MAX_BYTES // 2**20} MB")
        return _parse(json.loads(Path(path).read_bytes()))
    except (ParaphError, OSError) as error:
        raise MethodError(f"{os.fspath(path)}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise MethodError(f"{os.fspath(path)}: not a method file, or a damaged one") from None


def _fit_document(fit: CalibratedMethod, like: CalibratedMethod | None = None) -> dict[str, Any]:
    if not isinstance(fit.method, Storable):
        raise MethodError("only paraph's own methods can be saved in a file")
    document: dict[str, Any] = {}
    if like is None or (like.version, like.trained_on) != (fit.version, fit.trained_on):
        document |= {"revision": fit.method.revision, "settings": fit.method.settings()}
    if fit.calibration is not None:
        document["calibration"] = {"of": fit.version} | _calibration_document(fit.calibration)
    return document


def _calibration_document(calibration: Calibration) -> dict[str, Any]:
    levels = {
        evidence.name.lower(): {
            "pooling": asdict(calibration.poolings[evidence]),
            "scales": [asdict(scale) for scale in scales],
        }
        for evidence, scales in calibration.scales.items()
    }
    return {"corpus": calibration.corpus, "levels": levels}


def _parse(document: dict[str, Any]) -> CalibratedMethod:
    if document["format"] != _FORMAT:
        raise ValueError
    if document["version"] > _VERSION:
        raise MethodError("it was written by a newer release of paraph")
    method = _method(document["method"], document)
    fitted_on = frozenset(document["fitted_on"].split())
    trained_on = frozenset(document["trained_on"].split())
    folds = []
    for fold in document["folds"]:
        held_out = fold["held_out"].split()
        retrained = "settings" in fold
        own = _method(document["method"], fold) if retrained else method
        folds.append(
            CalibratedMethod(
                own,
                _calibration(fold.get("calibration"), own),
                fitted_on.difference(held_out),
                trained_on=trained_on.difference(held_out) if retrained else trained_on,
            )
        )
    calibration = _calibration(document.get("calibration"), method)
    return CalibratedMethod(method, calibration, fitted_on, tuple(folds), trained_on)


def _method(name: str, document: dict[str, Any]) -> Method[Any]:
    class_name = _CLASSES[name]
    kind = getattr(import_module(f"paraph.methods.{name}"), class_name)
    if document["revision"] != kind.revision:
        raise MethodError(f"it is for revision {document['revision']} of the method {name}")
    method: Method[Any] = kind.from_settings(document["settings"])
    return method


def _calibration(document: dict[str, Any] | None, method: Method[Any]) -> Calibration | None:
    """Settings that were edited give other distances, for which the scale would be unsafe."""
    if document is None or document["of"] != method.version:
        return None
    levels = {Evidence[name.upper()]: level for name, level in document["levels"].items()}
    return Calibration(
        str(document["corpus"]),
        {evidence: Pooling(**level["pooling"]) for evidence, level in levels.items()},
        {
            evidence: tuple(
                Scale(**scale | {"distances": tuple(scale["distances"])})
                for scale in level["scales"]
            )
            for evidence, level in levels.items()
        },
    )
