"""The rules that an administrator can set. They are stored, so every process follows the same."""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache

from paraph.arguments import whole
from paraph.errors import InvalidArgument
from paraph.methods import MAX_REFERENCES

_DAY = 86_400
_RANGES = {
    "min_references": (1, MAX_REFERENCES),
    "lockout_after": (0, 1_000_000),
    "lockout_seconds": (1, 365 * _DAY),
    "lockout_max_seconds": (1, 365 * _DAY),
    "audit_days": (1, 36_500),
    "probe_days": (0, 36_500),
}


@dataclass(frozen=True)
class Policy:
    """A store's rules, in whole numbers.

    Attributes:
        min_references: How many references a template needs before it is used.
        lockout_after: How many mismatches in a row lock a writer. 0 turns lockout off.
        lockout_seconds: The first lock's length. Each further mismatch doubles it.
        lockout_max_seconds: The longest lock.
        audit_days: How long audit records are kept.
        probe_days: How long verified probes are kept, for disputes. 0 keeps none.
    """

    min_references: int = 3
    lockout_after: int = 5
    lockout_seconds: int = 30
    lockout_max_seconds: int = 3600
    audit_days: int = 365
    probe_days: int = 0

    def changed(self, **changes: int) -> "Policy":
        for name, value in changes.items():
            if name not in _RANGES:
                raise InvalidArgument(f"{name!r} is not a setting: use {', '.join(_RANGES)}")
            changes[name] = whole(name, value, *_RANGES[name])
        return Policy(**asdict(self) | changes)

    def lock_after(self, mismatches: int) -> int:
        """Return the seconds for which so many mismatches in a row lock a writer."""
        if not 0 < self.lockout_after <= mismatches:
            return 0
        doublings = min(mismatches - self.lockout_after, 32)
        return min(self.lockout_seconds << doublings, self.lockout_max_seconds)

    @property
    def audit_seconds(self) -> int:
        return self.audit_days * _DAY

    @property
    def probe_seconds(self) -> int:
        return self.probe_days * _DAY

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    @lru_cache(maxsize=8)
    def from_json(text: str) -> "Policy":
        return Policy(**json.loads(text))
