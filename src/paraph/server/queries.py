"""What each route takes in its query. Names go there, since a path cannot hold "/" or "..".

Values are checked by the library. An unknown parameter is an error, so that a caller who sends
`security=strict` does not believe that it was obeyed.
"""

from typing import Annotated, Any, Literal

from fastapi import Header
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from paraph.formats import FORMATS
from paraph.methods import MAX_REFERENCES

IdempotencyKey = Annotated[
    str | None,
    Header(description="For a day, the same request with the same key gets its first answer."),
]
_Device = Annotated[str | None, Field(description="A label. A writer has one template for each.")]
_Context = Annotated[
    str | None, Field(description="Your own text, for the audit.", examples=["order 17"])
]
_ShapeOnly = Annotated[bool, Field(description="Judge shape alone, which a tracing copies.")]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Named(Strict):
    writer: str = Field(description="The writer's name or id, in any script.", examples=["ana"])


class Reading(Strict):
    format: str | None = Field(None, description=f"If content does not tell: {', '.join(FORMATS)}.")
    rate: float | None = Field(None, description="Points a second, for a file with no time.")
    flip_y: bool = Field(False, description="Turn over a signature that reads upside down.")
    columns: str | None = Field(None, description="A table's columns in order, such as x,y,t.")

    def reading(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Reading.model_fields}


class OnDevice(Named):
    device: _Device = None


class Verifying(Reading, OnDevice):
    context: _Context = None


class Identifying(Reading):
    top: int = Field(5, ge=1, le=100, description="How many candidates to list.")
    context: _Context = None


class Adding(Reading, OnDevice):
    shape_only: _ShapeOnly = False


class Enrolling(Adding):
    expected: int | None = Field(
        None, ge=1, le=MAX_REFERENCES, description="How many to collect, over several requests."
    )
    replace: bool = Field(False, description="Replace the present references. Needs admin.")


class EnrollingAll(Reading):
    references: int = Field(MAX_REFERENCES, description="The most to take of each writer.")
    device: _Device = None
    shape_only: _ShapeOnly = False


class Showing(Strict):
    output: Literal["html", "json"] = Field("html", description="A page, or the findings as data.")


class Explaining(Showing, Reading, OnDevice):
    pass


class Removing(Named):
    ids: str = Field(description="The references' ids, with commas between them.")


class Auditing(Strict):
    writer: str | None = None
    id: str | None = Field(None, description="A decision's id, or an erased writer's.")
    context: str | None = None
    since: AwareDatetime | None = Field(None, examples=["2027-01-01T00:00:00Z"])
    before: int | None = Field(None, description="The last `number` of the page before.")
    limit: int = Field(100, ge=1, le=10_000)
