from datetime import date
from functools import cache
from pathlib import Path

import polars as pl
import pytest
from polars import col

from etl.concepts.library import load_library
from etl.studies.progression.cohort import earlier_history
from etl.studies.progression.definitions import feature_concepts, feature_table, study_rules
from etl.studies.progression.features import from_text
from etl.studies.progression.letters import StudyReader
from etl.studies.progression.timeline import make_timeline
from etl.synthetic.follow_up import make_follow_up
from etl.text.reader import find_mentions
from etl.text.rules import load_rules
from sql import list_path

TODAY = date(2023, 6, 1)
FEATURE_CASES = [
    (
        "es",
        "Exfumador. Peso 82,5 kg, talla 171 cm, IMC 28,2.",
        {"smoking": 1, "weight": 82.5, "height": 171, "bmi": 28.2},
    ),
    ("es", "No fumadora. Pérdida de peso de 12 kg. Descenso y depresión del ST.", {"smoking": 0}),
    ("es", "Madre con EPOC. Posible asma. Se programa cardioversión.", {}),
    (
        "es",
        "Hipertensión pulmonar. SAOS. Cardioversión eficaz.",
        {"pulmonary_hypertension": 1, "sleep_apnoea": 1, "cardioversion": 1},
    ),
    ("es", "Albúmina 35 g/L, PCR 2 mg/dl, NT-proBNP 1850 pg/ml.", {"albumin": 3.5, "crp": 20, "nt_probnp": 1850}),
    ("en", "LVEF 55%. In 2015 LVEF was 45%. No COPD.", {"lvef": 55, "copd": 0}),
    ("en", "eGFR (CKD-EPI) pending. DVT prophylaxis. Ablation is planned.", {}),
    ("en", "Started apixaban. Stopped digoxin.", {"anticoagulant": 1, "doac": 1, "digoxin": 0}),
    (
        "nl",
        "Slaapapneu, jicht en hypothyreoïdie. Geen astma.",
        {"sleep_apnoea": 1, "gout": 1, "hypothyroidism": 1, "asthma": 0},
    ),
]


def cases(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [tuple(line.replace("\\n", "\n").split(" | ")) for line in lines if " | " in line]


@cache
def read(language):
    """Every case of a language at once. Each is a patient of its own, with its text for an id."""
    texts = [case[2] for case in cases("rhythms.txt") + cases("onsets.txt") if case[0] == language]
    texts += [case[1] for case in FEATURE_CASES if case[0] == language]
    letters = pl.DataFrame({"text": sorted(set(texts))}).with_columns(
        **dict.fromkeys(["note_id", "patient_id", "stay_id", "text_hash", "part"], col("text")),
        **dict.fromkeys(["written_on", "visit_on", "began_on"], TODAY),
        **dict.fromkeys(["af_read", "af_coded", "af_reviewed"], True),
        onset_on=date(2023, 1, 1),
        day=151,
        position=1,
        at_onset=False,
    )
    reading, rhythms = StudyReader(study_rules(load_rules(language)), lambda rows: rows).read(
        letters, feature_concepts()
    )
    at_onset = type(reading)(*(rows.with_columns(at_onset=True) for rows in reading))
    return make_timeline(letters, rhythms), earlier_history(rhythms), from_text(at_onset)


@pytest.mark.parametrize(("language", "expected", "text"), cases("rhythms.txt"))
def test_the_rhythm_of_a_later_letter(language, expected, text):
    found = read(language)[0].filter(col("note_id") == text)["rhythm"].drop_nulls().to_list()
    assert next(iter(found), "nothing") == expected  # An episode that the letter dates comes before its own day.


@pytest.mark.parametrize(("language", "expected", "text"), cases("onsets.txt"))
def test_history_in_the_onset_letter(language, expected, text):
    assert ("history" if text in read(language)[1]["note_id"] else "new") == expected


@pytest.mark.parametrize(("language", "text", "expected"), FEATURE_CASES)
def test_features_from_text(language, text, expected):
    found = read(language)[2].filter(col("patient_id") == text, ~col("feature").is_in(["age", "female"]))
    assert dict(found.select("feature", "value").iter_rows()) == pytest.approx(expected)


def test_a_dated_recurrence_lies_on_its_own_day():
    rows = read("es")[0].filter(note_id="Recurrencia de FA en abril de 2023.")
    assert rows.select("day", "rhythm").rows() == [((date(2023, 4, 30) - date(2023, 1, 1)).days, "af"), (151, None)]


def test_the_groups_have_the_published_sizes():
    sizes = dict(feature_table()["feature_group"].value_counts().iter_rows())
    assert sizes == {"demographics": 7, "history": 35, "labs": 18, "procedures": 7, "treatments": 16, "af_type": 1}


@pytest.mark.parametrize("language", ["en", "nl", "es", "fr"])
def test_every_feature_can_be_read_in_every_language(language):
    known = {term.concept for term in study_rules(load_rules(language)).terms}
    assert set(feature_concepts()) - known == {"female"}  # It comes from the letter's own field.


def test_features_name_coded_concepts_that_exist():
    library = load_library()
    known = {
        *filter(library.code_systems, library.concepts),
        *library.drug_classes,
        *pl.read_csv(list_path("labs"))["test"],
    }
    assert set(feature_concepts()) - known == {"weight", "height", "bmi", "age", "female", "af_type"}


@pytest.mark.parametrize("language", ["en", "nl"])
def test_the_fictional_hospital_also_writes_other_languages(language):
    hospital = make_follow_up(30, language)
    assert hospital.letters["text"].equals(make_follow_up(30, language).letters["text"])
    found = find_mentions(hospital.letters, study_rules(load_rules(language))).filter(
        concept="copd", presence="present"
    )
    assert set(found["note_id"]) == set(hospital.stays.filter("copd")["stay_id"] + "-1")
