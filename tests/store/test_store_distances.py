"""The references' distances to each other, which the store keeps."""

import gzip
from dataclasses import replace

import pytest
from store.kit import ANA, BEN, HIGH, dump, execute, opened, signatures, signed
from store.make_fixture import FIXTURES

import paraph
from paraph.methods import resolve
from paraph.methods.tolerance import Tolerance
from paraph.store import schema

TABLE = schema.distances
PROBE = signed(ANA, 9)
NO_PRESSURE = PROBE.replace(pressure=None)


@pytest.fixture
def cold(store, location, monkeypatch):
    """Verify as a new process would, check the decision, and count the matrices measured."""
    store.configure(lockout_after=0)

    def verify(probe=PROBE, device=None, method="tolerance"):
        kind, squares = type(resolve(method).method), []
        distances = kind.distances

        def counted(self, probes, references, **options):
            squares.append(probes is references)
            return distances(self, probes, references, **options)

        with opened(location, method=method) as new, monkeypatch.context() as patch:
            patch.setattr(kind, "distances", counted)
            decision = new.verify("ana", probe, device=device, threshold=HIGH)
        fresh = paraph.enroll(store.references("ana", device=device).values(), method).verify(probe)
        assert (decision.score, decision.distance) == (fresh.score, fresh.distance)
        return sum(squares)

    return verify


def test_each_change_keeps_the_new_matrix_and_drops_the_old(store, cold):
    changes = [
        lambda: store.add_references("ana", signed(ANA, 4)),
        lambda: store.remove_references("ana", list(store.references("ana"))[:1]),
        lambda: store.enroll("ana", signatures(BEN, 4), replace=True),
    ]
    for change in changes:
        assert (cold(), cold(NO_PRESSURE), cold(method="events")) == (0, 1, 1)
        change()
        assert len(dump(store)[TABLE.name]) == 1
    store.add_references("ana", signatures(ANA, 3), device="phone")
    store.remove_references("ana", list(store.references("ana"))[:1])
    assert (cold(), cold(device="phone")) == (0, 0)


@pytest.mark.parametrize("method", ["learned", "events"])
def test_verifying_keeps_what_it_had_to_measure(cold, method):
    probes = [PROBE, NO_PRESSURE] * 2
    assert [cold(probe, method=method) for probe in probes] == [1, 1, 0, 0]


def test_a_matrix_that_is_put_back_or_moved_is_measured_again(store, cold):
    (old,) = dump(store)[TABLE.name]
    store.enroll("ana", signatures(ANA, 8, 4), replace=True)
    for damage in (old._asdict(), {"sealed": old.sealed}):
        execute(store, TABLE.update().values(damage))
        assert (cold(), cold()) == (1, 0)


def test_a_search_keeps_none_and_reindexing_does(store, cold, location):
    execute(store, TABLE.delete())
    store.identify(PROBE)
    assert dump(store)[TABLE.name] == []
    cold()
    with opened(location, method="events") as new:
        new.reindex(drop_others=True)
        assert [row.method for row in dump(new)[TABLE.name]] == [new.method.version]
    assert cold(method="events") == 0


def test_a_method_that_names_its_own_version_is_always_measured(cold):
    class Own:
        name = version = "own"
        encode, align, summarize = Tolerance().encode, Tolerance().align, Tolerance().summarize

        def distances(self, probes, references, *, workers=1):
            return Tolerance().distances(probes, references)

    method = replace(resolve("tolerance"), method=Own())
    assert (cold(method=method), cold(method=method)) == (1, 1)


def test_a_released_version_of_a_method_still_gives_the_distances_that_it_kept(tmp_path):
    """If this fails, the same settings now give other distances: raise the method's `revision`."""
    (tmp_path / "s.db").write_bytes(gzip.decompress((FIXTURES / "version-1.db.gz").read_bytes()))
    with opened(tmp_path / "s.db") as store:
        kept = store.template("Zoë")
    fresh = paraph.enroll(kept.references, kept.method)
    for level, between in kept.between.items():
        assert between == pytest.approx(fresh.between[level], rel=1e-4)
    assert kept.between or kept.method.method.revision > 1
