"""Signatures in a request: the body is one file, or a form with fields called `signature`."""

import re
from collections.abc import AsyncGenerator
from typing import Annotated

from fastapi import Depends, Request
from starlette.formparsers import FormParser, MultiPartException, MultiPartParser

from paraph.errors import InvalidArgument, ParaphError
from paraph.formats import MAX_BYTES, loads
from paraph.matching import check_usable
from paraph.methods import MAX_REFERENCES
from paraph.server.problems import Problem
from paraph.server.queries import Reading
from paraph.signature import Signature

FIELD = "signature"
_FORM = re.compile(rf"(?:[^\s&]*+&){{0,{MAX_REFERENCES}}}{FIELD}=".encode())

File = tuple[str | None, bytes | str]  # A name for messages, and the content.


class _Parser(MultiPartParser):
    spool_max_size = 2**40  # Ink never goes to a temporary file.


async def _files(request: Request) -> list[File]:
    body, kind = await request.body(), request.headers.get("content-type", "").lower()
    parser: FormParser | MultiPartParser
    if kind.startswith("multipart/form-data"):
        parser = _Parser(
            request.headers,
            _once(body),
            max_files=MAX_REFERENCES,
            max_fields=MAX_REFERENCES,
            max_part_size=MAX_BYTES,
        )
    elif "urlencoded" in kind and _FORM.match(body):  # curl calls any body so.
        parser = FormParser(
            request.headers, _once(body), max_fields=MAX_REFERENCES, max_part_size=MAX_BYTES
        )
    else:
        return [(None, body)]
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError, LookupError) as error:
        cause = error.message if isinstance(error, MultiPartException) else "it is malformed"
        raise InvalidArgument(f"the form cannot be read: {cause}") from None
    if set(form) != {FIELD}:
        raise InvalidArgument(f"call each of the form's fields {FIELD}; options go in the query")
    files: list[File] = [
        (None, part) if isinstance(part, str) else (part.filename, await part.read())
        for part in form.getlist(FIELD)
    ]
    await form.close()
    return files


async def _once(body: bytes) -> AsyncGenerator[bytes, None]:
    yield body
    yield b""


Files = Annotated[list[File], Depends(_files)]


def references(files: list[File], options: Reading) -> list[Signature]:
    """Read every file, and give the position of one that is at fault."""
    signatures = []
    for position, (name, content) in enumerate(files):
        try:
            signatures.append(loads(content, name=name, **options.reading()))
            check_usable(signatures[-1])
        except ParaphError as error:
            raise Problem.of(error, position) from None
    return signatures


def probe(files: list[File], options: Reading) -> Signature:
    if len(files) != 1:
        raise InvalidArgument(f"send one signature, not {len(files)}")
    name, content = files[0]
    return loads(content, name=name, **options.reading())
