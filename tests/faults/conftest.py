import multiprocessing
import shutil
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars as pl
import pytest

from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace
from tests.support import RESULT_TABLES, configure_export, letters, results, write_rows


@dataclass
class TwoNights:
    """A workspace after one night and one review, whose source has grown since."""

    template: Path
    first: dict
    second: dict

    def copy_to(self, home):
        shutil.copytree(self.template, home, dirs_exist_ok=True)

    def assert_whole(self, home):
        """Each file is one of the two nights, and the database is one of them throughout."""
        files = results(home)
        assert [table for table in RESULT_TABLES if files[table] not in (self.first[table], self.second[table])] == []
        with duckdb.connect(home / "published" / "afqi.duckdb", read_only=True) as con:
            assert results(home, lambda _, table: con.table(table).pl()) in (self.first, self.second)
        assert Reviews(Workspace(home)).decisions().height == 1


@pytest.fixture(scope="session")
def nights(tmp_path_factory, afqi_at):
    root = tmp_path_factory.mktemp("nights")
    home, fresh = root / "home", root / "fresh"
    for workspace in (home, fresh):
        configure_export(workspace, root / "in")
    write_rows(root / "in" / "a.csv", letters(30, discharge_date="2021-01-01"))
    afqi_at(home, "run")
    stay = Snapshot(Workspace(home)).scan("stay_summary").filter(pl.col("stay_id") == "n1").collect()
    Reviews(Workspace(home)).decide(Decision("jessa", "n1", "n1", "af", "false", stay["letters_hash"][0], "reviewer"))
    write_rows(root / "in" / "b.csv", letters(20, start=25, discharge_date="2021-02-01", af_label=0))
    shutil.copy(home / "reviews.sqlite", fresh)
    afqi_at(fresh, "run")
    return TwoNights(home, results(home), results(fresh))


@pytest.fixture(scope="session")
def processes():
    """Children of a server that has done the slow imports once."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["great_expectations", "matplotlib.figure"])
    return context
