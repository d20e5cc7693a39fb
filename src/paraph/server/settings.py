"""What the operator of a service chooses. No caller can change any of it."""

import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    """The rate and the queue are each worker's own.

    Attributes:
        cors_origins: Sites whose pages may call the service.
        max_body_mb: The largest request, in MiB.
        rate_limit: Requests a second for each API key, which may all come at once.
        queue: Requests that may be under way.
        workers: Processes. Each can use one core, and takes up to 500 MB.
    """

    store: str | None = field(default=None, repr=False)  # A URL may hold a password.
    method: str | None = None
    security: str | None = None
    cors_origins: tuple[str, ...] = ()
    max_body_mb: int = 4
    rate_limit: int = 500
    queue: int = 64
    workers: int = min(os.cpu_count() or 1, 2)
