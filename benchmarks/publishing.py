"""Times loading a workspace's mart into PostgreSQL, beside a bare COPY into new tables without keys.

    AFQI_POSTGRES=... python -m benchmarks.publishing WORKSPACE

It makes the schema afqi_benchmark on that server, and drops it.
"""

import sys
import time
from pathlib import Path

import polars as pl

from etl.mart.build import published_tables
from etl.publish.owner import Owner
from etl.publish.postgres import publish_postgres
from etl.publish.postgres_rows import BATCH_ROWS, as_csv
from etl.publish.postgres_server import one_transaction
from etl.publish.postgres_tables import shape_of
from etl.store.rebuilds import last_build, record_build
from etl.store.warehouse import open_warehouse, scalar, transaction
from etl.workspace import Workspace

SCHEMA = "afqi_benchmark"
ONE_PERCENT = "mart.cohort WHERE hash(stay_id) % 100 = 0"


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
    with workspace.locked(), open_warehouse(workspace) as con, transaction(con, keep=False):
        tables = published_tables(con)
        print(f"{sum(scalar(con, f'SELECT count(*) FROM mart.{table}') for table in tables):,} rows")
        floor = seconds(bare_copy, con, tables)
        print(f"bare COPY: {floor:.2f} s")
        nights = {"first night": None, "1% of stays changed": ONE_PERCENT, "all changed": None}
        try:
            for run_id, (night, stays) in enumerate(nights.items()):
                record_build(con, run_id, stays)  # It is rolled back.
                taken = seconds(publish_postgres, con, Owner.of(workspace), SCHEMA, tables, last_build(con))
                print(f"{night}: {taken:.2f} s, {taken / floor:.2f} times the bare COPY")
        finally:
            with one_transaction() as server:
                server.execute(f"DROP SCHEMA {SCHEMA} CASCADE")


if __name__ == "__main__":
    main(Workspace(Path(sys.argv[1]).absolute()))
