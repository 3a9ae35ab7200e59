"""Data checks block or warn, and a blocked night changes nothing."""

import json
import os
import sys
import time

import duckdb
import polars as pl
import pytest

from etl.errors import UserError
from expectations import validator_process
from expectations.runner import run_checks
from expectations.suites import LOADED, RESULTS
from tests.support import by_stay, configure_export, letters, published, results, write_rows

FINE = {
    "stays": {"stay_key": [1, 2], "has_id": True, "patient_count": 1, "age": 70,
              "days_in_hospital": 0, "days_from_today": -9},
    "notes": {"conflicting": [False, False], "has_stay": True, "is_readable": True, "order_known": True,
              "corrections_known": True, "status_known": True},
    "codes": {"code": ["10:I480", "9:V1254"]},
    "procedures": {"is_icd": [True]},
    "long_tables": {"unknown_rows": [0], "falls_in_stays": True},
    "files": {"is_used": [True]},
    "tables": {"is_whole": [True]},
    "tables_read": {"is_used": [True]},
    "labs": {"has_values": [True]},
    "columns": {"kept": [True]},
    "volume": {"share_removed": [0.1], "stays_fall": -3.0, "notes_fall": 0.0, "diagnoses_fall": 0.1,
               "new_letters_fall": 0.5},
    "readings": {"has_text": [True], "within_limit": True, "known_language": True},
    "scores": {"stay_key": [1, 2], "score_max": 9, "computed_score": 0},
    "qi_proportions": {"numerator": [1], "denominator": 1, "in_interval": True},
    "prevalence": {"jump": [0.1]},
}  # fmt: skip
FAULTY = {
    "stays": {"stay_key": [1, 1], "has_id": False, "patient_count": 2, "age": 130,
              "days_in_hospital": -1, "days_from_today": 9},
    "notes": {"conflicting": [True], "has_stay": False, "is_readable": False, "unreadable": "locked",
              "order_known": False, "corrections_known": False, "status_known": False},
    "codes": {"code": ["10:48", "9:I480"]},
    "procedures": {"is_icd": [False]},
    "long_tables": {"unknown_rows": [1], "rows_outside": 8, "rows_in_all": 9, "falls_in_stays": False},
    "files": {"is_used": [False], "count": 2},
    "tables": {"is_whole": [False], "before": 9, "left": 0},
    "tables_read": {"is_used": [False]},
    "labs": {"has_values": [False]},
    "columns": {"kept": [False]},
    "volume": {"share_removed": [0.11], "stays_fall": 0.2, "notes_fall": 0.2, "diagnoses_fall": 1.0,
               "new_letters_fall": 0.9},
    "readings": {"has_text": [False], "within_limit": False, "known_language": False},
    "scores": {"stay_key": [1, 1], "score_max": 10, "computed_score": -1},
    "qi_proportions": {"numerator": [2], "denominator": 1, "in_interval": False},
    "prevalence": {"jump": [-0.2]},
}  # fmt: skip


@pytest.mark.parametrize(
    ("tables", "rows", "status"), [(FINE, 2, "pass"), (FAULTY, 2, "fail"), (FINE, 0, "not_applicable")]
)
def test_every_check_can_pass_and_can_fail(tables, rows, status):
    checks = (*LOADED, *RESULTS)
    found = run_checks("s", checks, {name: pl.DataFrame(table).head(rows) for name, table in tables.items()})
    assert {result.check_name: result.status for result in found} == {check.name: status for check in checks}


def failed(home):
    checks = published(home, "data_checks")
    return checks.filter(run_id=checks["run_id"].max(), status="fail")["check_name"].to_list()


def test_a_blocked_night_leaves_the_last_one_and_is_recorded(afqi, home, tmp_path):
    configure_export(home, write_rows(tmp_path / "a.csv", letters(20)), "mirror = true")
    afqi("run")
    before = results(home)
    write_rows(tmp_path / "a.csv", [*letters(20), {"note_id": "n3", "text": "SECRET"}])
    said = afqi("run", exit_code=1).stderr
    assert "a.csv, row 5" in said and "note_id_unique" in said and "SECRET" not in said
    write_rows(tmp_path / "a.csv", letters(10))
    assert "--accept-volume" in afqi("run", exit_code=1).stderr
    assert results(home) == before
    with duckdb.connect(home / "warehouse.duckdb") as con:
        assert con.sql("SELECT count(*) FROM core.notes").fetchall() == [(20,)]
    status = json.loads(afqi("status", "--json").stdout)
    assert status["state"] == "failed" and "letters_removed" in [
        check["check_name"] for check in status["failed_checks"]
    ]
    afqi("run", "--accept-volume")
    assert published(home, "cohort").height == 10
    assert published(home, "runs")["status"].to_list() == ["done", "failed", "failed", "done"]
    assert published(home, "data_checks").filter(run_id=2, status="fail")["check_name"].to_list() == ["note_id_unique"]


def test_warnings_let_the_night_through(afqi, home, tmp_path):
    configure_export(home, write_rows(tmp_path / "in" / "a.csv", letters(60, age=70)).parent)
    afqi("run")
    assert failed(home) == []
    others = [
        {"note_id": f"x{at}", "text": f"Opname {at} voor pneumonie.", "age": 999 if at else 5} for at in range(30)
    ]
    write_rows(tmp_path / "in" / "b.csv", [*others, {"note_id": "blank", "text": ""}])
    afqi("run")
    assert failed(home) == ["age_in_range", "text_not_empty", "af_prevalence_steady"]
    assert by_stay(home, "cohort", "age")["x1"] is None


def test_a_renamed_header_does_not_pass_unseen(afqi, home, tmp_path):
    configure_export(home, write_rows(tmp_path / "a.csv", letters(20, afdeling="Geriatrie")))
    afqi("run")
    write_rows(tmp_path / "a.csv", letters(21, afd="Geriatrie"))
    assert "columns_kept failed: department" in afqi("run", exit_code=1).stderr


def test_a_feed_that_shrinks_to_a_trickle(afqi, home, tmp_path):
    configure_export(home, tmp_path / "a.csv")
    for night, count in enumerate([60, 60, 60, 60, 5]):
        write_rows(tmp_path / "a.csv", letters(count, start=60 * night))
        afqi("run")
        assert failed(home) == ["new_letters_volume"] * (count == 5)


def test_a_quiet_feed_is_reported_even_when_it_sends_the_same_file_again(afqi, home, tmp_path):
    path = write_rows(tmp_path / "a.csv", letters(3))
    os.utime(path, (time.time() - 20 * 86_400,) * 2)
    configure_export(home, path)
    assert "nothing new for 20 days" in afqi("run", exit_code=3).stderr
    assert failed(home) == ["feed_is_fresh"] and "STALE" in afqi("status").stdout
    write_rows(path, letters(3))
    afqi("run", exit_code=3)
    write_rows(path, letters(4))
    afqi("run")


def test_a_validator_that_dies_is_named_and_replaced(monkeypatch):
    monkeypatch.delitem(sys.modules, "great_expectations", raising=False)
    request = "ExpectColumnValuesToBeUnique", {"column": "key"}, pl.DataFrame({"key": [1, 2, 2]}).to_arrow()
    validator_process.start_validator()
    validator_process.running[0].kill()
    with pytest.raises(UserError, match="Great Expectations stopped"):
        validator_process.ask_validator(*request)
    assert validator_process.ask_validator(*request) == {"success": False, "faulty_rows": 2, "first_faulty_row": 1}
