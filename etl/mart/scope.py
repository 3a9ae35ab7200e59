"""Which patients a night rebuilds: those for whom anything changed that the per-patient steps read.

It compares hashes of the inputs themselves, so it needs no word from whatever changed them.
"""

from collections.abc import Iterable

from etl.mart.runner import Runner
from etl.store.warehouse import Connection, scalar

HASHES = "patient_hashes"
MOST_CHANGED_SHARE = 0.5  # Beyond it, building everything is faster than merging.
OF_CHANGED_PATIENTS = "(source, coalesce(patient_id, '')) IN (FROM changed_patients)"
OF_CHANGED_STAYS = "(source, stay_id) IN (FROM changed_stays)"
NO_FACTS = ("file", "row_number")  # A full export gives every row a new place each night.


class Scope:
    """Either `everyone`, or the temporary table `changed_patients`, whose old and new stays are `changed_stays`."""

    def __init__(self, night: Runner, everyone: bool) -> None:
        self.night, self.con, self.everyone = night, night.con, everyone
        self.narrowed: dict[str, str] = {}  # For a table, the temporary one with the changed patients' rows.
        self.con.execute(f"""
            CREATE OR REPLACE TEMP TABLE changed_patients (source VARCHAR, patient_id VARCHAR);
            CREATE OR REPLACE TEMP TABLE changed_stays (source VARCHAR, stay_id VARCHAR);
            CREATE TABLE IF NOT EXISTS mart.{HASHES} (stage VARCHAR, source VARCHAR, patient_id VARCHAR, hash HUGEINT)
        """)

    def widen(self, stage: str, inputs: Iterable[str]) -> None:
        """By the patients whose rows in these tables are not last night's. A row of a whole source is everyone's."""
        con, inputs = self.con, list(inputs)
        self.night.build(*inputs)
        rows = " UNION ALL ".join(hashed(con, table) for table in inputs)
        last_night = f"(FROM mart.{HASHES} WHERE stage = '{stage}')"
        con.execute(f"""
            CREATE OR REPLACE TEMP TABLE hashes AS
            SELECT '{stage}' AS stage, source, owner AS patient_id, sum(hash) AS hash FROM ({rows}) GROUP BY ALL
        """)
        add_changed = f"""
            INSERT INTO changed_patients
            SELECT source, patient_id FROM (FROM hashes UNION ALL FROM {last_night})
            GROUP BY source, patient_id HAVING count(*) = 1 OR min(hash) <> max(hash)
            EXCEPT FROM changed_patients
        """
        if scalar(con, add_changed):
            self.narrowed.clear()
        patients = scalar(con, f"SELECT count(*) FROM mart.{HASHES}")
        self.everyone |= scalar(
            con,
            "SELECT count(*) > count(patient_id) OR count(*) > ? FROM changed_patients",
            MOST_CHANGED_SHARE * patients,
        )
        theirs = self.theirs
        con.execute(f"""
            DELETE FROM mart.{HASHES} WHERE stage = '{stage}' AND {theirs};
            INSERT INTO mart.{HASHES} FROM hashes WHERE {theirs};
            DROP TABLE hashes
        """)
        if not self.everyone:
            stays = (f"SELECT source, stay_id FROM {table} WHERE {theirs}" for table in ("core.stays", "candidates"))
            con.execute(
                f"CREATE OR REPLACE TEMP TABLE changed_stays AS {' UNION '.join(stays)} UNION FROM changed_stays"
            )

    @property
    def theirs(self) -> str:
        """The condition on a table with `patient_id`."""
        return "true" if self.everyone else OF_CHANGED_PATIENTS


def hashed(con: Connection, table: str) -> str:
    """The hashes of a table's rows, each with its `owner`."""
    columns = facts(con, table)
    row_hash = f"hash(hash('{table}', {', '.join(map(quoted, columns))}))"
    if not (ids := [name for name in columns if name in ("stay_id", "patient_id")]):
        return f"SELECT source, NULL AS owner, {row_hash} AS hash FROM {table}"
    rows = f"(SELECT source, {', '.join(ids)}, {row_hash} AS hash FROM {table})"
    return f"SELECT source, owner, hash FROM ({with_owner(rows, ids)})"


def facts(con: Connection, table: str) -> list[str]:
    return [name for name in con.sql(f"FROM {table}").columns if name not in NO_FACTS]


def quoted(column: str) -> str:
    return f'"{column}"'


def with_owner(table: str, columns: list[str]) -> str:
    """A row is its stay's patient's, or else that of the patient whom it names. Rows of nobody count as one patient."""
    named = "coalesce(rows.patient_id, '')" if "patient_id" in columns else "''"
    if "stay_id" not in columns:
        return f"SELECT *, {named} AS owner FROM {table} AS rows"
    return (
        f"SELECT rows.*, coalesce(stays.patient_id, {named}) AS owner FROM {table} AS rows "
        "LEFT JOIN core.stays AS stays USING (source, stay_id)"
    )
