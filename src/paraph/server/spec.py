"""What the OpenAPI document says that FastAPI cannot work out: bodies, keys, errors, examples."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from paraph.formats.native import to_document
from paraph.server.problems import MEDIA_TYPE, ProblemDocument
from paraph.server.uploads import FIELD
from paraph.synthesis import Writer

Document = dict[str, Any]

OPEN = "open"  # The tag of routes that need no key.
_FILE = {"type": "string", "format": "binary"}
ONE_FILE = {"application/octet-stream": {"schema": _FILE}}

_ID = "06b38f2a1c5d0e7b9a4f3c2d1e0b8a7f6"
_ENROLLMENT = {
    "writer": "ana",
    "device": None,
    "references": ["5d41402abc4b2a76b9719d91"],
    "shape_only": False,
    "ready": False,
    "remaining": 4,
    "quality": {"consistency": None, "complexity": 24},
    "warnings": [],
}
_EXAMPLES = {
    "Verdict": {"id": _ID, "accepted": False, "context": "order 17"},
    "Decision": {
        "id": _ID,
        "accepted": True,
        "context": "order 17",
        "reason": "match",
        "score": 2.7,
        "threshold": 1.4,
        "distance": 0.9,
        "evidence": ["shape", "timing"],
        "retry_after": None,
    },
    "Enrolled": _ENROLLMENT,
    "StoredIdentification": {
        "id": _ID,
        "context": None,
        "writer": "ana",
        "candidates": [{"writer": "ana", "score": 2.7, "threshold": 1.9, "distance": 0.9}],
    },
    "Problem": {
        "type": "about:blank",
        "title": "Not Found",
        "status": 404,
        "code": "unknown_writer",
        "detail": "nobody called 'ana' is enrolled",
    },
}


def body(content: Document) -> Document:
    return {"requestBody": {"required": True, "content": content}}


@cache
def signatures() -> Document:
    """Describe a body of signatures, with a generated one that really enrols as the example."""
    example = to_document(Writer(1).sign(0, rate=25))
    example |= {name: [round(n, 2) for n in example[name]] for name in ("x", "y", "t", "pressure")}
    fields = {FIELD: {"type": "array", "items": _FILE, "minItems": 1}}
    form = {"type": "object", "properties": fields, "required": [FIELD]}
    return body(
        {
            "application/json": {"schema": {"type": ["object", "array"]}, "example": example},
            **ONE_FILE,
            "multipart/form-data": {"schema": form},
        }
    )


def completed(document: Document) -> Document:
    components = document["components"]
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    schemas = components["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    schemas["Problem"] = TypeAdapter(ProblemDocument).json_schema() | {"title": "Problem"}
    for name, example in _EXAMPLES.items():
        schemas[name]["examples"] = [example]
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for operation in (each for path in document["paths"].values() for each in path.values()):
        operation["responses"].pop("422", None)
        operation["responses"]["default"] = {"description": "An error", "content": content}
        operation["security"] = [] if OPEN in operation["tags"] else [{"key": []}]
    return document
