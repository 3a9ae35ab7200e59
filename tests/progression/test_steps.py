"""A few patients whose every row is written out, through the real commands."""

import shutil
from datetime import date, timedelta

import polars as pl
import pytest
from polars import col

from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace
from tests.support import published, write_rows

ONSET = date(2021, 3, 10)
NEW, EPISODE, SINUS = "Fibrilación auricular de novo.", "ECG: FA a 130 lpm.", "ECG: ritmo sinusal."
RICH = (
    "ANTECEDENTES PERSONALES\nHTA. EPOC. No DM. Sin insuficiencia cardiaca.\nPRUEBAS COMPLEMENTARIAS\nAI 45 mm. "
    "FEVI 55%. Creatinina 2 mg/dl. Sodio 131 mEq/l.\nDIAGNÓSTICO\nFA persistente de novo.\n"
    "TRATAMIENTO AL ALTA\nApixabán 5 mg"
)


def day(number):
    return None if number is None else ONSET + timedelta(number)


def letter(patient, number, text, codes="I48.91", written=None, **more):
    return {
        "note_id": f"{patient}.{number}.{written}",
        "patient_id": patient,
        "stay_id": f"{patient}.{number}",
        "admission_date": day(-3 if number == 0 else number),
        "discharge_date": day(number),
        "note_date": day(number if written is None else written),
        "age": 70,
        "sex": "F",
        "icd_codes": codes,
        "text": text,
    } | more


LETTERS = [
    letter("rich", -400, "Gota. Potasio 5,5 mEq/l.", "I50.9"),
    letter("rich", 0, RICH, "I48.0;E11.9", age=76),
    letter("rich", 0, "Ictus isquémico. Antecedente de FA.", "I48.0", written=90, age=76),
    letter("rich", 60, "Asma. AI 60 mm.", "J45.909"),
    letter("late_letter", 0, f"{NEW} EPOC.", written=4),
    letter("late_letter", 20, EPISODE, written=45),
    *(letter(f"day_{number}", 0, NEW) for number in (29, 30, 730, 731)),
    *(letter(f"day_{number}", number, EPISODE) for number in (29, 30, 730, 731)),
    *(letter("both", number, text) for number, text in [(0, NEW), (100, SINUS), (200, EPISODE), (300, SINUS)]),
    *(letter("sinus", number, text) for number, text in [(0, NEW), (10, EPISODE), (100, SINUS), (800, EPISODE)]),
    letter("ageless", 0, NEW, age=None),
    letter("history", 0, "Antecedente de FA."),
    letter("unconfirmed", 0, "Se descarta FA."),
    letter("unconfirmed", 100, EPISODE),
    letter("empty", 0, ""),
    letter("written_before", -100, EPISODE, "I10"),
    letter("written_before", 0, NEW),
    letter("emergency_room", -4, EPISODE, "R00.2"),
    letter("emergency_room", 0, NEW),
    letter("coded_before", 0, NEW),
    letter("undated", None, NEW),
    letter("died", 0, NEW, died=1),
    letter("never_coded", 0, NEW, "I10"),
]
LONG_TABLES = {
    "diagnoses": [("coded_before", -500, "I48.0"), ("rich", -900, "E03.9"), ("rich", 1, "N18.3")],
    "labs": [
        *[("rich", -2, "creatinine", 1.5), ("rich", -1, "creatinine", 1), ("rich", 1, "creatinine", 4)],
        *[("rich", -30, "sodium", 140), ("rich", -30, "albumin", 4), ("rich", -400, "tsh", 2)],
    ],
    "medications": [
        ("rich", -1, "heparina"),
        ("both", -1, "digoxina"),
        ("both", -200, "warfarina"),
        ("both", 1, "Eliquis"),
    ],
}
COLUMNS = {"diagnoses": ["code"], "labs": ["test", "value"], "medications": ["drug"]}


@pytest.fixture(scope="module")
def study(tmp_path_factory, afqi_at):
    folder = tmp_path_factory.mktemp("steps")
    arguments = ["--input", write_rows(folder / "letters.csv", LETTERS)]
    for table, rows in LONG_TABLES.items():
        names = ["patient_id", "date", *COLUMNS[table]]
        rows = [dict(zip(names, (patient, day(number), *rest), strict=True)) for patient, number, *rest in rows]
        arguments += [f"--{table}", write_rows(folder / f"{table}.csv", rows)]
    afqi_at(folder / "home", "build-cohort", "--source", "notes", "--language", "es", *arguments)
    return folder / "home", afqi_at(folder / "home", "progression").stdout


def by_patient(home, table, *columns):
    rows = published(home, f"progression_{table}").select("patient_id", *columns)
    return {patient: rest[0] if len(rest) == 1 else tuple(rest) for patient, *rest in rows.iter_rows()}


def known_features(home, patient):
    rows = published(home, "progression_features").filter(col("merged").is_not_null(), patient_id=patient)
    return {name: tuple(rest) for name, *rest in rows.select("feature", "from_codes", "from_text", "merged").rows()}


def test_everybody_left_out_has_a_reason(study):
    exclusions = by_patient(study[0], "cohort", "exclusion")
    assert {patient: reason for patient, reason in exclusions.items() if reason} == {
        "history": "history_in_letter",
        "unconfirmed": "not_confirmed",
        "empty": "no_letter",
        "written_before": "earlier_letter",
        "coded_before": "first_coded_elsewhere",
        "undated": "undated",
        "died": "died",
    }
    assert "never_coded" not in exclusions
    assert by_patient(study[0], "cohort", "note_id", "start", "end")["history"] == ("history.0.None", 15, 17)


def test_features_merge_what_was_known_at_onset(study):
    known = known_features(study[0], "rich")
    assert {name: values for name, values in known.items() if values != (None, 0, 0)} == {
        "age": (76, None, 76),
        "female": (1, None, 1),
        "heart_failure": (1, 0, 1),  # A denial does not undo a code.
        "diabetes": (1, 0, 1),
        "hypertension": (None, 1, 1),
        "copd": (None, 1, 1),
        "gout": (None, 1, 1),
        "hypothyroidism": (1, None, 1),
        "creatinine": (1, 2, 1),  # The laboratory's last result of the stay.
        "sodium": (140, 131, 131),  # The letter's is the newer.
        "albumin": (4, None, 4),
        "lvef": (None, 55, 55),
        "la_size": (None, 45, 45),
        "heparin": (1, 0, 0),  # Ordered in the stay, and not on the discharge list.
        "anticoagulant": (None, 1, 1),
        "doac": (None, 1, 1),
        "af_type": (1, 2, 2),
    }


def test_what_nobody_recorded_is_missing(study):
    assert set(known_features(study[0], "both")) == {"age", "female", "digoxin"}
    summary = published(study[0], "progression_feature_summary").filter(feature="copd")
    assert summary.select("patients", "missing_coded", "missing_text", "missing_merged").row(0) == (10, 10, 8, 8)


def test_a_discharge_letter_finished_some_days_late_counts(study):
    assert known_features(study[0], "late_letter")["copd"] == (None, 1, 1)


def test_labels_come_from_the_window_alone(study):
    labels = by_patient(study[0], "labels", "silver", "day", "exclusion")
    assert labels["day_30"] == (1, 30, None)
    assert labels["day_730"] == (1, 730, None)
    assert labels["both"] == (1, 200, None)
    assert labels["sinus"] == (0, 100, None)
    assert labels["rich"] == (None, None, "no_rhythm")
    assert labels["day_29"] == labels["day_731"] == labels["late_letter"] == (None, None, "no_letter")


def test_the_timeline_runs_from_onset(study):
    rows = published(study[0], "progression_timeline").filter(patient_id="sinus").sort("position")
    assert rows.select("day", "rhythm").rows()[1:] == [(10, "af"), (100, "sinus"), (800, "af")]
    assert rows["day"][0] == 0


def test_clinical_scores(study):
    scores = by_patient(study[0], "risk", "cha2ds2_vasc", "hatch", "apple_min", "apple_max")
    assert scores["rich"] == (6, 5, 4, 4)  # A woman of 76 with a creatinine of 1 has an eGFR of 58.
    assert scores["both"] == (2, 0, 1, 5)
    assert scores["ageless"] == (None, None, 0, 5)


def test_too_few_patients_give_the_tables_and_no_model(study):
    home, output = study
    assert "No model was trained" in output
    assert published(home, "progression_models").is_empty()
    assert set(by_patient(home, "risk", "risk").values()) == {None}
    assert (home / "reports" / "progression-missing-notes.png").read_bytes().startswith(b"\x89PNG")


def test_reviews_apply_and_a_forgotten_patient_is_gone(study, afqi, home):
    shutil.copytree(study[0], home)
    workspace = Workspace(home)
    hashes = dict(Snapshot(workspace).scan("stay_summary").select("stay_id", "letters_hash").collect().rows())
    for stay, field in [("rich.0", "diabetes"), ("both.200", "af"), ("day_30.0", "af")]:
        Reviews(workspace).decide(Decision("notes", stay, stay.split(".")[0], field, "false", hashes[stay], "Reviewer"))
    afqi("forget", "--source", "notes", "--patient", "sinus")
    for table in ("cohort", "features", "timeline", "labels", "risk"):
        assert "sinus" not in published(home, f"progression_{table}")["patient_id"]
    afqi("progression")
    assert known_features(home, "rich")["diabetes"] == (1, 0, 0)
    assert by_patient(home, "labels", "silver")["both"] == 0
    assert by_patient(home, "cohort", "exclusion")["day_30"] == "not_confirmed"


def test_gold_labels_of_strangers_change_nothing(study, afqi_at, tmp_path):
    before = published(study[0], "progression_labels")
    gold = write_rows(tmp_path / "gold.csv", [{"patient_id": "007", "label": 1}])
    assert "none of its patients" in afqi_at(study[0], "progression", "--gold", gold, exit_code=1).stderr
    assert published(study[0], "progression_labels").equals(before)


def test_a_source_without_codes_has_no_cohort(afqi, home, tmp_path):
    afqi(
        "build-cohort", "--source", "jessa", "--input", write_rows(tmp_path / "letters.csv", [{"text": "VKF de novo."}])
    )
    assert "no patient has coded AF" in afqi("progression").stdout
    assert published(home, "progression_risk").schema["risk"] == pl.Float64


def test_the_mimic_demo_gives_an_unconfirmed_cohort_and_no_labels(afqi, home, shared_data):
    afqi("build-cohort", "--source", "mimic", "--input", shared_data / "mimic-iv-demo")
    assert "rests on codes alone" in afqi("progression").stdout
    cohort, features = published(home, "progression_cohort"), published(home, "progression_features")
    assert (cohort.height, cohort["included"].sum(), cohort["confirmed"].count()) == (31, 28, 0)
    assert features["from_text"].count() == published(home, "progression_labels")["silver"].count() == 0
    assert features.filter(feature="creatinine")["merged"].count() == 28
    assert published(home, "progression_risk")["hatch"].count() == 28
