"""The shortlist, against exhaustive search and against plain verification."""

import numpy as np
import pytest

from paraph import Gallery, enroll
from paraph.errors import UnusableSignature
from paraph.matching import Template, search, summaries
from paraph.matching.summaries import Summaries, Summary
from paraph.methods import resolve
from paraph.synthesis import Writer

SIZE = search.SMALL + 6


@pytest.fixture(scope="module")
def templates():
    return {f"w{seed}": enroll(Writer(seed).signatures(3), check=False) for seed in range(SIZE)}


@pytest.fixture
def aligned(monkeypatch):
    """The templates that searches prepare."""
    seen, prepared = set(), Template.prepared
    monkeypatch.setattr(Template, "prepared", lambda t, level: seen.add(t) or prepared(t, level))
    return seen


def test_an_exhaustive_search_ranks_as_verification_does(templates, monkeypatch):
    monkeypatch.setattr(search, "_AT_ONCE", 16)
    probe = Writer(9).sign(0, sitting=1)
    scores = {writer: template.verify(probe).score for writer, template in templates.items()}
    found = Gallery(templates).identify(probe, top=7, exhaustive=True)
    best = sorted(scores, key=scores.get, reverse=True)[:7]
    assert [each.writer for each in found.candidates] == best
    assert [each.score for each in found.candidates] == pytest.approx([scores[w] for w in best])


def test_the_shortlist_finds_the_same_writer_against_the_same_bar(templates):
    gallery = Gallery(templates)
    for seed in range(0, SIZE, 7):
        probe = Writer(seed).sign(0, sitting=1)
        quick, full = (gallery.identify(probe, exhaustive=choice) for choice in (False, True))
        assert (quick.writer, quick.candidates[0]) == (full.writer, full.candidates[0])


def test_a_search_goes_only_as_deep_as_it_must(templates, aligned, monkeypatch):
    monkeypatch.setattr(search, "DEEPEST", 30)
    gallery = Gallery(templates)
    assert gallery.identify(templates["w3"].references[0]).writer == "w3"
    assert len(aligned) == search.FIRST_ROUND
    aligned.clear()
    assert not gallery.identify(Writer(999).sign(0))
    assert len(aligned) == 30
    assert len(gallery.identify(Writer(3).sign(5), top=40).candidates) == 40


def test_a_low_threshold_does_not_end_a_search_early(templates, aligned):
    Gallery(templates).identify(Writer(999).sign(0), threshold=-1000)
    assert len(aligned) == SIZE


def test_twins_tie_and_nobody_is_named(templates):
    found = Gallery(templates | {"twin": templates["w3"]}).identify(Writer(3).sign(5), top=1)
    assert found.writer is None
    assert found.candidates[0].writer in ("w3", "twin")


def test_methods_devices_and_untimed_templates_share_a_gallery(templates):
    traced = [each.replace(t=None) for each in Writer(500).signatures(4)]
    with pytest.raises(UnusableSignature, match="has no time"):
        Gallery(templates).identify(traced[3])
    others = {
        "untimed": enroll(traced[:3], shape_only=True, check=False),
        "two": [templates["w0"], enroll(Writer(501).signatures(3), "tolerance", check=False)],
    }
    gallery = Gallery(templates | others)
    assert [each.writer for each in gallery.identify(traced[3]).candidates] == ["untimed"]
    assert gallery.identify(Writer(501).sign(0)).candidates[0].writer == "two"
    no_pressure = Writer(8).sign(4).replace(pressure=None)
    assert gallery.identify(no_pressure).candidates[0].writer == "w8"


def test_summaries_rank_by_cosine_through_any_changes(monkeypatch):
    monkeypatch.setattr(summaries, "_BLOCK", 8)
    rng, method, probe = np.random.default_rng(0), resolve().method, Writer(0).sign(0)
    query = Summary.of([probe], method, False).vector.astype(float)
    index, naive = Summaries(), {}
    for _ in range(150):
        key, count = str(rng.integers(25)), rng.integers(3)
        naive[key] = rng.integers(-127, 128, (count, len(query)), np.int8)
        index.put(key, [Summary(method, False, vector) for vector in naive[key]])
        rows = [(v @ query / np.linalg.norm(v * 1.0), k) for k, own in naive.items() for v in own]
        expected = dict.fromkeys(key for _, key in sorted(rows, reverse=True)[:12])
        assert index.nearest(probe, 12) == list(expected)
        assert (len(index), index.templates) == (len({key for _, key in rows}), len(rows))
