"""Making a template, and refusing references that would make an unsafe one."""

from collections.abc import Iterable, Sequence

from paraph.arguments import flag
from paraph.errors import EnrollmentRefused, InvalidArgument
from paraph.matching import oddities
from paraph.matching.quality import complexity
from paraph.matching.template import Template
from paraph.matching.usability import check_usable
from paraph.methods import MAX_REFERENCES, MethodSpec, resolve
from paraph.signature import Evidence, Signature

UNTIMED = (
    "has no time, and shape alone can be traced; give the device's sample rate (--rate), "
    "or accept that risk with shape_only (--shape-only)"
)
_MIN_TURNS = 2  # Anything less is a line or a hook.


def enroll(
    references: Iterable[Signature],
    method: MethodSpec = None,
    *,
    shape_only: bool = False,
    check: bool = True,
) -> Template:
    """Make a template from 1 to 20 of a writer's signatures.

    Args:
        method: A name, a method file or a configured method. The default is "learned".
        shape_only: Judge shape alone, which a tracing copies. Signatures with no time need it.
        check: Refuse duplicates, near-empty marks and a reference that does not belong with the
            others. Turn it off for research and review only.

    Raises:
        EnrollmentRefused: The references would make an unsafe template; it names the one at fault.
        UnusableSignature: A reference is too short to judge.
    """
    if not isinstance(references, Iterable) or isinstance(references, str | bytes):
        raise InvalidArgument("references must be a list of signatures; see paraph.read")
    shape_only, check = flag("shape_only", shape_only), flag("check", check)
    references = tuple(references)
    if not 1 <= len(references) <= MAX_REFERENCES:
        count = len(references)
        raise EnrollmentRefused(f"a template needs 1 to {MAX_REFERENCES} references, not {count}")
    for position, reference in enumerate(references):
        check_usable(reference, f"reference {position + 1}")
        if reference.t is None and not shape_only:
            raise _refusal(references, position, UNTIMED)
    evidence = Evidence.SHAPE if shape_only else Evidence.shared_by(references)
    template = Template(references, resolve(method), evidence)
    if check:
        _refuse_bare_marks(references)
        _refuse_duplicates(template)
        _refuse_strangers(template)
    return template


def _refuse_bare_marks(references: Sequence[Signature]) -> None:
    for position, reference in enumerate(references):
        if complexity(reference) < _MIN_TURNS:
            raise _refusal(references, position, "is little more than a line; ask for a signature")


def _refuse_duplicates(template: Template) -> None:
    for position, original in oddities.duplicates(template).items():
        problem = f"is a copy of {_name(template.references, original)}; sign again"
        raise _refusal(template.references, position, problem)


def _refuse_strangers(template: Template) -> None:
    for position in oddities.strangers(template):
        problem = "does not look like the other references; replace it"
        raise _refusal(template.references, position, problem)


def _refusal(references: Sequence[Signature], position: int, problem: str) -> EnrollmentRefused:
    return EnrollmentRefused(f"{_name(references, position)} {problem}", position)


def _name(references: Sequence[Signature], position: int) -> str:
    source = references[position].source
    return f"reference {position + 1}" + (f" ({source})" if source else "")
