"""A table of the mart as a Parquet file: written whole, or from an earlier night's file and the stays rebuilt since."""

from base64 import b64encode
from pathlib import Path

import polars as pl

from etl.store.rebuilds import OF_STALE_STAYS
from etl.store.warehouse import LAST_RUN, Connection, quoted, scalar


def write_parquet(con: Connection, table: str, path: Path) -> None:
    """A dictionary of ids takes long to make, and saves little. Rows of stays have no order to keep."""
    rows = with_run_id(con, table)
    options = f"DICTIONARY_SIZE_LIMIT 1000, USE_TMP_FILE false, PRESERVE_ORDER {'stay_id' not in con.sql(rows).columns}"
    con.execute(f"COPY ({rows}) TO {quoted(path)} (FORMAT parquet, {options})")


def catch_up_parquet(con: Connection, table: str, earlier: Path, path: Path) -> None:
    """After `find_stale_stays`. Copying the other stays' rows is over twice as fast as writing them from the mart."""
    kept = pl.scan_parquet(earlier, glob=False).with_columns(run_id=pl.lit(scalar(con, LAST_RUN), pl.Int32))
    for source, stays in con.sql("SELECT source, list(stay_id) FROM stale_stays GROUP BY source").fetchall():
        kept = kept.remove(pl.col("source") == source, pl.col("stay_id").is_in(stays))
    rebuilt = con.sql(f"{with_run_id(con, table)} WHERE {OF_STALE_STAYS}").to_arrow_table()
    # Or a reader that uses Arrow would get Polars' types on some nights.
    types = {"ARROW:schema": b64encode(rebuilt.schema.serialize()).decode()}
    pl.concat([kept, pl.LazyFrame(rebuilt)]).sink_parquet(path, compression="snappy", metadata=types)


def with_run_id(con: Connection, table: str) -> str:
    """By it, a reader of several files knows that they are of one night."""
    rows = f"FROM mart.{table}"
    return rows if "run_id" in con.sql(rows).columns else f"SELECT *, ({LAST_RUN}) AS run_id {rows}"
