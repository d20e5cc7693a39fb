"""What can go wrong in a store, told apart so that a front end can answer each in its own way."""

from paraph.errors import StoreError, UnknownWriter


class MissingStore(StoreError):
    """There is no store at the location."""


class StoreUnavailable(StoreError):
    """The database is down, busy or full. The same call may work later."""


class NotReady(StoreUnavailable):
    """A search must wait until the summaries are made for a new model.

    Attributes:
        remaining: How many writers have none yet.
    """

    def __init__(self, remaining: int) -> None:
        super().__init__(remaining)
        self.remaining = remaining

    def __str__(self) -> str:
        return (
            f"identification is not ready: {self.remaining:,} writers are still to be summarised "
            "for this model; an open store does that by itself, or run `paraph reindex`"
        )


class WrongKey(StoreError):
    """The encryption key is missing, malformed or not the store's."""


class DamagedStore(StoreError):
    """Something stored is missing, or fails its authentication."""


class NotEnrolled(UnknownWriter):
    """The writer is known, but has no template that is ready for the device."""


class NotFound(StoreError, LookupError):
    """The store holds no such reference, kept probe or API key."""


class AlreadyEnrolled(StoreError):
    """The enrolment would change a writer, and the caller did not ask for that."""


class IdempotencyConflict(StoreError):
    """The idempotency key was used for another request."""


class Overtaken(StoreUnavailable):
    """Another caller changed the same thing first, so the work must start again."""

    def __init__(self) -> None:
        super().__init__("the writer keeps being changed by others; try again")
