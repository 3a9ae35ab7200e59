"""The frames that the night's checks look at."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

import sql
from etl.sources.changes import understood_files
from etl.sources.load import Load, unused_files
from etl.store.history import CheckResult
from etl.store.warehouse import Connection, scalar, set_variables
from expectations.runner import run_checks
from expectations.suites import LARGEST_FALL, LOADED, RESULTS

FEWEST_ROWS_FOR_A_FALL = 50  # Below it, one correction is a large share.
FEWEST_ROWS_LOST = 5  # Of any other table.
FEWEST_STAYS_FOR_PREVALENCE = 50

Totals = Mapping[str, Any]  # A source's row in `runs`.


def frames(con: Connection, source: str, *tables: str) -> dict[str, pl.DataFrame]:
    set_variables(con, source=source)
    return {table: con.sql(sql.query(f"checks/{table}")).pl() for table in tables}


def figures(**values: float | None) -> pl.DataFrame:
    return pl.DataFrame({name: pl.Series([value], dtype=pl.Float64) for name, value in values.items()})


def fall(now: float, usual: float | None) -> float | None:
    return 1 - now / usual if usual and usual >= FEWEST_ROWS_FOR_A_FALL else None


def is_whole(before: int, after: int, left: int) -> bool:
    return after > 0 and (before - left < FEWEST_ROWS_LOST or left >= before * (1 - LARGEST_FALL))


def usual_new_letters(con: Connection, source: str, now: Totals) -> float | None:
    """A night that reads no file is for the check on freshness."""
    set_variables(con, source=source)
    return scalar(con, sql.query("checks/usual_new_letters")) if now["files_read"] else None


def check_loaded(
    con: Connection, source: str, now: Totals, before: Totals, load: Load, accept_volume: bool
) -> list[CheckResult]:
    falls = {f"{unit}_fall": fall(now[unit], before.get(unit)) for unit in ("stays", "notes", "diagnoses")}
    falls["new_letters_fall"] = fall(now["notes"] - (before.get("notes") or 0), usual_new_letters(con, source, now))
    tables = frames(con, source, "stays", "notes", "codes", "procedures", "long_tables", "labs")
    tables["columns"] = pl.DataFrame(
        list(load.columns_kept.items()), {"file": pl.String, "kept": pl.Boolean}, orient="row"
    )
    tables["tables"] = pl.DataFrame(
        [(role, rows.before, rows.left, is_whole(*rows)) for role, rows in load.rows.items() if rows.before],
        {"file": pl.String, "before": pl.Int64, "left": pl.Int64, "is_whole": pl.Boolean},
        orient="row",
    )
    tables["files"] = pl.DataFrame(
        [(f"*{kind}", count, False) for kind, count in unused_files(con, source).items()] or [("", 0, True)],
        ["file", "count", "is_used"],
        orient="row",
    )
    tables["tables_read"] = pl.DataFrame(
        [(file, each.is_used) for _, file, each in understood_files(con, source)],
        {"file": pl.String, "is_used": pl.Boolean},
        orient="row",
    )
    results = run_checks(source, LOADED, tables | {"volume": figures(share_removed=load.share_removed, **falls)})
    return [
        replace(result, severity="warn", detail="Accepted with --accept-volume.")
        if accept_volume
        and result.table_name in ("volume", "columns", "tables")
        and result.severity == "block"
        and result.status == "fail"
        else result
        for result in results
    ]


def check_results(con: Connection, source: str, now: Totals, before: Totals) -> list[CheckResult]:
    tables = frames(con, source, "readings", "scores", "qi_proportions")
    return run_checks(source, RESULTS, tables | {"prevalence": figures(jump=prevalence_jump(now, before))})


def prevalence_jump(now: Totals, before: Totals) -> float | None:
    """Among tonight's added stays where there are enough, as years of older ones would hide it; else overall."""
    if min(now["stays"], before.get("stays") or 0) < FEWEST_STAYS_FOR_PREVALENCE:
        return None
    added = now["stays"] - before["stays"]
    if added >= 2 * FEWEST_STAYS_FOR_PREVALENCE:
        tonight = min(1, max(0, (now["af_stays"] - before["af_stays"]) / added))
    else:
        tonight = now["af_stays"] / now["stays"]
    return tonight - before["af_stays"] / before["stays"]
