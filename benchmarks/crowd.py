"""Large stores of generated writers, built cheaply and kept between runs of gallery.py.

The first 10,000 writers come straight from `paraph.synthesis`. Each later one signs the first half
of one of those and the second half of another, which takes a tenth of the time.
"""

import shutil
import sys
from functools import cache

import numpy as np
import sqlalchemy as sa
from timing import ROOT

from paraph import Signature, open_store
from paraph.store import changes, schema, templates
from paraph.store.records import Record, Roll
from paraph.store.sealing import Cipher, random_id
from paraph.synthesis import Writer

FOLDER = ROOT / ".gallery_cache"
REFERENCES = 5
_KEY = "a-key-for-benchmarks-that-guards-nothing"
_ORIGINALS = 10_000
_BATCH = 500  # Writers to a transaction.


def opened(path, method=None, **options):
    return open_store(path, method, key=_KEY, **options)


def name(number):
    return f"generated {number}"


def references(number):
    turn, first = divmod(number, _ORIGINALS)
    pairs = zip(_original(first), _original((first + turn) % _ORIGINALS), strict=True)
    return [_signature(_spliced(start, end) if turn else start) for start, end in pairs]


def probe(number, attempt):
    """Return a further signature of one of the first 10,000 writers."""
    return _signature(_digitized(Writer(number).sign(attempt, sitting=1)))


def built(size):
    """Return the path of a store of so many writers, with no summaries that it did not have."""
    path = FOLDER / f"{size}.db"
    smaller = [int(each.stem) for each in FOLDER.glob("*.db") if int(each.stem) < size]
    if smaller and not path.exists():
        copy(FOLDER / f"{max(smaller)}.db", path.with_suffix(".part")).replace(path)
    with opened(path) as store:
        with store.database.reading() as connection:
            present = connection.scalar(sa.select(sa.func.count()).select_from(schema.writers))
        for start in range(present, size, _BATCH):
            numbers = range(start, min(start + _BATCH, size))
            insert(store, {name(number): references(number) for number in numbers})
            if numbers.stop == size or not numbers.stop % _ORIGINALS:
                print(f"built {numbers.stop:,} of {size:,} writers", file=sys.stderr)
    _original.cache_clear()
    return path


def copy(source, target):
    with opened(source) as store, store.database.reading() as connection:
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    return shutil.copyfile(source, target)


def insert(store, writers):
    """Store writers as `enroll` would, but in one commit, unchecked and not yet summarised."""
    records = [Record(random_id(), writer, Cipher.random()) for writer in writers]
    with store.database.writing() as connection:
        for record in records:
            own = {random_id(): reference for reference in writers[record.name]}
            store.insert(connection, record)
            store.save_rolls(connection, record, [Roll(None, list(own), False, 0)])
            templates.write_references(connection, record, own)
        changes.announce(connection, [record.id for record in records])


@cache
def _original(seed):
    return [_digitized(signature) for signature in Writer(seed).signatures(REFERENCES)]


def _digitized(signature):
    """Return rows of x, y, time, stroke and pressure, in a tablet's whole units."""
    rows = signature.x, signature.y, signature.t, signature.stroke, signature.pressure
    return np.rint(np.array(rows) * [[100], [100], [1000], [1], [1023]]).astype(np.int32)


def _spliced(first, second):
    start, end = first[:, : first.shape[1] // 2], second[:, second.shape[1] // 2 :].copy()
    end[:4] += start[:4, -1:] - end[:4, :1]  # The pen carries on from where it is.
    return np.hstack((start, end[:, 1:]))


def _signature(rows):
    x, y, milliseconds, stroke, pressure = rows
    return Signature(x, y, milliseconds / 1000, pressure, stroke)
