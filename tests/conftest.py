import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

CORPORA = Path(os.environ.get("PARAPH_CORPORA") or Path(__file__).parents[2] / "shared/corpora")


def _present(folder):
    if not folder.is_dir():
        pytest.skip(f"{folder.name} are not part of the project: set PARAPH_CORPORA")
    return folder


@pytest.fixture(scope="session")
def corpora():
    return _present(CORPORA)


@pytest.fixture(scope="session")
def samples():
    return _present(CORPORA.parent / "samples")


@pytest.fixture(autouse=True)
def _private_folders(tmp_path_factory, monkeypatch):
    """Keep every test away from the developer's own store and key."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("PARAPH_STORE", str(home / "signatures.db"))
    monkeypatch.delenv("PARAPH_KEY", raising=False)
