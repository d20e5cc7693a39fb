"""Whatever is passed to a store, a template or a gallery, the only errors are ours."""

import inspect
import math
from contextlib import suppress

import numpy as np
import pytest
from store.kit import ANA, KEY, METHOD, dump, opened, signatures, signed

import paraph
from paraph.errors import InvalidArgument
from paraph.formats.corpus import read_corpus
from paraph.store import Store, open_store, restore

JUNK = [None, object(), "x", b"x", "\0", -1, math.nan, 10**400, [None], {1: 2}, np.zeros((2, 2))]


def test_no_argument_raises_another_kind_of_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus" / "ana").mkdir(parents=True)
    paraph.write(signed(ANA, 0), "corpus/ana/1.json")
    good = {"writer": "ana", "probe": signed(ANA, 5), "references": [signed(ANA, 0)], "ids": ["x"]}
    good |= {"corpus": read_corpus("corpus"), "scopes": ["verify"], "method": METHOD}
    good |= {"location": "s.db", "key": KEY, "path": "s.db", "backup": "none.db"}

    def opening(**options):
        with open_store(**options) as other:
            other.audit()

    opening.__signature__ = inspect.signature(open_store)
    with opened("s.db") as store:
        store.enroll("ana", signatures(ANA, 3))
        template, keys = store.template("ana"), store.api_keys
        names = {name for name, each in vars(Store).items() if inspect.isfunction(each)}
        calls = [getattr(store, name) for name in sorted(names) if name[0] != "_"]
        calls += [keys.create, keys.authenticate, keys.revoke, opening, restore]
        calls += [paraph.enroll, template.verify, paraph.Gallery({"ana": template}).identify]
        for call in calls:
            parameters = inspect.signature(call).parameters
            needed = [
                n for n, each in parameters.items() if n in good or each.default is each.empty
            ]
            given = {name: good.get(name, "x") for name in needed}
            for name in parameters:
                for junk in JUNK:
                    with suppress(paraph.ParaphError):
                        call(**given | {name: junk})


def test_text_is_not_taken_for_true(store):
    before = dump(store)
    for option in ("replace", "shape_only"):
        with pytest.raises(InvalidArgument, match=f"{option} must be True or False"):
            store.enroll("ana", signatures(ANA, 7, 4), **{option: "false"})
    assert dump(store) == before
    assert store.reindex(progress=None) == 0


def test_a_whole_number_may_be_numpys(empty):
    assert empty.configure(audit_days=np.int64(9)).audit_days == 9
    assert empty.enroll("ana", signed(ANA, 0), expected=np.int64(4)).remaining == 3
