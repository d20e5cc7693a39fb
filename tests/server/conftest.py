import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from server.live import Client, Service, bearer, in_thread
from store.kit import ANA, KEY, opened, signatures
from store.postgres import Postgres

from paraph.server.app import create_app
from paraph.server.settings import Settings


@pytest.fixture
def store(tmp_path, monkeypatch):
    """A store with the default method, in which "ana" is enrolled."""
    monkeypatch.setenv("PARAPH_KEY", KEY)
    with opened(tmp_path / "signatures.db", method=None) as store:
        store.enroll("ana", signatures(ANA, 5))
        yield store


@pytest.fixture
def key(store):
    """Make a key with some scopes, and return its header."""
    return lambda *scopes: bearer(store.api_keys.create(scopes)[1])


@pytest.fixture
def client_with(store, key):
    """Make an administrator's client of a service in this process, with some settings."""

    @contextmanager
    def make(**settings):
        app = create_app(Settings(store.database.name, **settings))
        with in_thread(app) as url, Client(url, key("admin")) as client:
            yield client

    return make


@pytest.fixture
def client(client_with):
    with client_with() as client:
        yield client


@pytest.fixture(scope="package")
def service(tmp_path_factory):
    """`paraph serve` at its first start, with no configuration."""
    home = tmp_path_factory.mktemp("service")
    folders = {"XDG_DATA_HOME": str(home / "data"), "XDG_CONFIG_HOME": str(home / "config")}
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PARAPH_STORE", "PARAPH_KEY"):
            patch.delenv(name, raising=False)
        starting = Service("--workers", Settings.workers, environment=folders)
    with starting as service:
        yield service


@pytest.fixture(scope="module")
def postgres():
    with Postgres(fsync=False) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "these tests need Chromium on PATH: `make test` installs it"
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def page(browser):
    """A tab, which fails the test if a script throws or anything comes from another host."""
    faults = []
    with browser.new_context(viewport={"width": 1100, "height": 900}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield page
    assert not faults
