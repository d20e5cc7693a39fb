"""What the store's tests share."""

import multiprocessing
from functools import cache

from paraph.store import open_store, schema
from paraph.synthesis import Writer

KEY = "a-key-for-tests-that-guards-nothing"
METHOD = "tolerance"  # It starts no threads, so a process that has used it can be forked.
LOW = -1000.0  # A threshold that any signature reaches, so that no test leans on a score.
HIGH = 1000.0
ANA, BEN, STRANGER = 1, 2, 4  # Seeds.

forking = multiprocessing.get_context("fork")


@cache
def signed(seed, number):
    return Writer(seed).sign(number)


def signatures(seed, stop, start=0):
    return [signed(seed, number) for number in range(start, stop)]


def opened(location, **options):
    return open_store(location, **{"method": METHOD, "key": KEY} | options)


def dump(store):
    """Return every row of every table."""
    with store.database.snapshot() as connection:
        return {
            table.name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for table in schema.metadata.sorted_tables
        }


def execute(store, statement):
    with store.database.writing() as connection:
        connection.execute(statement)


class Clock:
    def __init__(self):
        self.now = 1.8e9

    def __call__(self):
        return self.now
