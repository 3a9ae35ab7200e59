import os
import shutil
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

from tests.support import configure_export, write_rows

PASSWORD = "hunter2-secret"
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


@dataclass(frozen=True)
class Server:
    """A PostgreSQL of the tests' own, on loopback."""

    programs: Path
    folder: Path
    port: int

    def call(self, program, *arguments):
        user = {"user": "nobody"} if AS_ROOT else {}  # PostgreSQL refuses to run as root.
        command = [self.programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **user)

    def create(self):
        (self.folder / "password").write_text(PASSWORD, encoding="utf-8")
        if AS_ROOT:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        options = "--username=admin --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync"
        self.call("initdb", *options.split())
        settings = f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = off\n"
        (self.folder / "data" / "postgresql.conf").write_text(settings, encoding="utf-8")

    def start(self):
        self.call("pg_ctl", "start", "--log", "log")

    def stop(self):
        self.call("pg_ctl", "stop", "--mode", "immediate")

    def url(self, database, user="admin", password=PASSWORD):
        return f"postgresql://{user}:{password}@127.0.0.1:{self.port}/{database}"


@pytest.fixture(scope="session")
def server():
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *filter(None, [shutil.which("initdb")])]
    if not found:
        pytest.skip("PostgreSQL is not installed.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users.
        server = Server(Path(found[0]).parent, Path(folder), port)
        server.create()
        server.start()
        yield server
        server.stop()


@dataclass(frozen=True)
class Database:
    server: Server
    name: str

    def connect(self, user="admin"):
        return psycopg.connect(self.server.url(self.name, user), autocommit=True)

    def __call__(self, query, user="admin"):
        with self.connect(user) as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else None

    def new_user(self):
        name = f"user_{uuid4().hex}"
        self(f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'")
        return name


@pytest.fixture
def database(server, monkeypatch):
    name = f"test_{uuid4().hex}"
    Database(server, "postgres")(f"CREATE DATABASE {name}")
    monkeypatch.setenv("AFQI_POSTGRES", server.url(name))
    return Database(server, name)


@pytest.fixture(scope="session")
def finished_night(afqi_at, tmp_path_factory):
    home = tmp_path_factory.mktemp("publish") / "home"
    texts = [
        "Één opname voor paroxismale VKF. CHA2DS2-VASc 3. Geen diabetes.",
        "Opname voor pneumonie. Moeder had hypertensie.",
        "Opname voor VKF.\n" + "lange zin " * 60 + "met hartfalen " + "en verder " * 60,
    ]
    rows = [
        {"note_id": f"n{at}", "patient_id": f"00{at}", "text": text, "department": department, "icd_codes": "J18.9"}
        | {"discharge_date": "2021-03-04"}
        for at, (text, department) in enumerate(zip(texts, ("=1+1", "Cardiología", 'Cardio, "B"\n\\.\n'), strict=True))
    ]
    configure_export(home, "export.csv", "max_age_days = 0\n")
    write_rows(home / "export.csv", rows)
    afqi_at(home, "run")
    return home


@pytest.fixture
def night(finished_night, home):
    """A workspace after one run on three letters."""
    return shutil.copytree(finished_night, home)
