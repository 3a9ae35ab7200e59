"""No input shrinks or is swapped unnoticed, and a load says what it understood."""

import shutil

import polars as pl
import pytest

from tests.night.traces import MARKER, holding
from tests.support import by_stay, configure_export, letters, published, total, write_rows

STAY = {"admission_date": "2024-03-01", "discharge_date": "2024-03-05", "age": 80, "sex": "F"}
BUILD = ("build-cohort", "--source", "jessa")


def creatinines(count):
    return [{"stay_id": f"n{at}", "test": "2160-0", "value": "1,1"} for at in range(count)]


@pytest.mark.parametrize("left", [2, 0])
def test_a_table_that_shrinks_blocks_the_night(afqi, home, tmp_path, left):
    labs = write_rows(tmp_path / "labs" / "a.csv", creatinines(20))
    configure_export(home, write_rows(tmp_path / "a.csv", letters(20, **STAY)), f"labs = '{labs.parent}'")
    afqi("run")
    write_rows(labs, creatinines(left)) if left else labs.unlink()
    said = afqi("run", exit_code=1).stderr
    assert "table_volume failed: labs" in said and f"{left} are left of the 20 rows" in said
    assert total(home, "creatinine_measured")["numerator"] == 20
    afqi("run", "--accept-volume")
    assert total(home, "creatinine_measured")["numerator"] == left


def test_a_table_of_only_the_latest_rows_blocks_the_night(afqi, home, tmp_path):
    labs = write_rows(tmp_path / "labs.csv", creatinines(10))
    afqi(*BUILD, "--input", write_rows(tmp_path / "a.csv", letters(20)), "--labs", labs)
    write_rows(labs, creatinines(20)[10:])
    assert "0 are left of the 10 rows" in afqi("run", exit_code=1).stderr


def test_forget_reaches_every_table(afqi, home, tmp_path):
    theirs, other = {"stay_id": f"{MARKER}-stay"}, {"stay_id": "other"}
    tables = {
        "--stays": [theirs | {"patient_id": MARKER, "arts": "A", "gewicht": 70}, other | {"patient_id": "p"}],
        "--input": [
            theirs | {"file": f"{MARKER}.html"},
            theirs | {"text": MARKER, "type": "consult"},
            other | {"text": "VKF"},
        ],
        "--procedures": [theirs | {"code": "02L73DK"}],
        "--discharge-medications": [theirs | {"drug": "Eliquis"}],
    }
    (tmp_path / f"{MARKER}.html").write_text(f"<p>VKF bij {MARKER}</p>", encoding="utf-8")
    configure_export(home, tmp_path / "input.csv", "groups = ['arts']")
    options = [
        each for option, rows in tables.items() for each in (option, write_rows(tmp_path / f"{option[2:]}.csv", rows))
    ]
    assert "AF stays: by text only (2)" in afqi(*BUILD, *options).stdout
    afqi("forget", "--source", "jessa", "--patient", MARKER)
    assert holding(home, MARKER) == set()
    afqi("run", "--reload")
    assert holding(home, MARKER) == set() and list(by_stay(home, "cohort", "has_note")) == ["other"]
    assert pl.read_parquet(home / "notes" / "conversions" / "jessa.parquet").filter(format="html").is_empty()


def test_another_input_is_refused_until_it_replaces_the_old_or_continues_it(afqi, home, tmp_path):
    first = write_rows(tmp_path / "demo.csv", letters(20))
    afqi(*BUILD, "--input", first, "--labs", write_rows(tmp_path / "labs.csv", creatinines(20)))
    afqi(*BUILD, "--input", shutil.copy(first, tmp_path / "the same letters.csv"))
    other = write_rows(tmp_path / "other.csv", letters(6, start=100))
    said = afqi(*BUILD, "--input", other, exit_code=1).stderr
    assert "--replace" in said and "--moved" in said
    assert "26 stays" in afqi(*BUILD, "--input", other, "--moved").stdout
    assert "3 stays" in afqi(*BUILD, "--input", write_rows(tmp_path / "real.csv", letters(3)), "--replace").stdout
    assert "labs.csv" not in (home / "afqi.toml").read_text(encoding="utf-8").replace("/data/labs.csv", "")
    configure_export(home, other)
    assert "--replace" in afqi("run", exit_code=1).stderr


def test_separate_tables_from_the_account_to_the_indicators(afqi, home, tmp_path):
    stays = [{"opnamenummer": f"n{at}", "mrn": f"p{at}", **STAY, "kamer": 1} for at in range(3)]
    tables = {
        "--stays": stays,
        "--diagnoses": [{"STAYNUM": stay["opnamenummer"], "code": "I48.0"} for stay in stays],
        "--procedures": [{"patient_id": "p0", "date": "2024-04-20", "code": "02L73DK"}],
        "--labs": [*creatinines(4), {"stay_id": "n0", "test": "Creatinine urine", "value": 9}],
    }
    write_rows(tmp_path / "in" / "a.csv", [{"stay_id": "n0", "tekst": "<p>VKF. Medicatie: zie schema.</p>"}])
    (tmp_path / "in" / "Lijster.zip").touch()
    options = [
        each for option, rows in tables.items() for each in (option, write_rows(tmp_path / f"{option}.csv", rows))
    ]
    said = " ".join(afqi(*BUILD, "--input", tmp_path / "in", *options).stdout.split())
    for understood in (
        "opnamenummer -> stay_id",
        "columns ignored: kamer",
        "commonest unknown names: Creatinine urine (1)",
        "Files not used: .zip (1)",
        "Formats: html (1) Languages: nl (1)",
        "Stays: without (2), with a letter (1) AF stays: by codes only (2), by codes and text (1)",
        "Failed checks: coded_patients_known, rows_fall_in_stays, files_used",
    ):
        assert understood in said
    assert "0 of 1 0.0% (0.0% to 79.3%) 1 of them undetermined" in " ".join(afqi("run").stdout.split())
    assert by_stay(home, "cohort", "has_note") == {"n0": True, "n1": False, "n2": False}
    assert total(home, "creatinine_measured")["numerator"] == 3
    assert "Lijster" not in repr(published(home, "data_checks").rows())
