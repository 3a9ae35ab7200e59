"""Reaching the user's PostgreSQL server. The driver's own messages are never shown: they may quote the password."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from etl.connection_faults import connection_fault
from etl.errors import NeedsAttention
from etl.publish.files import KEPT

VARIABLE = "AFQI_POSTGRES"
# A server that falls silent must not hold the workspace for hours. The connection string may set others.
DEFAULTS = {
    "application_name": "afqi",
    "connect_timeout": 15,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 300_000,
}
LOCK_PATIENCE = "60s"

FAULTS = (
    (errors.InsufficientPrivilege, "the user lacks a right. Make it the owner of afqi's schema and tables"),
    (errors.ReadOnlySqlTransaction, f"the server is read-only. Name the primary in {VARIABLE}"),
    ((errors.LockNotAvailable, errors.DeadlockDetected), "another session holds a table locked. End its transaction"),
    (errors.DiskFull, "the server's disk is full. Free some space there"),
    (errors.QueryCanceled, "the server cancelled the load. Raise the user's statement_timeout"),
    (
        errors.ForeignKeyViolation,
        "a foreign key points at one of afqi's tables, whose rows are replaced. Drop that key",
    ),
    (errors.UntranslatableCharacter, "the database cannot store every character. Use one with the UTF8 encoding"),
    (
        (errors.FeatureNotSupported, errors.DependentObjectsStillExist),
        "a view uses a column or key that this release changes. Drop the view, run, and make it again",
    ),
    (psycopg.OperationalError, "the connection was lost. Check that the server is up"),
)


@contextmanager
def one_transaction() -> Iterator[psycopg.Cursor]:
    try:
        with connect() as server, server.cursor() as cursor:
            cursor.execute(
                "SELECT set_config('lock_timeout', %s, true) WHERE current_setting('lock_timeout') = '0'",
                [LOCK_PATIENCE],
            )
            yield cursor
    except psycopg.Error as error:
        unknown = f"the server answered {type(error).__name__}. Its log has the details"
        raise refusal(next((cause for kind, cause in FAULTS if isinstance(error, kind)), unknown)) from None


def connect() -> psycopg.Connection:
    options: dict[str, Any] = DEFAULTS | connection_options() | {"client_encoding": "utf8"}
    try:
        # Nothing is prepared, so that a pooler such as PgBouncer may stand in between.
        return psycopg.connect(**options, prepare_threshold=None)
    except (psycopg.Error, UnicodeError) as error:
        raise refusal(connection_fault(error, VARIABLE)) from None


def connection_options() -> dict[str, Any]:
    form = "postgresql://USER:PASSWORD@HOST/DATABASE"
    try:
        options = conninfo_to_dict(os.environ.get(VARIABLE, "").strip())
    except (psycopg.Error, UnicodeError):
        raise refusal(f"{VARIABLE} is no connection string. Write {form}, with a % in the password as %25") from None
    if not options:  # The driver would try a server on this machine, which nobody has named.
        raise refusal(f"afqi.toml says postgres = true, but {VARIABLE} is not set. Set it to {form}")
    return options


def refusal(cause: str) -> NeedsAttention:
    return NeedsAttention(f"PostgreSQL: {cause}.\n{KEPT}")
