"""Make the generated store that every later release must still open.

    PYTHONPATH=tests python -m store.make_fixture

Run it once for each new version of the schema, and keep the earlier files.
"""

import gzip
import tempfile
from pathlib import Path

from store.kit import ANA, BEN, HIGH, LOW, Clock, opened, signatures, signed

from paraph.store import schema

FIXTURES = Path(__file__).with_name("fixtures")


def fill(store):
    store.configure(probe_days=30, lockout_after=2)
    _, secret = store.api_keys.create(["verify"], "shop")
    first = store.enroll("Zoë", signatures(ANA, 4), device="desk").references[0]
    store.verify("Zoë", signed(ANA, 5), threshold=LOW, context="order 17", idempotency_key="k")
    store.remove_references("Zoë", [first])
    store.enroll("李明", [signed(BEN, 0)], expected=4)
    store.enroll("gone", [signed(BEN, 1)])
    store.erase("gone")
    store.verify("Zoë", signed(BEN, 0), threshold=HIGH, context=secret)  # For tests to try.


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with opened(Path(folder, "s.db"), clock=Clock()) as store:
            fill(store)
        FIXTURES.mkdir(exist_ok=True)
        content = gzip.compress(Path(folder, "s.db").read_bytes(), mtime=0)
        (FIXTURES / f"version-{schema.VERSION}.db.gz").write_bytes(content)
