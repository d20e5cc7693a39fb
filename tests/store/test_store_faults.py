from concurrent.futures import ProcessPoolExecutor

import pytest
from store import faults
from store.kit import forking


def in_a_child(function, *arguments):
    """A limit on the size of files would hit pytest's own too."""
    with ProcessPoolExecutor(1, mp_context=forking) as pool:
        return pool.submit(function, *arguments).result()


def test_a_kill_loses_nothing_that_was_acknowledged(location):
    assert faults.kill_during_writes(location, kills=4).total() == 4


def test_a_failure_at_any_statement_changes_nothing(location):
    assert faults.fail_each_statement(location) > 60


def test_a_failure_at_any_file_write_changes_nothing(tmp_path):
    assert in_a_child(faults.fail_each_file_write, tmp_path / "s.db") > 40


def test_the_store_carries_on_after_a_full_disk(tmp_path):
    assert in_a_child(faults.fill_disk, tmp_path / "s.db") > 1


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_the_store_carries_on_after_postgres_crashes(postgres):
    assert faults.restart_postgres(postgres, restarts=1) >= 4
