import shutil

import duckdb
import polars as pl
import pytest

from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace

LETTERS = """note_id,patient_id,discharge_date,age,icd_codes,text
n1,coded,2020-05-01,70,I21.4;I48.0,Seen for chest pain. MARKER.
n2,written,2020-05-01,60,I10,History of MI two weeks ago. Takes apixaban. MARKER.
n3,long_ago,2018-05-01,50,I21.4,Seen for chest pain.
n4,long_ago,2020-05-01,52,I10,Seen for a cough.
n5,blank,2020-05-01,,,
"""
CRITERIA = """
[concepts.mi]
words = "myocardial infarction"
abbreviations = "MI"
icd10 = "I21"
[criteria]
new_mi = { concept = "mi", within = "6 months" }
no_mi = { not = "mi" }
coded_mi = { concept = "mi", records = "coded" }
over_51 = { value = "age", above = 51 }
"""


@pytest.fixture(scope="module")
def loaded(tmp_path_factory, afqi_at):
    folder = tmp_path_factory.mktemp("screened")
    (folder / "letters.csv").write_text(LETTERS, encoding="utf-8")
    afqi_at(folder / "home", "build-cohort", "--source", "notes", "--language", "en", "--input", folder / "letters.csv")
    return folder / "home"


@pytest.fixture
def warehouse(loaded, home):
    return shutil.copytree(loaded, home)


def published(home):
    return pl.read_parquet(home / "published" / "eligibility.parquet")


def test_notes_and_codes_answer_together(warehouse, screen, write_criteria):
    answers = screen(write_criteria(CRITERIA))
    assert answers == {
        "new_mi": {"coded": True, "written": True, "long_ago": False, "blank": None},
        "no_mi": {"coded": False, "written": False, "long_ago": False, "blank": None},
        "coded_mi": {"coded": True, "written": False, "long_ago": True, "blank": None},
        "over_51": {"coded": True, "written": True, "long_ago": True, "blank": None},
    }
    assert screen.evidence["new_mi", "coded"] == [{"concept": "mi", "stay_id": "n1", "code": "I214"}]
    in_text = {"concept": "mi", "stay_id": "n2", "note_id": "n2", "start": 11, "end": 13}
    assert screen.evidence["new_mi", "written"] == [in_text]
    assert "MARKER" not in published(warehouse).write_csv()
    earlier = screen(write_criteria(CRITERIA), "--as-of", "2018-06-01")
    assert [earlier[name]["long_ago"] for name in ("new_mi", "over_51")] == [True, False]
    assert earlier["no_mi"]["coded"] is None


def test_results_are_kept_apart_and_survive_a_night(warehouse, afqi, write_criteria):
    afqi("screen", write_criteria(CRITERIA))
    afqi("screen", write_criteria('criteria.af = "af"', name="other"))
    afqi("screen", write_criteria('criteria.only = "af"'))
    afqi("run", "--reload")
    rows = published(warehouse)
    assert set(rows.select("source", "criteria", "criterion", "run_id").rows()) == {
        ("notes", "study", "only", 1),
        ("notes", "other", "af", 1),
    }
    with duckdb.connect(warehouse / "published" / "afqi.duckdb", read_only=True) as con:
        assert con.sql("SELECT count(*), sum(met::INT) FROM mart.eligibility").fetchall() == [(8, 2)]


def test_reviewers_overrule_and_a_forgotten_patient_goes(warehouse, afqi, screen, write_criteria):
    workspace = Workspace(warehouse)
    hashes = dict(Snapshot(workspace).scan("stay_summary").select("stay_id", "letters_hash").collect().rows())
    for stay, patient, value in (("n1", "coded", "false"), ("n2", "written", "true")):
        Reviews(workspace).decide(Decision("notes", stay, patient, "af", value, hashes[stay], "tester"))
    afqi("run")
    answers = screen(write_criteria('criteria.af = "af"'))
    assert answers["af"] == {"coded": False, "written": True, "long_ago": False, "blank": None}
    afqi("forget", "--source", "notes", "--patient", "written")
    assert set(published(warehouse)["patient_id"]) == {"coded", "long_ago", "blank"}


def test_nothing_loaded(afqi):
    assert "build-cohort" in afqi("screen", "n2c2", exit_code=1).output


def test_coded_data_of_the_mimic_demo(shared_data, afqi, screen, write_criteria):
    folder = shared_data / "mimic-iv-demo"
    afqi("build-cohort", "--source", "mimic", "--input", folder)
    criteria = """
        concepts.cabg = { icd10_procedures = "021", icd9_procedures = "36.1" }
        concepts.in_words.words = "dementia"
        [criteria]
        cabg = "cabg"
        warfarin = "warfarin"
        kidney = { value = "creatinine", above = 2 }
        no_dementia = { not = "in_words" }
    """
    answers = screen(write_criteria(criteria))

    def patients(table, condition):
        query = f"SELECT DISTINCT subject_id FROM read_csv(?, all_varchar = true) WHERE {condition}"
        return {row[0] for row in duckdb.execute(query, [str(folder / "hosp" / f"{table}.csv.gz")]).fetchall()}

    expected = {
        "cabg": patients("procedures_icd", "icd_code LIKE if(icd_version = '9', '361%', '021%')"),
        "warfarin": patients("prescriptions", "drug ILIKE '%warfarin%'"),
        "kidney": patients("labevents", "itemid IN ('50912', '52546') AND valuenum::DOUBLE > 2"),
    }
    assert all(expected.values())
    assert {name: {patient for patient, met in answers[name].items() if met} for name in expected} == expected
    assert None not in answers["cabg"].values()
    assert set(answers["no_dementia"].values()) == {None}
