"""A patient's latest state, and the gaps that are open in it. Each patient is a man of 80 and has a stay a year."""

from datetime import date, datetime
from unittest.mock import patch

import pytest

LISTED = {"discharge_drugs_listed": True, "anticoagulant_addressed": True, "antiplatelet_addressed": True}
UNTREATED, SILENT = {"notes": [LISTED | {"af": True}]}, {"notes": [{}], "af_label": False}
LATER = datetime(2024, 6, 1)


def on(drug="apixaban", mg=10, af=True, **said):
    facts = {"anticoagulant": True, "anticoagulant_drug": drug, "anticoagulant_daily_mg": mg, "mentions": drug}
    return {"notes": [LISTED | facts | {"af": af, "weight_kg": 80.0, "creatinine": 1.0} | said], "af_label": af}


def without_af(**said):
    return {"notes": [said], "af_label": False}


def then_a_consultation(stay, **said):
    return stay | {"notes": [*stay["notes"], said | {"written_at": LATER}]}


PATIENTS = {
    "untreated_twice": ([UNTREATED, UNTREATED, SILENT], [("untreated", 2020, 1)]),
    "treated_between": ([UNTREATED, on(af=False), UNTREATED], [("untreated", 2022, 2)]),
    "started_since": ([UNTREATED, on(af=False)], []),
    "stopped_since": ([on(), without_af(**LISTED)], [("untreated", 2021, 1)]),
    "silence_stops_nothing": ([on(), SILENT], []),
    "died_since": ([UNTREATED, SILENT | {"died": True}], []),
    "died_at_home": ([UNTREATED | {"died_on": date(2023, 1, 1)}], []),
    "refused": ([{"notes": [LISTED | {"af": True, "no_anticoagulant_reason": "refusal"}]}, without_af(**LISTED)], []),
    "closed_since": ([UNTREATED, SILENT | {"procedures": "02L73DK"}], []),
    "started_at_a_consultation": ([then_a_consultation(UNTREATED, anticoagulant=True)], []),
    "prescribed_since": (
        [UNTREATED | {"prescribed": [{"drug": "warfarin", "stay_id": None, "recorded_at": LATER}]}],
        [],
    ),
    "risk_rose_since": (
        [
            {"notes": [LISTED | {"af": True, "stated_va": 0, "va_documented": True}], "age": 50},
            SILENT | {"age": 51, "codes": "I639"},
        ],
        [("untreated", 2020, 0)],
    ),
    "only_after_surgery": ([{"notes": [LISTED | {"af": True, "af_postoperative": True}], "codes": "I480"}, SILENT], []),
    "without_letters": ([{"notes": [], "codes": "I480"}], []),
    "dose_low": ([on(mg=5)], [("dose_too_low", 2020, 0)]),
    "dose_mended": ([on(mg=5), on(af=False)], []),
    "kidneys_worsened": (
        [on() | {"labs": [{"stay_id": None, "recorded_at": LATER, "value": 1.8}]}],
        [("dose_too_high", 2020, 0)],
    ),
    "valve_since": ([on(), without_af(mechanical_valve=True)], [("doac_with_valve", 2020, 0)]),
    "aspirin": ([on(antiplatelet=True)], [("needless_antiplatelet", 2020, 0)]),
    "aspirin_ended": ([on(antiplatelet=True), on(af=False)], []),
    "after_a_stent": ([on(antiplatelet=True) | {"codes": "I480 I214"}], []),
    "stent_long_ago": (
        [on(antiplatelet=True) | {"codes": "I480 I214"}, SILENT, SILENT],
        [("needless_antiplatelet", 2020, 0)],
    ),
    "confirmed": ([UNTREATED | {"decided": {"anticoagulant": "false"}}], [("untreated", 2020, 0)]),
    "corrected": ([UNTREATED | {"decided": {"anticoagulant": "true"}}], []),
    "dismissed": ([on(mg=5) | {"decided": {"gap_dose_too_low": "false"}}], []),
    "no_af_after_all": ([UNTREATED | {"decided": {"af": "false"}}], []),
}


@pytest.fixture(scope="module")
def con(mart):
    with patch("etl.mart.build.BYTES_A_FINDING", 10**7):
        return build(mart)


def build(mart):
    return mart(
        {
            f"{name}-{at}": {"patient_id": name, "age": 80, "discharge_date": date(2020 + at, 3, 1)} | stay
            for name, (stays, _) in PATIENTS.items()
            for at, stay in enumerate(stays)
        }
    )


@pytest.mark.parametrize("name", PATIENTS)
def test_open_gaps(con, name):
    gaps = con.execute("SELECT gap, year(since), stay_id FROM care_gaps WHERE patient_id = ?", [name]).fetchall()
    assert gaps == [(gap, since, f"{name}-{at}") for gap, since, at in PATIENTS[name][1]]


def test_the_latest_state_and_the_age_of_its_evidence(con):
    patients = con.table("patients").pl().rows_by_key("patient_id", named=True, unique=True)
    assert PATIENTS.keys() - patients.keys() == {"no_af_after_all"}
    assert {name for name, row in patients.items() if not row["alive"]} == {"died_since", "died_at_home"}
    shown = ("anticoagulant_drug", "daily_mg", "last_contact", "evidence_date", "evidence_age_days")
    expected = ["apixaban", 10, date(2021, 3, 1), date(2020, 3, 1), 730]
    assert [patients["silence_stops_nothing"][column] for column in shown] == expected
    assert (patients["prescribed_since"]["anticoagulant_drug"], patients["prescribed_since"]["age"]) == ("warfarin", 84)
    assert patients["without_letters"]["anticoagulant"] is None
    assert con.sql("SELECT patient_id FROM care_gaps WHERE reviewed").fetchall() == [("confirmed",)]
