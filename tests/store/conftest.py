from contextlib import closing

import pytest
from store.kit import ANA, Clock, opened, signatures
from store.postgres import Postgres

from paraph.store.database import Database


@pytest.fixture(scope="session")
def postgres():
    with Postgres(fsync=False) as server:
        yield server


@pytest.fixture(scope="session")
def _reused_database(postgres):
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """A place with no store yet, on each database in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "store" / "signatures.db")
    url = request.getfixturevalue("_reused_database")
    with closing(Database(url)) as database, database.writing() as connection:
        connection.exec_driver_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return url


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def empty(location, clock):
    with opened(location, clock=clock) as store:
        yield store


@pytest.fixture
def store(empty):
    """A store in which "ana" is enrolled from her first four signatures."""
    empty.enroll("ana", signatures(ANA, 4))
    return empty
