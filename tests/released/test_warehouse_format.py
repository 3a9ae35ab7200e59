"""The warehouse's tables are part of its format: a change to them needs a new version, and a migration."""

import tarfile
from pathlib import Path

from etl.store.migration import COLUMNS
from etl.store.warehouse import FORMAT_VERSION, open_warehouse
from etl.workspace import Workspace

HERE = Path(__file__).parent


def tables(home):
    with open_warehouse(Workspace(home)) as con:
        columns = con.execute(COLUMNS).fetchall()
    names = dict.fromkeys(table for table, _, _ in columns)
    return [
        f"{name}: " + ", ".join(f"{column} {kind}" for table, column, kind in columns if table == name)
        for name in names
    ]


def test_a_new_warehouse_has_the_tables_of_its_format(home):
    assert tables(home) == (HERE / f"warehouse_format_{FORMAT_VERSION}.txt").read_text(encoding="utf-8").splitlines()


def test_a_migrated_warehouse_has_the_tables_of_a_new_one(tmp_path):
    with tarfile.open(HERE / "workspace.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    assert tables(tmp_path / "home") == tables(tmp_path / "new")
