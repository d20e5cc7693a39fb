import threading

from server.live import wait_until
from store.kit import ANA, signed

from paraph.formats import dumps
from paraph.store import identifying, summaries


def test_a_new_model_gets_ready_by_itself_and_says_so_until_then(
    client_with, key, store, monkeypatch
):
    seal, begun, allowed = summaries.seal, threading.Event(), threading.Event()

    def held_up(*arguments):
        begun.set()
        allowed.wait(60)
        return seal(*arguments)

    monkeypatch.setattr(summaries, "seal", held_up)
    monkeypatch.setattr(identifying, "WAITED_FOR", 0)
    with client_with(method="tolerance") as client:
        searcher = key("identify")

        def identify():
            return client.post("/v1/identify", content=dumps(signed(ANA, 6)), headers=searcher)

        assert begun.wait(60)
        early = identify()
        assert (early.status_code, early.json()["code"]) == (503, "not_ready")
        assert "not ready" in early.json()["detail"]
        assert early.headers["retry-after"]
        assert client.get("/readyz").status_code == 200
        assert client.verify("ana", signed(ANA, 5)).status_code == 200
        allowed.set()
        wait_until(lambda: identify().status_code == 200)
        assert identify().json()["writer"] == "ana"
