"""What can go wrong. No message quotes pen data."""


class ParaphError(Exception):
    """The base of every error that bad input or a bad setting can cause."""


class InvalidArgument(ParaphError, ValueError):
    """A setting or argument is out of range, or of the wrong kind."""


class InvalidSignature(ParaphError, ValueError):
    """The arrays do not describe a pen trajectory."""


class FormatError(ParaphError, ValueError):
    """A file cannot be read or written. The message names the file and the place."""


class LimitExceeded(ParaphError, ValueError):
    """The input is past a stated limit of size, length or nesting."""


class UnusableSignature(ParaphError, ValueError):
    """A well-formed signature that cannot be judged, such as a near-empty mark."""


class EnrollmentRefused(ParaphError, ValueError):
    """The references would make an unsafe template."""

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position  # Index of the reference at fault, if it is one alone.


class MethodError(ParaphError):
    """A method is unknown, its file is damaged, or it has no calibration."""


class CorpusError(ParaphError):
    """A corpus cannot be read, or is too small for the protocol."""


class StoreError(ParaphError):
    """A store cannot be opened, read or changed."""


class UnknownWriter(StoreError, LookupError):
    """The store holds nobody of that name."""


class MissingExtra(ParaphError, ImportError):
    """An optional dependency is not installed."""

    def __init__(self, job: str, extra: str) -> None:
        super().__init__(
            f"{job} needs the '{extra}' extra: in paraph's folder, run pip install \".[{extra}]\""
        )
