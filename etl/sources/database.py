"""The rows of a query on the hospital's own database, as a Parquet file of text columns.

The driver's messages are never shown: they may quote the password or a letter.
"""

import base64
import os
import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import polars as pl
from pyarrow.parquet import ParquetWriter
from sqlalchemy import URL, Connection, NullPool, create_engine, exc, make_url

from etl.connection_faults import connection_fault
from etl.errors import UserError

BATCH_ROWS = 2000
FORM = "postgresql://USER:PASSWORD@HOST/DATABASE"
# A server that falls silent must not hold the workspace for hours. The address may set others.
POSTGRES_DEFAULTS = {"application_name": "afqi", "connect_timeout": "15", "keepalives_idle": "30"}
# By the SQL standard's state code, which PostgreSQL and ODBC both give. The first that fits counts.
FAULTS = {
    "42501": "the user may not read a table of the query. Grant it SELECT",
    "42P01|42S02|3F000": "the query names a table that the database does not have. Check its name and schema",
    "42703|42S22": "the query names a column that the table does not have. Check its name",
    "42": "the database did not accept the query. Try it in the database's own client",
    "25006": "the query would change the database. Write a SELECT",
    "57014|HYT00": "the server cancelled the query. Raise the user's time limit there",
    "22": "a value could not be converted. Check the casts in the query",
}


class QueryFailed(Exception):
    """With a cause and a cure that are safe to show."""


def fetch(query: str, variable: str, target: Path, place: str) -> str:
    """Returns a signature of the rows, whatever their order. `place` names the setting, for a message."""
    try:
        with connect(variable) as database:
            return write(batches(database, query), target)
    except QueryFailed as cause:
        raise UserError(f"{place}: {cause}.\nNothing was changed: the last results stand.") from None


def connect(variable: str) -> Connection:
    url = address(variable)
    try:
        engine = create_engine(url, poolclass=NullPool)
    except (ImportError, exc.NoSuchModuleError):
        raise QueryFailed(
            f"the driver that {variable} names is not installed. For PostgreSQL install the `postgres` extra, "
            "and for SQL Server pyodbc"
        ) from None
    try:
        return engine.connect().execution_options(postgresql_readonly=True)
    except (exc.SQLAlchemyError, UnicodeError) as error:
        raise QueryFailed(connection_fault(error, variable)) from None


def address(variable: str) -> URL:
    if not (text := os.environ.get(variable, "").strip()):
        raise QueryFailed(f"the environment variable {variable} is not set. Set it to an address such as {FORM}")
    try:
        url = make_url(re.sub("^postgres:", "postgresql:", text))
    except (exc.ArgumentError, ValueError):
        raise QueryFailed(f"{variable} holds no address. Write {FORM}, with an @ in the password as %40") from None
    if url.get_backend_name() == "postgresql":
        return url.set(query=POSTGRES_DEFAULTS | dict(url.query))
    return url


def batches(database: Connection, query: str) -> Iterator[pl.DataFrame]:
    """At least one. The query goes to the server as it is written, and is never committed."""
    try:
        result = database.execution_options(yield_per=BATCH_ROWS, no_parameters=True).exec_driver_sql(query)
        if not result.returns_rows:
            raise QueryFailed("the query gives no rows. Write one SELECT")
        names = list(result.keys())
        if len(set(names)) < len(names):
            raise QueryFailed("two columns of the query have one name. Select only one, or rename it with AS")
        schema = dict.fromkeys(names, pl.String)
        yield pl.DataFrame(schema=schema)
        for rows in result.partitions(BATCH_ROWS):
            yield pl.DataFrame([list(map(as_text, column)) for column in zip(*rows, strict=True)], schema, orient="col")
    except exc.SQLAlchemyError as error:
        raise QueryFailed(query_fault(error)) from None


def query_fault(error: exc.SQLAlchemyError) -> str:
    cause = getattr(error, "orig", None) or error
    state = str(getattr(cause, "sqlstate", None) or next(iter(cause.args), ""))
    if getattr(error, "connection_invalidated", False) or state.startswith(("08", "57P")):
        return "the connection was lost. Check that the server is up"
    unknown = f"the database answered {type(cause).__name__}. Try the query in its own client"
    return next((words for code, words in FAULTS.items() if re.match(code, state)), unknown)


def as_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes | bytearray | memoryview):  # A stored document.
        return base64.b64encode(value).decode()
    if isinstance(value, float | Decimal):
        return None if value != value else re.sub(r"\.0+$", "", format(Decimal(str(value)), "f"))
    if isinstance(value, list):
        return ";".join(filter(None, map(as_text, value)))
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else str(value)


def write(frames: Iterator[pl.DataFrame], target: Path) -> str:
    first, total = next(frames), 0
    with ParquetWriter(target, first.to_arrow().schema, compression="lz4") as writer:
        for rows in frames:
            writer.write_table(rows.to_arrow())
            total += sum(rows.hash_rows())
    return f"{first.columns} {total}"
