"""Keys, scopes and limits, and what a caller must not learn."""

import json
import logging
import re
import socket

import pytest
from server.live import bearer, wait_until
from store.kit import ANA, BEN, STRANGER, signatures, signed

from paraph.formats import dumps
from paraph.server.routes.deciding import REJECTION_SECONDS
from paraph.server.telemetry import JsonFormatter
from paraph.store import Scope, Store


def begin(client, length):
    """Send a verification's headers, and none of its body."""
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)
    key = client.headers["authorization"]
    head = f"POST /v1/verify?writer=ana HTTP/1.1\r\nHost: x\r\nAuthorization: {key}\r\n"
    connection.sendall(f"{head}Content-Length: {length}\r\n\r\n".encode())
    return connection


def test_every_route_needs_a_key_with_its_scope(client, key):
    holders = {scope: key(scope) for scope in Scope if scope is not Scope.ADMIN}
    made = client.post("/v1/keys", json={"scopes": ["admin"]}).json()
    assert client.get("/v1/key", headers=bearer(made["secret"])).is_success
    assert client.delete(f"/v1/keys/{made['id']}").status_code == 204
    strangers = [{"Authorization": ""}, bearer("paraph_0_0"), bearer(made["secret"])]
    allowed = {scope: set() for scope in (*holders, None)}
    for path, operations in client.get("/openapi.json").json()["paths"].items():
        for method in operations:
            for scope, headers in (*holders.items(), *((None, each) for each in strangers)):
                status = client.request(method, path, headers=headers, content="{").status_code
                if status != (403 if scope else 401):
                    allowed[scope].add(f"{method} {path}")
    assert allowed.pop(None) == {"get /healthz", "get /readyz"}
    common = {"get /healthz", "get /readyz", "get /v1/key"}
    assert {scope: routes - common for scope, routes in allowed.items()} == {
        "enroll": {"post /v1/enroll", "get /v1/writer"},
        "verify": {"post /v1/verify"},
        "identify": {"post /v1/identify"},
        "monitor": {"get /metrics"},
    }


def test_a_key_that_only_identifies_learns_the_name_and_no_score(client, key):
    kiosk, back_end = key("identify"), key("identify", "verify")
    for seed, writer in ((ANA, "ana"), (STRANGER, None)):
        told, whole = (
            client.post("/v1/identify", content=dumps(signed(seed, 6)), headers=each).json()
            for each in (kiosk, back_end)
        )
        assert told == {"writer": writer, "candidates": [], "id": told["id"], "context": None}
        assert whole["candidates"][0]["writer"] == "ana"


def test_a_key_that_only_verifies_cannot_tell_who_is_enrolled(client, store, key):
    till, probe = key("verify"), signed(STRANGER, 0)
    store.enroll("unfinished", signatures(BEN, 1))
    store.enroll("locked", signatures(BEN, 3))
    for other in signatures(STRANGER, 5):
        store.verify("locked", other)
    accepted = client.verify("ana", signed(ANA, 5), till).json()
    assert accepted == {"id": accepted["id"], "accepted": True, "context": None}

    def learned(writer, **query):
        once = till | {"Idempotency-Key": writer + str(query)}
        first, again = (client.verify(writer, probe, once, **query) for _ in "12")
        assert first.json() == again.json()
        assert store.audit(id=first.json()["id"])
        assert (
            first.elapsed.total_seconds() > REJECTION_SECONDS - 0.002
        )  # The loop's clock is coarse.
        return [
            (first.status_code, len(first.content), first.json() | {"id": ""}),
            client.verify(writer, signed(STRANGER, 1), once, **query).json(),
            client.verify(writer + "2", probe, once, **query).json(),
            client.verify(writer, probe.replace(t=None), till, **query).json(),
            client.post("/v1/verify", params={"writer": writer}, headers=till).json(),
        ]

    usual = learned("ana")
    assert usual[0][2] == {"id": "", "accepted": False, "context": None}
    assert [each["status"] for each in usual[1:]] == [409, 409, 422, 422]
    assert learned("nobody") == learned("unfinished") == learned("locked") == usual
    assert learned("ana", device="phone") == usual


def test_the_security_level_is_the_servers(client_with):
    with client_with(security="strict") as client:
        assert client.verify("ana", signed(ANA, 5)).json()["threshold"] == 2
        assert client.verify("ana", signed(ANA, 6), security="lenient").status_code == 422
        assert client.verify("ana", signed(ANA, 6), threshold=-9).status_code == 422


def test_a_large_body_is_refused_before_it_is_read(client_with):
    with client_with(max_body_mb=1) as client:
        with begin(client, 2**20 + 1) as connection:
            assert b" 413 " in connection.recv(100)
        unannounced = client.post("/v1/verify?writer=ana", content=iter([b" " * 2**16] * 17))
        assert unannounced.status_code == 413


def test_each_key_has_its_own_rate(client_with, key):
    with client_with(rate_limit=2) as client:
        wait_until(lambda: any(client.get("/v1/key").status_code == 429 for _ in range(9)))
        assert client.get("/v1/key", headers=key("verify")).is_success
        wait_until(lambda: client.get("/v1/key").is_success)


def test_a_full_queue_answers_503_until_there_is_room(client_with):
    with client_with(queue=1) as client:
        with begin(client, 10) as waiting:
            wait_until(lambda: client.get("/healthz").is_success)
            busy = client.get("/v1/key")
            assert (busy.status_code, busy.headers["retry-after"]) == (503, "1")
            waiting.close()
        wait_until(lambda: client.get("/v1/key").is_success)


@pytest.mark.parametrize("origins", [(), ("https://shop.example",)])
def test_cors_is_closed_unless_configured(client_with, origins):
    with client_with(cors_origins=origins) as client:
        for origin in ("https://shop.example", "https://other.example"):
            asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
            for method in ("OPTIONS", "POST"):
                answer = client.request(method, "/v1/verify", headers=asking)
                assert ("access-control-allow-origin" in answer.headers) == (origin in origins)
                assert "set-cookie" not in answer.headers


def test_logs_and_metrics_hold_no_name_ink_or_key_even_after_a_fault(client, caplog, monkeypatch):
    def fail(_, writer, probe, **__):
        raise ValueError(writer, dumps(probe))

    caplog.set_level(logging.INFO, "paraph")
    decision = client.verify("ana", signed(ANA, 5), context="order 17").json()
    client.verify("Zo\u00eb", signed(ANA, 5))
    monkeypatch.setattr(Store, "verify", fail)
    fault = client.verify("Zo\u00eb", signed(ANA, 6))
    assert (fault.status_code, fault.json()["code"]) == (500, "fault")
    metrics = client.get("/metrics").text
    assert 'paraph_requests_total{route="/v1/verify",status="404"}' in metrics
    lines = [JsonFormatter().format(record) for record in caplog.records]
    assert not re.search(r"\bana\b", "".join([*lines, metrics]))
    assert json.loads(lines[0])["decision"] == decision["id"]
    assert json.loads(lines[2])["request"] == fault.headers["x-request-id"]
    for secret in ("Zo", "order", str(signed(ANA, 6).x[3]), client.headers["authorization"][-48:]):
        assert secret not in "".join([*lines, metrics, fault.text])
