import hashlib

from store.kit import ANA, STRANGER, signed

from paraph.formats.writing import dumps


def sent(client, path, signature, **options):
    return client.request("POST", path, content=dumps(signature, "csv"), **options)


def test_a_probe_is_explained_to_an_administrator_alone(client, store, key):
    probe, path = signed(STRANGER, 0), "/v1/explain?writer=ana"
    answer = sent(client, path, probe)
    assert answer.headers["content-type"] == "text/html; charset=utf-8"
    assert hashlib.sha256(dumps(probe, "csv")).hexdigest() in answer.text
    assert all(each in answer.text for each in store.references("ana"))
    found = sent(client, f"{path}&output=json", probe).json()
    assert (found["decision"]["reason"], found["recorded"]) == ("mismatch", None)
    assert store.status("ana").mismatches == 0
    assert [each.action for each in store.audit("ana")] == ["explain", "explain", "enroll"]

    others = key("enroll", "verify", "identify")
    assert sent(client, path, probe, headers=others).status_code == 403
    assert client.get("/v1/explanations/1", headers=others).status_code == 403
    assert sent(client, "/v1/explain?writer=ben", probe).json()["code"] == "unknown_writer"


def test_a_kept_decision_is_reproduced_or_said_not_to_be(client, store):
    forgotten = store.verify("ana", signed(ANA, 5))
    assert client.get(f"/v1/explanations/{forgotten.id}").json()["code"] == "not_found"
    store.configure(probe_days=1)
    first, copy = (store.verify("ana", signed(ANA, 6), threshold=-3, context="<b>") for _ in "12")

    def explained(decision):
        return client.get(f"/v1/explanations/{decision.id}?output=json").json()

    found = explained(first)
    assert found["decision"].items() <= (first.to_dict() | {"evidence": [*first.evidence]}).items()
    assert (found["reproduced"], found["decision"]["reason"]) == (True, "match")
    assert explained(copy)["strength"]["doubts"] == ["copy"]
    assert "This page reproduces" in client.get(f"/v1/explanations/{first.id}").text

    store.remove_references("ana", list(store.references("ana"))[:1])
    page = client.get(f"/v1/explanations/{first.id}").text
    assert "does not reproduce" in page
    assert "<bdi>&lt;b&gt;</bdi>" in page
    store.erase("ana")
    assert client.get(f"/v1/explanations/{first.id}").status_code == 404
