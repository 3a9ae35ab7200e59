"""Hospitals' own exports, from load to published indicators."""

import itertools

import duckdb
import polars as pl
import pytest

from etl.keys import workspace_key
from etl.store.pseudonyms import pseudonym
from etl.workspace import Workspace
from tests.support import by_stay, configure_export, letters, published, results, total, write_rows

STATED = {0: 58, 1: 74, 2: 133, 3: 149, 4: 129, 5: 71, 6: 21, 7: 10, 8: 3, 9: 3}
NOTATIONS = ["CHA 2Ds2- VASc van {}", "Chas Vasc {}/9", "CHA2DS2-VASc (={})", "CHA 2Ds2-VASc score is {}/9",
             "CHA2DS2-VASc Score {}", "CHA2DSV2VASc = {}", "CHADSVasc ({}/9)", "CHADS vasc {}"]  # fmt: skip


def test_the_published_counts_also_from_a_belgian_excel(afqi_at, tmp_path):
    notations = itertools.cycle(NOTATIONS)
    scores = [next(notations).format(value) for value, count in STATED.items() for _ in range(count)]
    scores += ["Chads Vasc groter dan 2"] * 11 + ["Controle over drie maanden"] * 827
    rows = [{"tekst": f"BESLUIT EN BESPREKING\nPatiënte met VKF; {score}.", "af_label": 1} for score in scores]
    rows += [{"tekst": "Patiënt met stabiele angor, géén VKF.", "af_label": 0}] * 100
    files = {
        "clean": write_rows(tmp_path / "clean.csv", rows, lineterminator="\n"),
        "excel": write_rows(tmp_path / "excel.csv", rows, "cp1252", delimiter=";"),
    }
    for name, path in files.items():
        afqi_at(tmp_path / name, "build-cohort", "--source", "jessa", "--input", path)
        afqi_at(tmp_path / name, "run")
    home = tmp_path / "excel"
    found = [total(home, name, "cardiology") for name in ("score_documented", "score_above_2", "score_2_or_more")]
    assert [(row["numerator"], row["denominator"]) for row in found] == [(662, 1489), (397, 1489), (530, 1489)]
    distribution = dict(published(home, "score_distribution").select("score", "count").iter_rows())
    assert distribution == {str(value): count for value, count in STATED.items()} | {">2": 11}
    assert results(home) == results(tmp_path / "clean")


def test_real_english_notes(afqi, home, tmp_path, shared_data):
    notes = pl.read_ndjson(shared_data / "notes" / "mtsamples.jsonl", infer_schema_length=None).select(
        note_id="id", text="text"
    )
    notes.write_csv(tmp_path / "notes.csv")
    afqi("build-cohort", "--source", "notes", "--input", tmp_path / "notes.csv", "--language", "en", "--name", "mt")
    afqi("run")
    assert published(home, "cohort").select("source", "cardiology", "af_coded").rows() == [("mt", None, None)] * 1169
    row = total(home, "score_documented")
    assert 0 < row["denominator"] + row["excluded"] == published(home, "af_flags")["af"].sum()


def test_dutch_headers_mapped_columns_and_long_tables(afqi, home, tmp_path):
    stay = {"Patiëntnummer": "01", "Geboortedatum": "03/04/1945", "Geslacht": "V", "Afdeling": "Cardiologie"}
    write_rows(
        tmp_path / "in" / "export.csv",
        [
            stay | {"Opnamenummer": "a", "Opnamedatum": "1-4-2021", "Ontslagdatum": "3-4-2021", "inhoud": "VKF, AHT."},
            stay | {"Opnamenummer": "b", "Afdeling": "Geriatrie", "inhoud": "MEDISCHE ANTECEDENTEN\n\nBESLUIT:"},
        ],
    )
    facts = {"patient_id": "01", "datum": "02/04/2021"}
    codes = [
        facts | {"code": "I48.0"},
        facts | {"datum": "1/1/2010", "code": "434.91"},
        facts | {"datum": "4/4/2021", "code": "E11"},
    ]
    write_rows(tmp_path / "in" / "codes.csv", codes)
    labs = [{"test": "Kreatinine", "waarde": "88,4", "eenheid": "µmol/L"}, {"test": "ferritine", "waarde": "3"}]
    write_rows(tmp_path / "labs.csv", [facts | lab for lab in labs])
    write_rows(tmp_path / "drugs.csv", [facts | {"drug": name} for name in ("ELIQUIS 5 mg", "C01BC04", "paracetamol")])
    tables = "diagnoses = '../in/codes.csv'\nlabs = '../labs.csv'\nmedications = '../drugs.csv'"
    configure_export(home, tmp_path / "in", f"{tables}\n[sources.jessa.columns]\ntext = 'inhoud'")
    afqi("run")
    cohort = published(home, "cohort").sort("stay_id").select("patient_id", "age", "cardiology", "has_note", "af_coded")
    assert cohort.rows() == [("01", 75, True, True, True), ("01", None, False, False, None)]
    assert by_stay(home, "scores", "computed_score") == {"a": 6}
    span = published(home, "score_evidence").filter(factor="hypertension").row(named=True)
    assert "VKF, AHT."[span["start"] : span["end"]] == "AHT"
    assert total(home, "creatinine_measured")["numerator"] == 1
    with duckdb.connect(home / "warehouse.duckdb") as con:
        assert con.sql("SELECT test, value FROM core.labs").fetchall() == [("creatinine", pytest.approx(1, abs=1e-3))]
        assert con.sql("SELECT drug FROM core.medications ORDER BY 1").fetchall() == [("apixaban",), ("flecainide",)]
    labs = [{"test": "creatinine", "value": "12"}, {"test": "trombocyten", "value": "250", "unit": "x10*9/L"}]
    write_rows(tmp_path / "labs.csv", [facts | {"patient_id": "1"} | lab for lab in labs])
    afqi("run")
    warnings = dict(published(home, "data_checks").filter(run_id=2, status="fail")["check_name", "detail"].rows())
    assert warnings["lab_values_readable"].startswith("labs.csv, creatinine (1 of 2 in all)")
    assert total(home, "creatinine_measured")["undetermined"] == 1  # Patient 1 is not patient 01.


def test_a_folder_of_text_files(afqi, home, tmp_path):
    (tmp_path / "in" / "2021").mkdir(parents=True)
    (tmp_path / "in" / "2021" / "a.txt").write_text("Paciente con fibrilación auricular.", encoding="cp1252")
    (tmp_path / "in" / "b.txt").write_text("Paciente en ritmo sinusal.", encoding="utf-8")
    afqi("build-cohort", "--source", "notes", "--input", tmp_path / "in", "--language", "es")
    afqi("run")
    assert by_stay(home, "af_flags", "af") == {
        pseudonym(workspace_key(Workspace(home)), "notes", name): af
        for name, af in {"2021/a.txt": True, "b.txt": False}.items()
    }


def test_an_unknown_text_column_names_the_setting(afqi, tmp_path):
    path = write_rows(tmp_path / "export.csv", [{"nr": 1, "datum": "2021-01-01", "inhoud": "VKF"}])
    said = afqi("build-cohort", "--source", "jessa", "--input", path, exit_code=1).stderr
    assert "export.csv: no column with the letter's text. Found: nr, datum, inhoud." in said
    assert "[sources.jessa.columns]" in said


def test_an_export_with_only_a_header_is_an_empty_night(afqi, home, tmp_path):
    (tmp_path / "a.csv").write_text("note_id,text\n", encoding="utf-8")
    configure_export(home, tmp_path / "a.csv")
    afqi("run")
    assert total(home, "score_documented")["denominator"] == 0


def test_a_row_for_each_code_is_one_letter(afqi, home, tmp_path):
    [letter] = letters(1)
    configure_export(home, write_rows(tmp_path / "a.csv", [letter | {"icd_codes": code} for code in ("I10", "I48.0")]))
    afqi("run")
    assert published(home, "scores").select("hypertension").rows() == [(True,)]
    assert by_stay(home, "cohort", "af_coded") == {"n0": True}
    assert published(home, "cohort_attrition").filter(step="repeated")["removed"].item() == 1


def test_a_department_has_one_spelling(afqi, home, tmp_path):
    rows = [*letters(2, department="Cardiologie"), *letters(1, start=2, department="CARDIOLOGIE ")]
    configure_export(home, write_rows(tmp_path / "a.csv", rows))
    afqi("run")
    assert published(home, "cohort")["department"].to_list() == ["Cardiologie"] * 3


def test_stays_of_several_letters_and_half_filled_columns(afqi, home, tmp_path):
    discharge = "VKF.\nMedicatie bij ontslag:\n- Eliquis 5 mg 2x/d\n- Flecainide 100 mg\n- Amiodarone 200 mg"
    rows = [
        {"stay_id": "other_drug", "department": "Cardiologie", "text": discharge},
        {"stay_id": "other_drug", "department": "Geriatrie", "text": "Sintrom en amiodarone werden gestopt."},
        {"stay_id": "same_drug", "department": "Occupational health", "text": discharge},
        {"stay_id": "same_drug", "text": "Apixaban en flecainide werden gestopt."},
        *({"stay_id": "500", "patient_id": "77", "icd_codes": code, "text": "VKF."} for code in ("I48.0", "I63.9")),
        {"stay_id": "77", "text": "VKF, stabiel."},
    ]
    configure_export(home, write_rows(tmp_path / "a.csv", rows).parent)  # The workspace lies inside this input.
    afqi("run")
    afqi("run")
    treated, findings = by_stay(home, "scores", "anticoagulant"), published(home, "findings")
    assert (treated["other_drug"], treated["same_drug"]) == (True, False)
    assert findings.filter("counts", finding="class_ic", value="true")["stay_id"].to_list() == ["other_drug"]
    cardiology = by_stay(home, "cohort", "cardiology")
    assert (cardiology["other_drug"], cardiology["same_drug"]) == (True, False)
    assert by_stay(home, "cohort", "patient_id")["77"] == "stay-77"
    assert published(home, "cohort_attrition").filter(step="repeated")["removed"].item() == 1
