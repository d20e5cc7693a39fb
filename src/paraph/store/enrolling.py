"""Adding and removing references. The slow checks run first; the lock is taken only to write."""

from collections.abc import Collection, Iterable
from dataclasses import replace as changed
from typing import Literal

from paraph import matching
from paraph.arguments import flag, whole
from paraph.errors import EnrollmentRefused, InvalidArgument
from paraph.methods import MAX_REFERENCES
from paraph.signature import Signature
from paraph.store import audit, changes, distances, summaries, templates
from paraph.store.database import retrying
from paraph.store.errors import AlreadyEnrolled, NotFound
from paraph.store.idempotency import Request
from paraph.store.names import device_label, writer_name
from paraph.store.policy import Policy
from paraph.store.records import Enrollment, Record, Roll
from paraph.store.sealing import Cipher, random_id
from paraph.store.vault import Vault

MAX_DEVICES = 8

_Action = Literal["enroll", "replace", "add_references"]


def enroll(
    store: Vault,
    writer: str,
    references: Signature | Iterable[Signature],
    *,
    device: str | None = None,
    shape_only: bool = False,
    expected: int | None = None,
    replace: bool = False,
    idempotency_key: str | None = None,
) -> Enrollment:
    """Enrol a writer in one go, or carry on an unfinished enrolment. On return it is durable.

    Args:
        device: A label, such as "phone". A writer has one template for each.
        shape_only: Judge shape alone, as in `paraph.enroll`.
        expected: How many references finish the enrolment. By default, the least that can be
            verified against. The first call sets it.
        replace: Put these references in place of the device's present ones.
        idempotency_key: For a day, the same call with the same key gets its first answer.

    Raises:
        AlreadyEnrolled: The enrolment is finished, or was begun on another device.
        EnrollmentRefused: As in `paraph.enroll`. Its position counts stored references first.
    """
    if expected is not None:
        expected = whole("expected", expected, 1, MAX_REFERENCES)
    action: _Action = "replace" if flag("replace", replace) else "enroll"
    new = _listed(references)
    return _add(store, action, writer, new, device, shape_only, expected, idempotency_key)


def add_references(
    store: Vault,
    writer: str,
    references: Signature | Iterable[Signature],
    *,
    device: str | None = None,
    shape_only: bool = False,
    idempotency_key: str | None = None,
) -> Enrollment:
    """Extend a known writer's template, or begin one for a further device."""
    new = _listed(references)
    return _add(store, "add_references", writer, new, device, shape_only, None, idempotency_key)


@retrying
def remove_references(store: Vault, writer: str, ids: Collection[str]) -> None:
    """Remove references by id. A copy of one is still a replay.

    Raises:
        EnrollmentRefused: It would leave a ready template with too few, or the writer with none.
            A device's template goes when all of its references do.
    """
    if not isinstance(ids, Collection) or not all(isinstance(each, str) for each in ids):
        raise InvalidArgument("ids must be a list of the references' ids")
    with store.database.snapshot() as connection:
        settings, record = store.find(connection, writer_name(writer))
        stored = templates.read_references(connection, record)

    if not ids or not set(ids) <= set(stored):
        raise NotFound(f"{record.name!r} has no such reference")
    removed = [each for roll in record.rolls.values() for each in roll.references if each in ids]
    kept = _without(record, removed, settings.policy)
    shortened = [roll for roll in kept if roll != record.rolls[roll.device]]
    measured = [(roll, templates.measured(store, roll, stored)) for roll in shortened]
    summarized = summaries.seal(store, record, kept, stored)

    with store.database.writing() as connection:
        store.lock(connection, record)
        templates.retire_references(connection, record, removed)
        store.save_rolls(connection, record, kept)
        summaries.replace(store, connection, record, summarized)
        distances.drop_outdated(connection, record, kept)
        for roll, template in measured:
            distances.keep(connection, record, roll, template)
        audit.log(store, connection, settings, "remove_references", record, removed=removed)
        changes.announce(connection, [record.id])


@retrying
def _add(
    vault: Vault,
    action: _Action,
    writer: str,
    signatures: list[Signature],
    device: str | None,
    shape_only: bool,
    expected: int | None,
    key: str | None,
) -> Enrollment:
    name, device = writer_name(writer), device_label(device)
    shape_only = flag("shape_only", shape_only)
    with vault.database.snapshot() as connection:
        look_up = vault.find if action == "add_references" else vault.search
        settings, known = look_up(connection, name)
        record = known or Record(random_id(), name, Cipher.random())
        request = Request.of(vault, settings, key, signatures, action, device, shape_only, expected)
        if request and (answer := request.first_answer(connection, record)):
            return Enrollment.from_dict(answer)
        stored = templates.read_references(connection, record)

    policy = settings.policy
    start = _starting_roll(record, action, device, shape_only, expected, policy)
    earlier = [stored[each] for each in start.references]
    template = _checked(vault, earlier, signatures, start.shape_only)
    new = {random_id(): signature for signature in signatures}
    remaining = max(start.remaining - len(new), 0)
    roll = changed(start, references=[*start.references, *new], remaining=remaining)
    displaced = record.rolls.get(roll.device) if action == "replace" else None
    _refuse_crippling([displaced] if displaced else [], [roll], policy)
    enrollment = record.enrollment(roll, policy, template.quality)
    rolls = list((record.rolls | {roll.device: roll}).values())
    summarized = summaries.seal(vault, record, rolls, stored | new)

    with vault.database.writing() as connection:
        if known:
            vault.lock(connection, record)
        else:
            vault.insert(connection, record)
        if displaced:
            templates.retire_references(connection, record, displaced.references)
        templates.write_references(connection, record, new)
        vault.save_rolls(connection, record, rolls)
        summaries.replace(vault, connection, record, summarized)
        distances.drop_outdated(connection, record, rolls)
        distances.keep(connection, record, roll, template)
        audit.log(vault, connection, settings, action, record, device=roll.device, added=list(new))
        if request:
            request.keep(connection, record, enrollment.to_dict())
        changes.announce(connection, [record.id])
    return enrollment


def _starting_roll(
    record: Record,
    action: _Action,
    device: str | None,
    shape_only: bool,
    expected: int | None,
    policy: Policy,
) -> Roll:
    """Return the template that the new references join, unless the call may not touch it."""
    if action != "enroll" and device is None and record.rolls:
        device = record.roll_for(None).device
    roll = record.rolls.get(device)
    others = [each for each in record.rolls.values() if each is not roll]
    if action == "enroll" and (others or (roll and not roll.remaining)):
        raise AlreadyEnrolled(
            f"{record.name!r} is already enrolled; ask to add references (--add) "
            "or to replace them (--replace)"
        )
    if len(others) >= MAX_DEVICES:
        raise EnrollmentRefused(f"a writer can have templates for at most {MAX_DEVICES} devices")
    if roll is None or action == "replace":
        roll = Roll(device, [], shape_only, max(expected or 0, policy.min_references))
    # Else a forger would name the device whose template a tracing passes.
    if shape_only > roll.shape_only or any(each.shape_only != roll.shape_only for each in others):
        raise EnrollmentRefused("a writer's references must be all shape_only, or none")
    return roll


def _checked(
    vault: Vault, earlier: list[Signature], new: list[Signature], shape_only: bool
) -> matching.Template:
    try:
        return matching.enroll([*earlier, *new], vault.method, shape_only=shape_only)
    except EnrollmentRefused as error:
        if not earlier:
            raise
        hint = f"counting the {len(earlier)} already stored; to start again, use --replace"
        raise EnrollmentRefused(f"{error} ({hint})", error.position) from None


def _without(record: Record, removed: list[str], policy: Policy) -> list[Roll]:
    """Return the templates that a removal leaves, unless it would leave too little."""
    kept = []
    for roll in record.rolls.values():
        if left := [each for each in roll.references if each not in removed]:
            kept.append(changed(roll, references=left))
            _refuse_crippling([roll], kept[-1:], policy)
    if not kept:
        raise EnrollmentRefused("that would leave no references; erase the writer instead")
    _refuse_crippling(record.rolls.values(), kept, policy)
    return kept


def _refuse_crippling(before: Iterable[Roll], after: Iterable[Roll], policy: Policy) -> None:
    if any(roll.is_ready(policy) for roll in before) > any(roll.is_ready(policy) for roll in after):
        raise EnrollmentRefused(
            f"that would leave fewer than the {policy.min_references} references that verifying "
            "needs; nothing was changed"
        )


def _listed(references: Signature | Iterable[Signature]) -> list[Signature]:
    listed = list(references) if isinstance(references, Iterable) else [references]
    if not listed or not all(isinstance(each, Signature) for each in listed):
        raise InvalidArgument("references must be a list of signatures; see paraph.read")
    return listed
