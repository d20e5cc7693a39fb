"""Enrolling every writer of a folder, a zip or a manifest."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from paraph.arguments import flag, instance, whole
from paraph.errors import (
    EnrollmentRefused,
    InvalidArgument,
    LimitExceeded,
    UnusableSignature,
)
from paraph.matching import check_usable
from paraph.matching.enrollment import UNTIMED
from paraph.methods import MAX_REFERENCES
from paraph.progress import Progress, reporter
from paraph.store import enrolling, keeping
from paraph.store.errors import AlreadyEnrolled
from paraph.store.names import device_label, writer_name
from paraph.store.records import Enrollment
from paraph.store.vault import Vault

if TYPE_CHECKING:
    from paraph.formats.corpus import Corpus, Sample


@dataclass(frozen=True)
class Refusal:
    """A file that was left out or, where `file` is None, a writer who was not enrolled."""

    writer: str
    file: str | None
    reason: str


@dataclass(frozen=True)
class BulkReport:
    enrolled: list[Enrollment] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def enroll_corpus(
    store: Vault,
    corpus: "Corpus",
    *,
    references: int = MAX_REFERENCES,
    device: str | None = None,
    shape_only: bool = False,
    progress: Progress | None = None,
) -> BulkReport:
    """Enrol each new writer of a `read_corpus` result from their first good, genuine signatures.

    Each writer commits alone and known ones are refused, so a run that was cut short can be
    repeated.

    Args:
        references: The most to take of each writer.
    """
    from paraph.formats.corpus import GENUINE, Corpus

    corpus, device = instance("corpus", corpus, Corpus), device_label(device)
    shape_only, progress = flag("shape_only", shape_only), reporter(progress)
    least = keeping.policy(store).min_references
    references = whole("references", references, least, MAX_REFERENCES)
    report = BulkReport()
    genuine: dict[str, list[Sample]] = defaultdict(list)
    for each in corpus.unreadable:
        if each.kind == GENUINE:
            report.refused.append(Refusal(each.writer, each.name, each.message))
            genuine.setdefault(each.writer, [])
    for sample in corpus.samples:
        if sample.genuine:
            genuine[sample.writer].append(sample)
    known = {status.writer for status in keeping.writers(store)}
    for done, (writer, samples) in enumerate(genuine.items(), 1):
        try:
            if writer_name(writer) in known:
                raise AlreadyEnrolled("already enrolled")
            usable = [sample for sample in samples if _is_usable(sample, shape_only, report)]
            _enroll(store, writer, usable, range(least, references + 1), device, shape_only, report)
        except (AlreadyEnrolled, EnrollmentRefused, InvalidArgument) as error:
            report.refused.append(Refusal(writer, None, str(error)))
        progress(done, len(genuine))
    return report


def _is_usable(sample: "Sample", shape_only: bool, report: BulkReport) -> bool:
    try:
        check_usable(sample.signature)
        if sample.signature.t is None and not shape_only:
            raise UnusableSignature(f"it {UNTIMED}")
    except (UnusableSignature, LimitExceeded) as error:
        report.refused.append(Refusal(sample.writer, sample.name, str(error)))
        return False
    return True


def _enroll(
    vault: Vault,
    writer: str,
    samples: list["Sample"],
    counts: range,
    device: str | None,
    shape_only: bool,
    report: BulkReport,
) -> None:
    """Leave out each file that enrolment objects to, while enough remain."""
    while len(samples) >= counts[0]:
        chosen = [sample.signature for sample in samples[: counts[-1]]]
        try:
            enrollment = enrolling.enroll(
                vault, writer, chosen, device=device, shape_only=shape_only
            )
        except EnrollmentRefused as error:
            if error.position is None:
                raise
            report.refused.append(Refusal(writer, samples.pop(error.position).name, str(error)))
        else:
            report.enrolled.append(enrollment)
            return
    raise EnrollmentRefused(f"has {len(samples)} usable signatures, and needs {counts[0]}")
