"""Put real services on loopback through kills, PostgreSQL crashes and a race between replicas.

    python benchmarks/recovery.py [--kills 40]

It stops with an AssertionError if an acknowledged enrolment is lost, or any is half written.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from server import recovery
from store.postgres import Postgres

from paraph.cli.common import print_table

RESULT = "{:,} enrolments acknowledged after {:,} retries; none lost or half written"
CRASHES = 5


def measure(server, folder, kills):
    counts = recovery.kill_workers(folder / "signatures.db", kills)
    yield f"{kills} workers killed with SIGKILL, on SQLite", RESULT.format(*counts)
    location = server.new_database()
    with recovery.replicas(location) as pair:
        reasons = recovery.one_signature_at_once(pair)
        assert reasons == {"match": 1, "replay": 49}
        race = f"{reasons['match']} accepted, {reasons['replay']} replays"
        yield "One signature 50 times at once, to two replicas on one PostgreSQL", race
        counts = recovery.restart_postgres(pair[0], location, server, CRASHES)
        yield f"PostgreSQL crashed and restarted {CRASHES} times", RESULT.format(*counts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=40)
    kills = parser.parse_args().kills
    with Postgres() as server, TemporaryDirectory() as folder:
        print_table(("Fault", "Result"), list(measure(server, Path(folder), kills)))
