"""The SQL agrees with a second, plain reading of the definitions, on generated stays."""

import random
from datetime import date, timedelta

import pytest

from tests.mart.plain_reading import FACTORS, answers

DAY = date(2021, 3, 15)
DOSES = {"apixaban": [5, 10], "dabigatran": [150, 220, 300], "edoxaban": [30, 60], "rivaroxaban": [10, 15, 20]}
NEXT_STAYS = {"stroke": "I639", "bleed": "K922", "old_stroke": "Z8673", "other": "J189"}
RARE = ("mechanical_valve", "mitral_stenosis", "af_postoperative", "died", "cardiac_amyloidosis", "stent")


def generated(draw):
    drug = draw.choice([None, None, "warfarin", *DOSES])
    stay = {name: draw.random() < 0.2 for name in FACTORS} | {name: draw.random() < 0.1 for name in RARE}
    return stay | {
        "vascular_disease": stay["vascular_disease"] or stay["stent"],
        "age": draw.choice([40, 64, 65, 74, 75, 79, 80, 91]),
        "sex": draw.choice("FM"),
        "score": draw.choice([None, None, 0, 1, 2, 3, 5]),
        "drug": drug,
        "daily_mg": draw.choice(DOSES.get(drug, [None])),
        "weight_kg": draw.choice([48.0, 60.0, 61.0, 83.0, 111.0]),
        "creatinine": draw.choice([0.7, 1.1, 1.49, 1.5, 2.3, 4.1]),
        "other_drugs": {
            name for name in ("clopidogrel", "verapamil", "dronedarone", "flecainide") if draw.random() < 0.2
        },
        "reason": None if drug else draw.choice([None, None, "refusal", "contraindication", "appendage_closure"]),
        "af_word": draw.choice(["paroxysmal", "permanent", "chronic"]),
        "failed_drug": draw.random() < 0.5,
        "ablation": draw.choice([None, "offered", "declined"]),
        "next_stay": draw.choice(list(NEXT_STAYS)),
        "days_to_next_stay": draw.choice([30, 365, 366, 500]),
    }


def as_delivered(name, stay):
    """The stay and the patient's next one, as the `mart` fixture takes them."""
    drugs, found = stay["other_drugs"], [f"ablation_{stay['ablation']}"]
    found += ["admitted_for_af", "antiarrhythmic_before"] * stay["failed_drug"]
    letter = stay | {
        **dict.fromkeys(["af", "discharge_drugs_listed"], True),
        **dict.fromkeys(["score_min", "score_max"], stay["score"]),
        "af_type": stay["af_word"].replace("chronic", "permanent"),
        "af_subtype": "chronic" if stay["af_word"] == "chronic" else None,
        "anticoagulant": stay["drug"] is not None,
        "anticoagulant_drug": stay["drug"],
        "anticoagulant_daily_mg": stay["daily_mg"],
        "no_anticoagulant_reason": stay["reason"],
        "antiplatelet": "clopidogrel" in drugs,
        "antiarrhythmic": bool(drugs & {"dronedarone", "flecainide"}),
        "class_ic": "flecainide" in drugs,
        "mentions": " ".join(["af", *drugs, *["cardiac_amyloidosis", "cardiomyopathy"] * stay["cardiac_amyloidosis"]]),
        "found": dict.fromkeys(found, "true"),
    }
    first = {"age": stay["age"], "sex": stay["sex"], "notes": [letter], "codes": "I4891" + " I214" * stay["stent"]}
    later = {"codes": NEXT_STAYS[stay["next_stay"]], "discharge_date": DAY + timedelta(stay["days_to_next_stay"])}
    return {name: first, f"{name}+": later | {"patient_id": name, "notes": []}}


@pytest.mark.parametrize("label", ["eu", "us"])
def test_the_sql_agrees(mart, label):
    draw = random.Random(label)
    stays = {str(at): generated(draw) for at in range(1200)}
    delivered = {key: each for name, stay in stays.items() for key, each in as_delivered(name, stay).items()}
    rows = mart(delivered, {"doac_label": label}).sql("SELECT stay_id, indicator, met FROM qi_stays").fetchall()
    in_sql = {(stay, indicator): met for stay, indicator, met in rows}
    plain = {(name, indicator): met for name, stay in stays.items() for indicator, met in answers(stay, label).items()}
    assert [(key, met, stays[key[0]]) for key, met in plain.items() if in_sql[key] is not met][:3] == []
    for indicator in answers(stays["0"], label):
        assert {True, False} <= {met for (_, name), met in plain.items() if name == indicator}, indicator
