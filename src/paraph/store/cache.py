"""What a process keeps of writers between calls. Callers check an entry against the database."""

import threading
from typing import Any, Protocol

from cachetools import LRUCache


class Entry(Protocol):
    @property
    def size(self) -> int:
        """About how many bytes it holds."""


class Cache:
    """Entries by their writer and type, up to a total size. Threads may share one."""

    def __init__(self, megabytes: float) -> None:
        self._entries: LRUCache[tuple[str, type], Any]
        self._entries = LRUCache(megabytes * 2**20, getsizeof=lambda entry: entry.size)
        self._lock = threading.Lock()

    def get(self, writer_id: str, kind: type) -> Any:
        with self._lock:
            return self._entries.get((writer_id, kind))

    def put(self, writer_id: str, entry: Entry) -> None:
        with self._lock:
            if entry.size <= self._entries.maxsize:
                self._entries[writer_id, type(entry)] = entry

    def forget(self, writer_id: str) -> None:
        with self._lock:
            for key in [key for key in self._entries if key[0] == writer_id]:
                del self._entries[key]
