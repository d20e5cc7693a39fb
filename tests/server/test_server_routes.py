"""Each route does what the store does."""

import csv
import io
import zipfile

import pytest
from server.live import form
from store.kit import ANA, BEN, STRANGER, opened, signatures, signed

import paraph
from paraph.formats import WRITABLE, dumps
from paraph.formats.native import from_document
from paraph.store import restore


def problem(response):
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["code"]


def test_the_service_and_the_library_agree(client, store):
    probe = signed(ANA, 5)
    answer = client.verify("ana", probe, context="order 17").json()
    own = {"id": answer["id"], "context": "order 17", "retry_after": None}
    assert answer == paraph.enroll(signatures(ANA, 5)).verify(probe).to_dict() | own | {
        "evidence": ["shape", "timing", "pressure"]
    }
    assert answer["accepted"]
    assert client.verify("ana", probe).json()["reason"] == "replay"
    (record,) = client.get("/v1/audit", params={"context": "order 17"}).json()
    assert (record["id"], record["actor"]) == (answer["id"], client.get("/v1/key").json()["id"])
    for seed, writer in ((ANA, "ana"), (STRANGER, None)):
        assert (
            client.post("/v1/identify", content=dumps(signed(seed, 6))).json()["writer"] == writer
        )


def test_every_format_and_every_kind_of_body_is_read(client):
    def reason(**body):
        return client.post("/v1/verify?writer=ana", **body).raise_for_status().json()["reason"]

    reference = signed(ANA, 0)
    for name in WRITABLE:
        content = dumps(reference, format=name)
        assert reason(content=content) == reason(files={"signature": content}) == "replay", name
    assert reason(data={"signature": dumps(reference).decode()}) == "replay"
    for words, body in (("fields signature", {"csrf": 1, "signature": 1}), ("input: is empty", {})):
        assert words in client.post("/v1/verify?writer=ana", data=body).json()["detail"]
    table = "\n".join(f"{x},{-y}" for x, y in zip(reference.x, reference.y, strict=True))
    read = client.post("/v1/verify?writer=ana&columns=x,y&rate=100&flip_y=true", content=table)
    assert read.json()["reason"] == "replay"


def test_enrolment_shows_progress_and_never_silently_changes_a_writer(client, store, key):
    clerk = key("enroll")
    steps = [client.enroll("ben", [each], clerk, expected=4).json() for each in signatures(BEN, 4)]
    assert [(each["remaining"], each["ready"]) for each in steps] == [
        (3, False), (2, False), (1, True), (0, True),
    ]  # fmt: skip
    intruder = signatures(STRANGER, 3)
    assert problem(client.enroll("ben", intruder, clerk)) == (409, "already_enrolled")
    assert problem(client.enroll("ben", intruder, clerk, device="b")) == (409, "already_enrolled")
    assert problem(client.enroll("ben", intruder, clerk, replace=True)) == (403, "forbidden")
    assert list(store.references("ben").values()) == signatures(BEN, 4)
    client.enroll("ben", intruder, replace=True).raise_for_status()
    assert list(store.references("ben").values()) == intruder


def test_the_reference_at_fault_is_named(client):
    copied = client.enroll("ben", [*signatures(BEN, 2), signed(BEN, 0)])
    assert (*problem(copied), copied.json()["position"]) == (422, "enrollment_refused", 2)
    files = [*form(signatures(BEN, 1)), ("signature", ("scan.png", b"\x89PNG"))]
    unread = client.post("/v1/enroll?writer=ben", files=files)
    assert (*problem(unread), unread.json()["position"]) == (422, "format_error", 1)
    assert "scan.png" in unread.json()["detail"]


def test_references_are_added_listed_and_removed_and_a_writer_is_erased(client):
    added = client.post("/v1/references?writer=ana", files=form([signed(ANA, 5)])).json()
    gone = ",".join(added["references"][:2])
    assert client.delete(f"/v1/references?writer=ana&ids={gone}").status_code == 204
    left = client.get("/v1/references?writer=ana").json()
    assert list(map(from_document, left.values())) == signatures(ANA, 6, 2)
    (status,) = client.get("/v1/writers").json()
    assert client.delete("/v1/writer?writer=ana").json() == {"id": status["id"]}
    assert problem(client.verify("ana", signed(ANA, 6))) == (404, "unknown_writer")


def test_a_lock_is_configured_and_lifted_and_a_probe_is_kept(client):
    for wrong in ({"self": 1}, {"store": 1}, {"probe_days": -1}, {"probe_days": True}):
        assert client.patch("/v1/policy", json=wrong).status_code == 422
    assert client.patch("/v1/policy", json={"lockout_after": 1, "probe_days": 1}).is_success
    disputed = client.verify("ana", signed(STRANGER, 0)).json()
    locked = client.verify("ana", signed(ANA, 5)).json()
    assert (locked["reason"], locked["score"]) == ("locked", None)
    assert 0 < locked["retry_after"] <= 30
    assert client.post("/v1/unlock?writer=ana").status_code == 204
    assert client.verify("ana", signed(ANA, 5)).json()["accepted"]
    assert paraph.loads(client.get(f"/v1/probes/{disputed['id']}").content) == signed(STRANGER, 0)


def test_a_retry_gets_its_first_answer_and_nobody_elses(client, key):
    once = {"Idempotency-Key": "order-17"}
    first = client.verify("ana", signed(ANA, 5), once).json()
    assert first["accepted"]
    assert client.verify("ana", signed(ANA, 5), once).json() == first
    assert problem(client.verify("ana", signed(ANA, 6), once)) == (409, "idempotency_conflict")
    assert client.verify("ana", signed(ANA, 5), once | key("admin")).json()["reason"] == "replay"
    answers = [client.enroll("ben", signatures(BEN, 3), {"Idempotency-Key": "e"}) for _ in "12"]
    assert answers[0].raise_for_status().json() == answers[1].json()


def test_names_stay_text_in_queries_and_spreadsheets(client):
    names = ["..", "a/b?c=d&e#f%41+", "=1+1", "x;@y", "'; DROP TABLE paraph_writers; --", "李 ا"]  # noqa: RUF001
    for name in names:
        client.enroll(name, [signed(BEN, 0)]).raise_for_status()
        assert client.get("/v1/writer", params={"writer": name}).json()["writer"] == name
    sheet = client.get(f"/v1/audit.csv?limit={len(names)}").content.decode("utf-8-sig")
    cells = [row["writer"] for row in csv.DictReader(io.StringIO(sheet))][::-1]
    assert cells == [*names[:2], "'=1+1", "x;'@y", "'; DROP TABLE paraph_writers;' --", names[5]]
    for query in ("writer=Jos%E9", "writer=ana&writer=ben", "writer=a%00", ""):
        assert problem(client.get(f"/v1/writer?{query}")) == (422, "invalid_argument")


def test_a_zip_is_enrolled_with_a_list_of_refusals(client, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "/nowhere")  # Ink goes to no temporary file.
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for writer, seed, count in (("ben", BEN, 3), ("cy", STRANGER, 1)):
            for n in range(count):
                files.writestr(f"{writer}/{n}.json", dumps(signed(seed, n)))
    report = client.post("/v1/enroll-all", content=archive.getvalue()).raise_for_status().json()
    assert [[each["writer"] for each in report[part]] for part in ("enrolled", "refused")] == [
        ["ben"], ["cy"],
    ]  # fmt: skip
    assert problem(client.post("/v1/enroll-all", content=b"no zip")) == (422, "corpus_error")


def test_a_downloaded_backup_restores(client, tmp_path):
    (tmp_path / "backup").write_bytes(client.get("/v1/backup").content)
    assert restore(tmp_path / "backup", tmp_path / "new.db") == 1
    with opened(tmp_path / "new.db") as restored:
        assert list(restored.references("ana").values()) == signatures(ANA, 5)


@pytest.mark.parametrize("path", ["/nowhere", "/static/../app.py", "/docs"])
def test_what_is_not_there_is_a_problem_too(client, path):
    assert problem(client.get(path)) == (404, "not_found")
