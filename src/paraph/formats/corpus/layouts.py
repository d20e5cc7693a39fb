"""Who wrote each file of a corpus, told from its name and folder."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from posixpath import commonpath

from paraph.errors import CorpusError
from paraph.formats.corpus.kinds import GENUINE, SKILLED, other_forgery

_MOST_NOTES = 2  # Files beside the writers' folders. More could be somebody's references.

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Label:
    """What is known of a file before it is read. `path` is relative to the corpus."""

    path: str
    name: str
    writer: str
    kind: str
    sitting: int | None = None
    forger: str | None = None


def label_files(paths: list[str]) -> list[Label]:
    """Label files by a known corpus's naming, or else as one sub-folder for each writer."""
    files = [PurePosixPath(path) for path in paths]
    named = [label for file in files if (label := _by_name(file))]
    if 2 * len(named) > len(files):
        if passed_over := len(files) - len(named):
            _log.warning("files passed over, as not named like the corpus's: %d", passed_over)
        labels = _distinct(_named_for_folders(named))
    else:
        labels = _by_folder(files)
    return sorted(labels, key=lambda label: natural(label.name))


def natural(text: str) -> list[tuple[int, str]]:
    """A sort key that puts U1S2 before U1S10."""
    parts = re.findall(r"([0-9]{1,18})|([^0-9]+)", text.casefold())
    return [(int(digits), "") if digits else (-1, letters) for digits, letters in parts]


def _svc2004(writer: str, number: str) -> tuple[str, str, int | None, None]:
    if int(number) > 20:
        return writer, SKILLED, None, None
    return writer, GENUINE, 1 if int(number) <= 10 else 2, None


def _signed(writer: str, signer: str | None) -> tuple[str, str, None, str | None]:
    if signer is None or int(signer) == int(writer):
        return writer, GENUINE, None, None
    return writer, SKILLED, None, str(int(signer))


def _susig(writer: str, mark: str) -> tuple[str, str, int | None, None]:
    return writer, SKILLED if mark == "f" else GENUINE, int(mark) if mark.isdigit() else None, None


_NAMINGS: dict[str, Callable[..., tuple[str, str, int | None, str | None]]] = {
    r"u(?:ser)?(?P<writer>\d{1,6})[s_](?P<number>\d{1,3})": _svc2004,  # And SCUT-MMSIG.
    r"nfi-(?P<signer>\d{3})\d\d(?P<writer>\d{3})": _signed,
    r"sign_(?:gen|for)_user(?P<writer>\d{1,6})_user(?P<signer>\d{1,6})_\d+": _signed,  # MOBISIG.
    r"(?P<writer>\d{3})_(?P<mark>[1-9fg])_\d+": _susig,
    r"(?P<signer>\d{4})?(?P<writer>\d{3})_\d\d?(?=\.hwr)": _signed,  # SigComp2011.
    r"\d\d?_(?P<signer>\d{4})?(?P<writer>\d{3})(?=\.hwr)": _signed,  # Its questioned signatures.
}
_FORGERY = "forg(ed|ers?|ery|eries)|skilled|fakes?|impost[eo]rs?|imitations?"
_KIND_FOLDER = re.compile(rf"genuines?|real|references?|(skilled[ _-]?)?({_FORGERY})", re.I)
_SITTING_FOLDER = re.compile(r"(?:session|sitting)[ _-]?(\d{1,6})", re.I)
_FORGED = re.compile(rf"(?<![a-z])(forg|{_FORGERY})(?![a-z])", re.I)


def _by_name(file: PurePosixPath) -> Label | None:
    for pattern, describe in _NAMINGS.items():
        if match := re.fullmatch(
            pattern + r"\.(?!png|jpg|bmp|tif)\w+", file.name.lower(), re.ASCII
        ):
            writer, kind, sitting, forger = describe(**match.groupdict())
            return Label(str(file), file.name, str(int(writer)), kind, sitting, forger)
    return None


def _writer_folders(file: PurePosixPath) -> list[str]:
    """Return the folders that may name the file's writer, the outermost first."""
    return list(filter(_may_name_a_writer, file.parts[:-1]))


def _may_name_a_writer(folder: str) -> bool:
    """`Blind` may be somebody's name, and `blind forgeries` is not."""
    forgeries = other_forgery(folder) and "forg" in folder.lower()
    return not (forgeries or _KIND_FOLDER.fullmatch(folder) or _SITTING_FOLDER.fullmatch(folder))


def is_a_writers_own(inside: Sequence[PurePosixPath]) -> bool:
    """Tell a writer's folder from one around writers' folders, by the paths within it."""
    loose = [file for file in inside if not _writer_folders(file)]
    suffixes = {file.suffix for file in inside if _writer_folders(file)}
    return not suffixes or sum(file.suffix in suffixes for file in loose) > _MOST_NOTES


def _by_folder(files: list[PurePosixPath]) -> list[Label]:
    depth = _wrappers(files)
    labels, inner = [], set()
    for file in files:
        if len(own := _writer_folders(file)) > depth:
            rest = [part for part in file.parts if part not in own[: depth + 1]]
            sitting = _SITTING_FOLDER.search("/".join(rest))
            number = int(sitting[1]) if sitting else None
            labels.append(Label(str(file), str(file), own[depth], _kind(rest), number))
            if labels[-1].kind == GENUINE:
                inner.update(own[depth + 1 : depth + 2])
    writers = sorted({label.writer for label in labels})
    _check_inner_folders(writers, sorted(inner))
    if depth:  # One writer's `pen/` and `phone/` look just the same.
        _log.warning("taken as writers, the inner folders such as %s", ", ".join(writers[:3]))
    return labels


def _wrappers(files: list[PurePosixPath]) -> int:
    """Count the folders that hold all the writers' folders, as unzipping leaves one."""
    # A zip's names may start with a slash.
    relative = [str(file).lstrip("/") for file in files if _writer_folders(file)]
    shared = PurePosixPath(commonpath(relative) if relative else "")
    inside = [PurePosixPath(path).relative_to(shared) for path in relative]
    if is_a_writers_own(inside):
        return 0
    genuine = [shared / file for file in inside if _kind(file.parts) == GENUINE]
    folders = list(map(_writer_folders, genuine))
    for depth in range(max(map(len, folders), default=0)):
        if len({own[depth] for own in folders if len(own) > depth}) > 1:
            return depth
    return 0


def _check_inner_folders(writers: list[str], inner: list[str]) -> None:
    """Refuse `train/ana` beside `train/bo`, where several people would become one writer."""
    if len(inner) > len(writers):
        raise CorpusError(
            f"the writers may be {', '.join(writers[:3])}, or the folders in them such as "
            f"{', '.join(inner[:3])}: give the folder that holds the writers' folders, "
            "call sittings session1, session2 and so on, or give a manifest"
        )
    if inner:
        _log.warning("taken as genuine, the files in folders such as %s", ", ".join(inner[:3]))


def _kind(parts: Sequence[str]) -> str:
    """Tell the kind from a file's path, without its writer's folder."""
    if kind := next(filter(None, map(other_forgery, parts[:-1])), None):
        return kind
    return SKILLED if _FORGED.search("/".join(parts)) else GENUINE


def _named_for_folders(labels: list[Label]) -> list[Label]:
    """Let `ana/U1S1.TXT` be Ana's, where each folder holds one writer's files."""
    files = [PurePosixPath(label.path) for label in labels]
    depth = _wrappers(files)
    folders = ["".join(_writer_folders(file)[depth : depth + 1]) for file in files]
    pairs = {(folder, label.writer) for folder, label in zip(folders, labels, strict=True)}
    numbered = all(re.fullmatch(rf"\D*0*{writer}", folder) for folder, writer in pairs)
    if not all(folders) or numbered or len(pairs) > len(set(folders)):
        return labels
    return [replace(label, writer=folder) for folder, label in zip(folders, labels, strict=True)]


def _distinct(labels: list[Label]) -> list[Label]:
    """Refuse two corpora under one roof, whose writers of the same number are different people."""
    seen: dict[tuple[str, str], Label] = {}
    for label in labels:
        first = seen.setdefault((label.writer, PurePosixPath(label.name.lower()).stem), label)
        if first is not label:
            raise CorpusError(
                f"{first.path} and {label.path} name the same signature: give one corpus at a time"
            )
    return labels
