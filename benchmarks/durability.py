"""Put the store through kills, failed writes, a full disk and server crashes, on both databases.

    python benchmarks/durability.py [--kills 200] [--small-disk FOLDER]

It stops with an AssertionError if anything acknowledged is lost, or anything is half written.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from store import faults
from store.kit import ANA, LOW, opened, signatures, signed
from store.postgres import Postgres

from paraph.cli.common import print_table


def kills(location, count):
    fates = faults.kill_during_writes(location, count)
    return f"{count} kills: {fates['rolled back']} rolled back, {fates['committed']} committed"


def one_signature_at_once(location):
    with opened(location) as store:
        store.enroll("ana", signatures(ANA, 4))
    probe = signed(ANA, 5)
    reasons = faults.at_once(
        location, lambda store, _: store.verify("ana", probe, threshold=LOW).reason, 2, 25
    )
    assert reasons == {"match": 1, "replay": 49}
    return f"{reasons['match']} accepted, {reasons['replay']} replays"


def full_disks(server, folder, small_disk):
    if small_disk is None:
        faults.fill_disk(folder / "full.db")
        return "recovered (a file size limit)", "not run: needs --small-disk"
    with TemporaryDirectory(dir=small_disk) as place:
        faults.fill_disk(Path(place, "full.db"), place)
    with TemporaryDirectory(dir=small_disk) as place:
        server.own(place)
        server.execute(f"CREATE TABLESPACE small LOCATION '{place}'")
        faults.fill_disk(server.new_database("TABLESPACE small"), place)
        server.execute("CHECKPOINT")
    return "recovered", "recovered (its tables' disk)"


def measure(server, folder, options):
    def both(name):
        return folder / f"{name}.db", server.new_database()

    yield "SIGKILL inside a write", *(kills(each, options.kills) for each in both("kills"))
    failures = map(faults.fail_each_statement, both("statements"))
    yield "Each statement and commit failed in turn", *(f"{n} failures" for n in failures)
    refused = faults.fail_each_file_write(folder / "writes.db")
    yield "Each page's write refused in turn", f"{refused} failures", "-"
    enrolled = faults.restart_postgres(server, restarts=5)
    yield "The server crashed under load", "-", f"5 crashes, {enrolled} enrolments"
    yield "One signature 50 times at once, two processes", *map(one_signature_at_once, both("race"))
    yield "A full disk, then room again", *full_disks(server, folder, options.small_disk)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument(
        "--small-disk", type=Path, help="a scratch file system of 32 to 256 MB, which gets filled"
    )
    options = parser.parse_args()
    with Postgres() as server, TemporaryDirectory() as folder:
        rows = list(measure(server, Path(folder), options))
    print_table(("Fault", "SQLite", "PostgreSQL"), rows)
    print("\nNothing acknowledged was lost, and nothing was half written.")
