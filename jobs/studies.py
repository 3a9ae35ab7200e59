"""What studies share: they read the last night's warehouse, add tables to its mart, and publish them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import uuid4

import polars as pl

from etl.errors import NeedsAttention, UserError
from etl.mart.build import mart_tables
from etl.settings import Settings, load_settings
from etl.store.warehouse import Connection, registered, scalar, set_meta, transaction
from etl.workspace import Workspace
from jobs.erasing import open_erased_warehouse
from jobs.publishing import publish


@dataclass(frozen=True)
class Study:
    con: Connection
    workspace: Workspace
    settings: Settings
    run_id: int  # Of the run whose data the study reads.

    def sources(self, only: str | None = None) -> list[str]:
        """Those that the mart was built from, or the one that the user named."""
        loaded = self.con.sql("SELECT source FROM state.runs WHERE run_id = ?", params=[self.run_id]).pl()["source"]
        names = [name for name in self.settings.sources if name in loaded]
        if only is not None and only not in names:
            raise UserError(f"No source named {only!r} has been loaded. Choose from: {', '.join(names)}.")
        return names if only is None else [only]

    def save(self, tables: Mapping[str, pl.DataFrame], **scope: object) -> None:
        """Put rows in the mart, all or nothing, with `run_id`. They stay until the study is run again.

        They replace the rows that match `scope`: a value, or a list of values, for each of some columns.
        """
        allowed = [value if isinstance(value, list) else [value] for value in scope.values()]
        in_scope = " AND ".join(["true", *(f"{column} IN ?" for column in scope)])
        with transaction(self.con):
            for table, rows in tables.items():
                with registered(self.con, "study_rows", rows.with_columns(run_id=pl.lit(self.run_id, pl.Int32))):
                    self.con.execute(f"CREATE TABLE IF NOT EXISTS mart.{table} AS FROM study_rows LIMIT 0")
                    # Made anew, so that a later release may add columns.
                    self.con.execute(
                        f"CREATE OR REPLACE TABLE mart.{table} AS FROM study_rows "
                        f"UNION ALL BY NAME FROM mart.{table} WHERE NOT ({in_scope})",
                        allowed,
                    )
            set_meta(self.con, "mart_version", uuid4().hex)

    def publish(self) -> None:
        if problems := publish(self.con, self.workspace, self.settings):
            raise NeedsAttention("\n".join(problems))


@contextmanager
def open_study(workspace: Workspace) -> Iterator[Study]:
    """Holds the workspace's lock."""
    nothing_loaded = UserError(f"{workspace.home}: nothing has been loaded yet. Run `afqi build-cohort` first.")
    if not workspace.warehouse.exists():
        raise nothing_loaded
    settings = load_settings(workspace)
    with workspace.locked(), open_erased_warehouse(workspace, settings) as con:
        run_id = scalar(con, "SELECT max(run_id) FROM state.runs WHERE status = 'done'")
        if run_id is None:
            raise nothing_loaded
        if "findings" not in mart_tables(con):
            raise UserError(f"{workspace.home}: an older afqi built these results. Run `afqi run` first.")
        yield Study(con, workspace, settings, run_id)
