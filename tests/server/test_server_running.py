"""`paraph serve` as a process: starting, stopping, and recovering."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from server import recovery
from server.live import Service, bearer, in_thread, wait_until
from store.kit import ANA, KEY, METHOD, dump, opened, signatures, signed

from paraph.errors import InvalidArgument
from paraph.formats import dumps
from paraph.server import app
from paraph.server.running import serve
from paraph.server.settings import Settings
from paraph.server.welcome import welcoming


def test_it_starts_with_no_configuration_and_the_links_key_is_no_administrator(service):
    page_key = service.link.partition("#")[2]
    scopes = service.client.get("/v1/key", headers=bearer(page_key)).json()["scopes"]
    assert scopes == ["enroll", "verify", "identify"]
    assert "Back it up" in service.log
    assert service.key not in service.log


@pytest.mark.parametrize(
    ("terminal", "asked", "has_key"),
    [(True, None, True), (False, None, False), (False, True, True), (True, False, False)],
)
def test_a_later_link_has_a_key_only_where_no_log_keeps_it(
    store, capsys, monkeypatch, terminal, asked, has_key
):
    def printed_key():
        return capsys.readouterr().out.partition("#")[2].strip()

    killed = welcoming(store, "http://localhost/", None)
    killed.__enter__()
    stale = printed_key()
    assert store.api_keys.authenticate(stale)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    with welcoming(store, "http://localhost/", asked):
        fresh = printed_key()
        assert bool(store.api_keys.authenticate(fresh)) == bool(fresh) == has_key
        assert not store.api_keys.authenticate(stale)
    assert not store.api_keys.authenticate(fresh)


def test_a_bad_setting_makes_no_store():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InvalidArgument, match="already in use"):
            serve(Settings(), port=port)
        with pytest.raises(InvalidArgument, match="security"):
            serve(Settings(security="high"), port=port)
        with pytest.raises(InvalidArgument, match="certificate"):
            serve(Settings(), port=port, tls_cert=Path("missing.pem"))
    assert not Path(os.environ["PARAPH_STORE"]).exists()


def test_over_https_a_request_under_way_is_answered_before_it_stops(tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost"
    subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True)
    with Service("--tls-cert", certificate, "--tls-key", key, "--queue", 1) as service:
        client = service.client
        client.enroll("ana", signatures(ANA, 5)).raise_for_status()

        def slowly(body):
            yield body[:100]
            wait_until(lambda: client.get("/v1/key").status_code == 503)
            service.process.terminate()
            wait_until(lambda: not recovery.listens(service.port))
            yield body[100:]

        answer = client.post("/v1/verify?writer=ana", content=slowly(dumps(signed(ANA, 5))))
        client.close()
        assert (answer.url.scheme, answer.json()["accepted"]) == ("https", True)
        assert service.process.wait(60) == 0
        assert json.loads(service.log.splitlines()[-1])["decision"] == answer.json()["id"]
    with opened(None) as store:
        assert not store.api_keys.authenticate(service.link.partition("#")[2])


def test_several_workers_close_the_port_while_they_finish():
    with Service("--workers", 2) as service:
        headers = (
            f"Authorization: Bearer {service.key}\r\nContent-Length: 2\r\nExpect: 100-continue"
        )
        with socket.create_connection(("127.0.0.1", service.port), 20) as slow:
            slow.sendall(f"POST /v1/identify HTTP/1.1\r\nHost: a\r\n{headers}\r\n\r\n".encode())
            assert slow.recv(100).startswith(b"HTTP/1.1 100")
            service.process.terminate()
            wait_until(lambda: not recovery.listens(service.port), seconds=20)
            slow.sendall(b"{}")
            assert slow.recv(100).startswith(b"HTTP/1.1 422")
        assert service.process.wait(60) == 0


def test_several_workers_stop_when_their_terminal_closes():
    with Service("--workers", 2) as service:
        service.process.send_signal(signal.SIGHUP)
        wait_until(lambda: not recovery.listens(service.port), seconds=20)


def test_a_service_that_nobody_asks_still_deletes_what_has_expired(tmp_path, monkeypatch):
    monkeypatch.setattr(app, "_SWEEP_SECONDS", 0.01)
    monkeypatch.setenv("PARAPH_KEY", KEY)
    with opened(tmp_path / "s.db", clock=lambda: 1e9) as old:
        old.configure(probe_days=1)
        assert dump(old)["paraph_audit"]
        with in_thread(app.create_app(Settings(str(tmp_path / "s.db"), METHOD))):
            wait_until(lambda: not dump(old)["paraph_audit"], seconds=20)


def test_killed_workers_are_replaced_and_lose_nothing(tmp_path):
    _, retries = recovery.kill_workers(tmp_path / "signatures.db", kills=1)
    assert retries


def test_two_replicas_accept_a_signature_once_and_outlive_their_database(postgres):
    location = postgres.new_database()
    with recovery.replicas(location) as pair:
        assert recovery.one_signature_at_once(pair) == {"match": 1, "replay": 49}
        recovery.restart_postgres(pair[0], location, postgres, restarts=1)
        assert pair[1].client.get("/readyz").is_success
