"""Adding and removing references. The slow checks run first; the lock is taken only to write."""

from collections.abc import Collection, Iterable
from dataclasses import replace as changed
from typing import Literal

from paraph import matching
from paraph.errors import EnrollmentRefused, InvalidArgument
from paraph.methods import MAX_REFERENCES, MethodSpec
from paraph.signature import Signature
from paraph.store import audit, changes, summaries, templates
from paraph.store.database import retrying
from paraph.store.errors import AlreadyEnrolled, NotFound
from paraph.store.idempotency import Request
from paraph.store.names import check_whole, device_label, writer_name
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
        check_whole(expected, "expected", 1, MAX_REFERENCES)
    action: _Action = "replace" if replace else "enroll"
    new = _listed(references)
    return _add(store, action, writer, new, device, bool(shape_only), expected, idempotency_key)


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
    return _add(
        store, "add_references", writer, new, device, bool(shape_only), None, idempotency_key
    )


def check_enrollment(
    writer: str,
    references: Iterable[Signature],
    method: MethodSpec = None,
    *,
    device: str | None = None,
    shape_only: bool = False,
) -> None:
    """Raise what a new store's `enroll` would, so that none is made for a refused enrolment."""
    writer_name(writer)
    device_label(device)
    matching.enroll(references, method, shape_only=shape_only)


@retrying
def remove_references(store: Vault, writer: str, ids: Collection[str]) -> None:
    """Remove references by id. A copy of one is still a replay.

    Raises:
        EnrollmentRefused: It would leave a ready template with too few, or the writer with none.
            A device's template goes when all of its references do.
    """
    if not isinstance(ids, Collection) or not all(isinstance(each, str) for each in ids):
        raise InvalidArgument("ids must be a list of the references' ids")
    with store.database.writing() as connection:
        settings, record = store.find(connection, writer_name(writer))
        store.lock(connection, record)
        own = [each for roll in record.rolls.values() for each in roll.references]
        if not ids or not set(ids) <= set(own):
            raise NotFound(f"{record.name!r} has no such reference")
        kept = []
        for roll in record.rolls.values():
            if left := [each for each in roll.references if each not in ids]:
                kept.append(changed(roll, references=left))
                _refuse_crippling([roll], kept[-1:], settings.policy)
        if not kept:
            raise EnrollmentRefused("that would leave no references; erase the writer instead")
        _refuse_crippling(record.rolls.values(), kept, settings.policy)
        removed = [each for each in own if each in ids]
        summarized = summaries.seal(
            store, record, kept, templates.read_references(connection, record)
        )
        templates.retire_references(connection, record, removed)
        store.save_rolls(connection, record, kept)
        summaries.replace(store, connection, record, summarized)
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
    references = [*(stored[each] for each in start.references), *signatures]
    quality = matching.enroll(references, vault.method, shape_only=start.shape_only).quality
    new = {random_id(): signature for signature in signatures}
    remaining = max(start.remaining - len(new), 0)
    roll = changed(start, references=[*start.references, *new], remaining=remaining)
    displaced = record.rolls.get(roll.device) if action == "replace" else None
    _refuse_crippling([displaced] if displaced else [], [roll], policy)
    enrollment = record.enrollment(roll, policy, quality)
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
