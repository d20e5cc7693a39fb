"""Searching many templates for a probe's writer."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from paraph.arguments import flag
from paraph.errors import InvalidArgument
from paraph.matching.search import SMALL, Entries, Identification, Search
from paraph.matching.summaries import Summaries, Summary
from paraph.matching.template import Template
from paraph.methods.protocol import Workers
from paraph.signature import Evidence, Signature

# So that a gallery made again, with a writer more or less, summarises only what is new.
_SUMMARIZED: WeakKeyDictionary[Template, Summary] = WeakKeyDictionary()


class Gallery:
    """Templates that are searched together, by writer. A writer may have several."""

    def __init__(self, templates: Mapping[str, Template | Sequence[Template]]) -> None:
        if not isinstance(templates, Mapping):
            raise InvalidArgument("a gallery takes a mapping from writers to their templates")
        self._entries = {
            writer: list(own) if isinstance(own, Sequence) else [own]
            for writer, own in templates.items()
        }
        if not all(isinstance(each, Template) for own in self._entries.values() for each in own):
            raise InvalidArgument("a gallery holds templates; see paraph.enroll")

    def identify(
        self,
        probe: Signature,
        *,
        security: str | None = None,
        threshold: float | None = None,
        top: int = 5,
        exhaustive: bool = False,
        workers: Workers = 1,
    ) -> Identification:
        """Find who wrote the probe. This is a search: only `verify` authenticates a writer.

        Args:
            security: A level as for `verify`. Its bar rises with the gallery's size, so that at
                most 1 % of the writers who are not enrolled are named.
            threshold: The least score that names a writer, taken as it is.
            top: How many candidates to return.
            exhaustive: Align the probe with every template. Otherwise, among more than 64
                writers, only those whose summaries are most like the probe's are aligned.
        """
        search = Search(probe, security, threshold, top, workers)
        if flag("exhaustive", exhaustive) or len(self) <= SMALL:
            return search.exhaustively(list(self._entries), self._fetch)
        return search.by_shortlist(self._summaries, self._fetch)

    def _fetch(self, writers: Sequence[str]) -> Entries:
        return {writer: self._entries[writer] for writer in writers}

    @cached_property
    def _summaries(self) -> Summaries:
        summaries = Summaries()
        for writer, own in self._entries.items():
            summaries.put(writer, [_summary(template) for template in own])
        return summaries

    def __len__(self) -> int:
        return len(self._entries)


def _summary(template: Template) -> Summary:
    if template not in _SUMMARIZED:
        shape_only = template.evidence is Evidence.SHAPE
        _SUMMARIZED[template] = Summary.of(template.references, template.method.method, shape_only)
    return _SUMMARIZED[template]
