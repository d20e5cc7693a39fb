"""A short vector for each template, by which a search picks the few that are worth aligning."""

import threading
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.errors import MethodError
from paraph.methods import Method
from paraph.signature import Evidence, Signature

Vector = NDArray[np.int8]

_BLOCK = 2048  # Rows.


class Summary(NamedTuple):
    """The mean direction of a template's references. It shows their shape: keep it safe."""

    method: Method[Any]
    shape_only: bool
    vector: Vector

    @classmethod
    def of(
        cls, signatures: Iterable[Signature], method: Method[Any], shape_only: bool
    ) -> "Summary":
        # Never with pressure, so that one summary serves the probes that have it and the rest.
        evidence = Evidence.SHAPE if shape_only else Evidence.TIMING
        total = np.sum(
            [method.summarize(method.encode(evidence.restrict(each))) for each in signatures], 0
        )
        total[~np.isfinite(total)] = 0
        vector = np.rint(total * (127 / (np.abs(total).max() or 1))).astype(np.int8)
        return cls(method, shape_only, vector)


class Summaries:
    """Writers' summaries, by any key for the writer. Threads may share one."""

    def __init__(self) -> None:
        self._shelves: dict[tuple[str, bool], _Shelf] = {}
        self._places: dict[str, list[tuple[_Shelf, int]]] = {}
        self._lock = threading.Lock()
        self.templates = 0

    def put(self, key: str, summaries: Sequence[Summary]) -> None:
        """Set a writer's summaries, one for each template. With none, the writer is dropped."""
        with self._lock:
            old = self._places.pop(key, [])
            for shelf, row in old:
                shelf.clear(row)
            for summary in summaries:
                kind = summary.method.version, summary.shape_only
                if kind not in self._shelves:
                    self._shelves[kind] = _Shelf(summary)
                shelf = self._shelves[kind]
                self._places.setdefault(key, []).append((shelf, shelf.add(key, summary.vector)))
            self.templates += len(summaries) - len(old)

    def nearest(self, probe: Signature, count: int) -> list[str]:
        """Return the keys of the likeliest writers that can judge the probe, best first.

        Likeness cannot be compared between methods or levels of evidence, so those take turns.
        """
        with self._lock:
            shelves = [s for s in self._shelves.values() if s.shape_only or probe.t is not None]
        queries = [Summary.of([probe], shelf.method, shelf.shape_only).vector for shelf in shelves]
        with self._lock:
            ranks = [s.nearest(query, count) for s, query in zip(shelves, queries, strict=True)]
        return [key for key in dict.fromkeys(chain(*zip_longest(*ranks))) if key is not None]

    def keys(self) -> list[str]:
        with self._lock:
            return list(self._places)

    def __len__(self) -> int:
        return len(self._places)


class _Shelf:
    """Summaries of one kind as rows, in blocks so that growing copies none."""

    def __init__(self, like: Summary) -> None:
        self.method, self.shape_only = like.method, like.shape_only
        self._blocks: list[Vector] = []
        self._norms: list[NDArray[np.float32]] = []  # NaN for a free row.
        self._keys: list[str] = []
        self._free: list[int] = []

    def add(self, key: str, vector: Vector) -> int:
        if not self._free:
            self._free += reversed(range(len(self._keys), len(self._keys) + _BLOCK))
            self._keys += [""] * _BLOCK
            self._blocks.append(np.zeros((_BLOCK, len(vector)), np.int8))
            self._norms.append(np.full(_BLOCK, np.nan, np.float32))
        row, values = self._free.pop(), vector.astype(np.float32)
        self._write(row, vector, max(float(values @ values), 1) ** 0.5)
        self._keys[row] = key
        return row

    def clear(self, row: int) -> None:
        self._write(row, 0, np.nan)
        self._free.append(row)

    def nearest(self, query: Vector, count: int) -> list[str]:
        from paraph.matching import scan

        if query.shape != self._blocks[0].shape[1:]:  # The kernel checks no bounds.
            raise MethodError(f"the summaries of {self.method.version} differ in length")
        count = min(count, len(self._keys) - len(self._free))
        products = [scan.products(block, query) for block in self._blocks]
        unlikeness = -np.concatenate(products) / np.concatenate(self._norms)
        rows = unlikeness.argpartition(count - 1)[:count]  # NaN sorts last.
        return [self._keys[row] for row in rows[unlikeness[rows].argsort()]]

    def _write(self, row: int, vector: Vector | int, norm: float) -> None:
        block, place = divmod(row, _BLOCK)
        self._blocks[block][place], self._norms[block][place] = vector, norm
