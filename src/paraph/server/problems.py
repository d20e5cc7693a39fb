"""Errors as RFC 9457 problem documents."""

import re
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from paraph import errors, store
from paraph.server.telemetry import note

MEDIA_TYPE = "application/problem+json"

_STATUSES: dict[type, int] = {
    errors.ParaphError: 422,
    errors.LimitExceeded: 413,
    errors.UnknownWriter: 404,
    store.NotFound: 404,
    store.AlreadyEnrolled: 409,
    store.IdempotencyConflict: 409,
    errors.StoreError: 503,
    errors.MethodError: 503,
}


@dataclass(frozen=True)
class ProblemDocument:
    """An error, as in RFC 9457. `position` counts from 0 to the reference that is at fault."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    position: int | None = None


class Problem(Exception):
    """An answer that is an error. `code` is for programs, and `detail` for people."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        headers: dict[str, str] | None = None,
        position: int | None = None,
    ) -> None:
        super().__init__(detail)
        self.status, self.code, self.headers, self.position = status, code, headers, position

    @classmethod
    def of(cls, error: errors.ParaphError, position: int | None = None) -> "Problem":
        status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
        code = re.sub(r"\B(?=[A-Z])", "_", type(error).__name__).lower()
        headers = {"Retry-After": "1"} if status == 503 else None
        return cls(status, code, str(error), headers, getattr(error, "position", position))

    def response(self) -> JSONResponse:
        detail = str(self).encode(errors="replace").decode()  # It may quote half a character.
        title = HTTPStatus(self.status).phrase
        document = ProblemDocument(
            "about:blank", title, self.status, self.code, detail, self.position
        )
        given = {name: value for name, value in asdict(document).items() if value is not None}
        return JSONResponse(given, self.status, self.headers, MEDIA_TYPE)


async def answer(request: Request, error: Any) -> JSONResponse:
    """Handle any of `HANDLED`."""
    problem = _as_problem(error)
    note(request, code=problem.code)
    if problem.status == 503 and isinstance(error, errors.ParaphError):
        note(request, cause=str(error))
        key = getattr(request.state, "key", None)
        secret = not isinstance(error, store.NotReady)  # Other causes name the database.
        if secret and not (key and key.allows(store.Scope.ADMIN)):
            problem.args = ("the store cannot be used just now; the service's log has the cause",)
    return problem.response()


def _as_problem(error: Any) -> Problem:
    if isinstance(error, errors.ParaphError):
        return Problem.of(error)
    if isinstance(error, RequestValidationError):
        faults = (f"{' '.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        return Problem(422, "invalid_argument", "; ".join(faults)[:1000])
    if isinstance(error, HTTPException):
        code = HTTPStatus(error.status_code).name.lower()
        return Problem(error.status_code, code, error.detail, dict(error.headers or {}))
    assert isinstance(error, Problem)
    return error


HANDLED = (Problem, errors.ParaphError, RequestValidationError, HTTPException)
