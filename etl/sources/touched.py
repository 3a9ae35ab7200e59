"""The letters and stays whose core rows a load must make anew: those of changed rows, and all that relate to them."""

import sql
from etl.store.warehouse import Connection, scalar, set_variables

OURS = "source = getvariable('source')"
LONGEST_CHAIN = 10  # Of shared ids. Past it, following them would take longer than making all rows anew.
FIND_CHANGED = f"""
    CREATE OR REPLACE TEMP TABLE touched AS
    SELECT note_id, stay_id, patient_id, hash FROM row_hashes ANTI JOIN (FROM core.row_hashes WHERE {OURS}) USING (hash)
    UNION ALL
    SELECT note_id, stay_id, patient_id, hash FROM core.row_hashes ANTI JOIN temp.row_hashes USING (hash) WHERE {OURS}
"""
REMEMBER = f"""
    DELETE FROM core.row_hashes WHERE {OURS} AND hash IN (SELECT hash FROM touched);
    UPDATE core.row_hashes AS was SET place = now.place
    FROM temp.row_hashes AS now WHERE was.hash = now.hash AND was.place <> now.place;
    INSERT INTO core.row_hashes BY NAME
    SELECT getvariable('source') AS source, * EXCLUDE (reaches_all) FROM row_hashes SEMI JOIN touched USING (hash);
    DROP TABLE temp.row_hashes
"""


def find_touched(con: Connection, version: str, has_other_tables: bool) -> bool:
    """Sets up `is_touched_note` and `is_touched_stay`. Returns whether they hold for all.

    `version` is of all but the rows that the core tables depend on. Other tables than letters and stays have no hashes.
    """
    set_variables(con, core_version=version)
    con.execute(f"CREATE OR REPLACE TEMP TABLE row_hashes AS {sql.query('core/row_hashes')}; {FIND_CHANGED}")
    is_new = f"NOT EXISTS (FROM core.row_hashes WHERE {OURS})"
    all_touched = has_other_tables or scalar(con, f"SELECT {is_new} OR EXISTS (FROM row_hashes WHERE reaches_all)")
    all_touched = all_touched or scalar(con, sql.query("core/files_reordered"))
    add_related = f"INSERT INTO touched {sql.query('core/related_rows')}"
    all_touched = all_touched or all(scalar(con, add_related) for _ in range(LONGEST_CHAIN))
    con.execute(REMEMBER)
    define_touched(con, all_touched)
    return all_touched


def define_touched(con: Connection, all_touched: bool) -> None:
    for kind in ("note", "stay"):
        test = "true" if all_touched else f"id IN (SELECT {kind}_id FROM touched WHERE {kind}_id IS NOT NULL)"
        con.execute(f"CREATE OR REPLACE TEMP MACRO is_touched_{kind}(id) AS {test}")
