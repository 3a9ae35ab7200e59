"""Times loading a workspace's mart into PostgreSQL, beside a bare COPY into new tables without keys.

    AFQI_POSTGRES=... python -m benchmarks.publishing WORKSPACE

It makes the schema afqi_benchmark on that server, and drops it.
"""

import sys
import time
from pathlib import Path

import polars as pl

from etl.mart.build import published_tables
from etl.publish.postgres import BATCH_ROWS, as_csv, publish_postgres
from etl.publish.postgres_server import one_transaction
from etl.publish.postgres_tables import shape_of
from etl.store.history import HISTORY_TABLES
from etl.store.warehouse import open_warehouse, scalar
from etl.workspace import Workspace

SCHEMA = "afqi_benchmark"


def bare_copy(con, tables):
    with one_transaction() as server:
        server.execute(f"CREATE SCHEMA {SCHEMA}")
        for table in tables:
            shape, name = shape_of(con, table), f"{SCHEMA}.bare_{table}"
            columns = ", ".join(f'"{column}" {kind}' for column, kind in shape.types.items())
            server.execute(f"CREATE TABLE {name} ({columns})")
            with server.copy(f"COPY {name} FROM STDIN (FORMAT csv)") as copy:
                for batch in con.table(f"mart.{table}").to_arrow_reader(BATCH_ROWS):
                    copy.write(as_csv(pl.DataFrame(batch)))


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main(workspace):
    with workspace.locked(), open_warehouse(workspace) as con:
        tables = published_tables(con)
        print(f"{sum(scalar(con, f'SELECT count(*) FROM mart.{table}') for table in tables):,} rows")
        floor = seconds(bare_copy, con, tables)
        print(f"bare COPY: {floor:.2f} s")
        nights = {
            "first night": dict.fromkeys(tables, "1"),
            "a night with changes": dict.fromkeys(tables, "2"),
            "a night with nothing new": dict.fromkeys(tables, "2") | dict.fromkeys(HISTORY_TABLES, "3"),
        }
        try:
            for night, versions in nights.items():
                taken = seconds(publish_postgres, con, SCHEMA, versions)
                print(f"{night}: {taken:.2f} s, {taken / floor:.2f} times the bare COPY")
        finally:
            with one_transaction() as server:
                server.execute(f"DROP SCHEMA {SCHEMA} CASCADE")


if __name__ == "__main__":
    main(Workspace(Path(sys.argv[1]).absolute()))
