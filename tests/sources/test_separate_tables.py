"""Stays, codes, labs and drugs in tables of their own."""

import pytest

from etl.errors import UserError
from etl.sources.changes import understood_files
from tests.support import write_rows

STAY = {"n° séjour": "s", "IPP": "p", "Date d'entrée": "1er févr. 2024", "Date de sortie": "05/02/2024"}
STAY |= {"Sexe": "Femme", "Âge": "80 ans", "Décédé": "non"}


@pytest.fixture
def beside(feed, tmp_path):
    """Loads one long table beside a letter."""

    def load(role, rows, more=""):
        letters = write_rows(tmp_path / "letters.csv", [STAY | {"texte": "FA."}])
        path = write_rows(tmp_path / f"{role}.csv", [{"stay_id": "s"} | row for row in rows])
        feed.load(letters, f"{role} = '{path}'\n{more}")
        return next(understood for each, _, understood in understood_files(feed.con, "jessa") if each == role)

    return load


def test_the_table_of_stays_says_which_stays_exist(feed, tmp_path):
    stays = [
        STAY | {"Service": "Urgences", "Médecin": "Dr A", "Poids": "61,5"},
        STAY | {"Service": "Cardiologie", "Médecin": "Dr B", "Date de sortie": "09/02/2024"},
        STAY | {"n° séjour": "no letter", "IPP": "q", "Médecin": "DR B", "Date de décès": "01/06/2024"},
        {"n° séjour": "Total"},
    ]
    letters = [
        {"note_id": "1", "stay_id": "s", "text": "a"},
        {"note_id": "2", "patient_id": "p", "note_date": "12/02/2024", "text": "b"},
        {"note_id": "3", "stay_id": "unlisted", "text": "c"},
    ]
    more = f"stays = '{write_rows(tmp_path / 'stays.csv', stays)}'\ngroups = ['médecin']"
    feed.load(write_rows(tmp_path / "letters.csv", letters), more)
    assert feed.rows(
        "SELECT stay_id, patient_id, day(discharge_date), age, sex, died, month(died_on) FROM core.stays ORDER BY 1"
    ) == [
        ("no letter", "q", 5, 80, "F", False, 6),
        ("s", "p", 9, 80, "F", False, None),
    ]
    notes = feed.rows("SELECT stay_id, patient_id, day(written_at) FROM core.notes ORDER BY note_id")
    assert notes == [("s", "p", 9), ("s", "p", 12), ("unlisted", None, None)]
    assert feed.rows("SELECT DISTINCT name, value FROM core.stay_groups") == [("médecin", "DR B")]
    assert feed.rows("SELECT stay_id, test, value FROM core.labs") == [("s", "weight_kg", 61.5)]
    with pytest.raises(UserError, match='names the column "campus"'):
        feed.load(tmp_path / "letters.csv", more.replace("médecin", "campus"))


def test_omop_names(feed, tmp_path):
    note = {"person_id": 10, "visit_occurrence_id": 100, "note_date": "2024-12-19", "note_text": "VKF"}
    feed.load(
        write_rows(tmp_path / "note.csv", [note | {"note_id": 1}, note | {"note_id": 2, "note_title": "Addendum"}])
    )
    assert feed.rows("SELECT patient_id, stay_id, count(*) FROM core.notes GROUP BY ALL") == [("10", "100", 2)]


def test_procedures_are_kept_wherever_they_stand(feed, beside, tmp_path):
    procedures = "SELECT code, icd_version FROM core.procedures ORDER BY 1"
    beside("procedures", [{"code": "02l73dk"}, {"code": "37,90"}, {"code": "589013"}])
    assert feed.rows(procedures) == [("02L73DK", 10), ("3790", 9), ("589013", None)]
    for _ in range(2):
        beside("diagnoses", [{"code": "I48.91", "type": "P"}, {"code": "5A2204Z"}, {"code": "I10", "type": "S"}])
    assert feed.rows(procedures) == [("5A2204Z", 10)]
    assert feed.rows("SELECT code, is_principal FROM core.diagnoses ORDER BY 1") == [("I10", False), ("I4891", True)]
    assert feed.rows("SELECT code_system FROM state.sources") == [("icd10cm",)]
    feed.load(write_rows(tmp_path / "letters.csv", [STAY | {"text": "FA.", "icd_codes": "I48.9 02L73DK"}]))
    assert feed.rows(procedures) == [("02L73DK", 10)]
    assert feed.rows("SELECT code_system FROM state.sources") == [("icd10who",)]


def test_a_tables_own_headers(feed, beside):
    with pytest.raises(UserError, match=r"no column named code(?s:.*)\[sources.jessa.columns.diagnoses\]"):
        beside("diagnoses", [{"dx": "I48.0"}])
    understood = beside("diagnoses", [{"dx": "I48.0", "coder": "x"}], "columns.diagnoses.code = 'DX'")
    assert understood.headers == {"stay_id": ["stay_id"], "dx": ["code"], "coder": []}
    with pytest.raises(UserError, match="row 2, column patient_id: a row needs a stay_id"):
        beside("diagnoses", [{"code": "I48.0", "stay_id": ""}])


LABS = [
    ({"test": "2160-0", "value": "1,2", "unit": "mg/dL"}, "creatinine", 1.2),
    ({"test": "Creatinine (serum)", "value": "1.2 mg/dl"}, "creatinine", 1.2),
    ({"test": "Creatinine [Mass/volume] in Serum or Plasma", "value": "1.2 H"}, "creatinine", 1.2),
    ({"test": "Créatinine (µmol/L)", "value": "20"}, "creatinine", 0.23),
    ({"test": "CREA", "value": "88"}, "creatinine", 1),
    ({"test": "KRT01", "value": "1"}, "creatinine", 1),
    ({"test": "Hemoglobine", "value": "8,5"}, "hemoglobin", None),
    ({"test": "Hemoglobine", "value": "8,5", "unit": "mmol/l"}, "hemoglobin", 13.69),
    ({"test": "hs-Troponine T", "value": "14"}, "troponin_t", None),
    ({"test": "eGFR (CKD-EPI)", "value": ">90", "unit": "mL/min/1,73m²"}, "egfr", 90),
    ({"test": "Plaquettes", "value": "250", "unit": "G/L"}, "platelets", 250),
    ({"test": "Gewicht", "value": "70"}, "weight_kg", 70),
    ({"test": "Creatinine urine", "value": "12"},),
    ({"test": "U-Creatinine", "value": "12"},),
    ({"test": "Creatinineklaring", "value": "12"},),
    ({"test": "Creatinine", "materiaal": "Urine 24u", "value": "12"},),
    ({"test": "Creatinine", "loinc": "2161-8", "value": "12"},),
    ({"test": "Creatinine", "value": "hemolytisch"},),
]


def test_labs_by_code_and_by_name(feed, beside):
    understood = beside(
        "labs", [row | {"stay_id": f"{at:02}"} for at, (row, *_) in enumerate(LABS)], "lab_tests.krt01 = 'creatinine'"
    )
    assert feed.rows("SELECT test, round(value, 2) FROM core.labs ORDER BY stay_id") == [
        each[1:] for each in LABS if each[1:]
    ]
    assert understood.unused == {"unknown test": 5, "no number": 1}
    assert "Creatinine urine" in understood.unknown_names
    with pytest.raises(UserError, match="there is no test kreatine"):
        beside("labs", [LABS[0][0]], "lab_tests.krt01 = 'kreatine'")


DRUGS = {
    ("ELIQUIS5MG", "2 x 5 mg"): [("apixaban", 10)],
    ("B01AF01", "20"): [("rivaroxaban", 20)],
    ("A10AE04", ""): [("insulin", None)],
    ("B01AA01", "volgens INR"): [("vka", None)],
    ("B01AF51", "5"): [("aspirin", None), ("rivaroxaban", None)],
    ("C07AA07", "160"): [("sotalol", 160)],
    ("perindopril/amlodipine", ""): [("amlodipine", None), ("perindopril", None)],
    ("Vitamine B12", "1"): [(None, None)],
}


def test_prescriptions_by_name_by_atc_prefix_and_in_combinations(feed, beside):
    understood = beside(
        "discharge_medications", [{"stay_id": drug, "drug": drug, "dagdosis": dose} for drug, dose in DRUGS]
    )
    for (written, _), drugs in DRUGS.items():
        query = f"SELECT drug, daily_mg FROM core.discharge_medications WHERE stay_id = '{written}' ORDER BY 1"
        assert feed.rows(query) == drugs
    assert understood.unknown_names == {"vitamine b12": 1} and understood.cells_unread == {"daily_mg": 1}
