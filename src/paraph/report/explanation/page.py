"""Gathering what the page shows."""

import hashlib
import math
from collections.abc import Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from paraph.arguments import instance
from paraph.errors import InvalidArgument
from paraph.formats import native
from paraph.matching.explanation import Course, Explanation
from paraph.matching.explanation.signals import Signals
from paraph.matching.explanation.strength import BOUNDS, GRADES
from paraph.report.explanation import ink, wording
from paraph.report.explanation.curves import curves
from paraph.report.explanation.ink import Drawing
from paraph.report.numbers import told_apart
from paraph.report.pages import render
from paraph.signature import Evidence, Signature

if TYPE_CHECKING:
    from paraph.store.explaining import StoredExplanation

_REST = 1.5  # Seconds between two replays.


class _Input(NamedTuple):
    signature: Signature
    sha256: str
    is_file: bool


def page(explanation: Explanation, files: Sequence[bytes | str] = ()) -> str:
    """Return one self-contained HTML page.

    Args:
        files: The content of the probe's file and then of the references', to be hashed. A
            signature with no file is hashed as paraph's JSON.
    """
    return _render(instance("explanation", explanation, Explanation), files, None)


def stored_page(stored: "StoredExplanation", files: Sequence[bytes | str] = ()) -> str:
    """Return the page with the writer's name, and what the audit recorded of a kept decision."""
    from paraph.store.explaining import StoredExplanation

    return _render(instance("stored", stored, StoredExplanation).explanation, files, stored)


def _render(
    found: Explanation, files: Sequence[bytes | str], stored: "StoredExplanation | None"
) -> str:
    if not isinstance(files, list | tuple) or not all(isinstance(f, bytes | str) for f in files):
        raise InvalidArgument("files must be a list of the files' contents")
    signatures = (found.probe, *found.template.references)
    probe, *references = (
        _input(each, files[at] if at < len(files) else None) for at, each in enumerate(signatures)
    )
    distances = [each.distance for each in found.comparisons]
    return render(
        "explanation/page.html",
        found=found,
        stored=stored,
        probe=probe,
        references=references,
        timed=found.evidence > Evidence.SHAPE,
        pressed=found.evidence is Evidence.PRESSURE,
        grades=GRADES,
        bounds=BOUNDS,
        scored=math.isfinite(found.decision.score),
        numbers=told_apart(found.decision.score, found.decision.threshold),
        sides=_sides(found),
        curves=curves(found),
        replay=_replay(found.probe, found.template.references[found.nearest]),
        thumbnails=[Drawing.together([each])[0] for each in found.signals[:-1]],
        neighbors=[_neighbors(found, at) for at in range(len(references))],
        farthest=max(*distances, found.between.max()) or 1,
        version=version("paraph"),
        wording=wording,
        ink=ink,
    )


def _input(signature: Signature, file: bytes | str | None) -> _Input:
    content = native.write(signature) if file is None else file
    if isinstance(content, str):
        content = content.encode(errors="replace")
    return _Input(signature, hashlib.sha256(content).hexdigest(), file is not None)


def _neighbors(found: Explanation, reference: int) -> dict[str, list[float]]:
    """Return a reference's distances to the other peers, and to those that are set aside."""
    distances: dict[str, list[float]] = {"peers": [], "aside": []}
    for other, distance in enumerate(found.between[reference].tolist()):
        if other != reference:
            distances["peers" if other in found.peers else "aside"].append(distance)
    return distances


def _sides(found: Explanation) -> list[dict[str, Any]]:
    """Mark up the probe and its nearest reference."""
    course = found.course()
    middles = np.array([each.middle for each in found.passages])

    def side(drawing: Drawing, own: Course, times: Sequence[float]) -> dict[str, Any]:
        return {
            "drawing": drawing,
            "shades": drawing.by_cost(own, found.levels),
            "alone": drawing.during(own.extra),
            "badges": drawing.badges(times),
        }

    probe, reference = Drawing.together([found.signals[-1], found.signals[found.nearest]])
    matching = np.interp(middles, course.probe, course.reference)
    inked = [sum(span) / 2 for span in course.missing if reference.during([span])]
    gaps = map(probe.at, np.interp(inked, course.reference, course.probe).tolist())
    return [
        side(probe, course, middles.tolist()) | {"gaps": list(gaps)},
        side(reference, course.reversed(), matching.tolist()) | {"gaps": []},
    ]


def _replay(*pair: Signature) -> dict[str, Any] | None:
    if any(each.t is None for each in pair):
        return None
    drawings = Drawing.together([Signals(each) for each in pair])
    return {"drawings": drawings, "period": max(each.seconds for each in drawings) + _REST}
