"""A private PostgreSQL server, reached by a socket in its own folder."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg


class Postgres:
    def __init__(self, fsync=True):
        """With no `fsync` it is quicker, and still survives its own crash."""
        self._fsync = fsync
        self.folder = Path(tempfile.mkdtemp(prefix="paraph-pg-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        self._names = (f"store_{number}" for number in itertools.count())
        self.own(self.folder)

    def __enter__(self):
        self._run("initdb", "--username=paraph", "--auth=trust", "--no-sync", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-c listen_addresses='' -c fsync={self._fsync} -k {self.folder}"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "-o", options)

    def crash(self):
        """Stop with no checkpoint, so that the next start must recover."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self, options=""):
        name = next(self._names)
        self.execute(f"CREATE DATABASE {name} {options}")
        return self._url(name)

    def execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def own(self, folder):
        if self._user:
            shutil.chown(folder, self._user)

    def _url(self, database):
        return f"postgresql://paraph@/{database}?host={self.folder}"

    def _run(self, program, *arguments):
        debian = max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None)
        if not (path := debian or shutil.which(program)):
            raise RuntimeError("these tests need PostgreSQL's server: `make test` installs it")
        subprocess.run(
            [path, *arguments],
            env={"PGDATA": str(self.folder / "data"), "LC_ALL": "C"},
            user=self._user,
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )
