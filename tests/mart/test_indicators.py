"""Each indicator's specification: a stay in, and met, not met or a named exclusion out."""

from datetime import date

import pytest

from etl.mart.steps import indicator_names

UNDETERMINED = "not met, undetermined"


def stay(*, score=None, record=None, **said):
    """An AF stay of a man of 60 whose one letter lists the discharge drugs."""
    low, high = score if isinstance(score, tuple) else (score, score)
    note = {"af": True, "discharge_drugs_listed": True, "score_stated": score is not None}
    return {"notes": [note | {"score_min": low, "score_max": high} | said], **(record or {})}


def treated(**facts):
    return stay(anticoagulant=True, **facts)


def on(drug, mg=None, weight=80.0, creatinine=1.0, age=60, sex="M", record=None, **said):
    """At 60 years and 80 kg, a creatinine of 1.0 is a clearance of 89, 2.0 of 44 and 4.0 of 22."""
    facts = {"anticoagulant_drug": drug, "anticoagulant_daily_mg": mg, "weight_kg": weight, "creatinine": creatinine}
    return treated(record={"age": age, "sex": sex} | (record or {}), **facts, **said)


def after(codes="", on=date(2020, 1, 1), **said):
    """The patient has another stay, by default over a year earlier."""
    return {"other": {"codes": codes, "discharge_date": on, "notes": [said], "af_label": False}}


def failed_drug(**found):
    return {"af_type": "paroxysmal", "found": {"admitted_for_af": "true", "antiarrhythmic_before": "true"} | found}


def outcome(code, history_code):
    return [
        (treated(record=after(code, date(2022, 3, 15))), True),
        (treated(record=after(code, date(2022, 3, 16))), False),
        (treated(record=after(history_code, date(2021, 6, 1))), False),
        (treated(record=after(code)), False),
        (treated(record={"codes": f"I480 {code}"} | after(code, date(2021, 3, 16))), False),  # A transfer.
        (treated(record={"discharge_date": date(2021, 9, 1)} | after(code, date(2021, 10, 1))), "follow_up_incomplete"),
        (treated(record={"died": True}), "died"),
        (treated(record={"discharge_date": None}), "undated"),
    ]


APIXABAN_PRESCRIBED = {"prescribed": [{"drug": "apixaban", "daily_mg": 10.0}]}
WOMAN, NO_SEX, NO_NOTE = {"sex": "F"}, {"sex": None}, {"notes": []}
DISCHARGE_EXCLUSIONS = [
    (NO_NOTE, "no_note"),
    (treated(score=5, record={"died": True}), "died"),
    (stay(score=5, died=True), "died"),
    (stay(score=5, record={"hospice": True}), "hospice"),
]
TREATMENT = [
    *DISCHARGE_EXCLUSIONS,
    (treated(score=5), True),
    (stay(score=5), False),
    (stay(score=5, discharge_drugs_listed=False), UNDETERMINED),
    (stay(score=5, no_anticoagulant_reason="refusal"), "refusal"),
    (stay(score=5, no_anticoagulant_reason="contraindication"), "contraindication"),
    (stay(score=5, record={"procedures": "02L73DK"}), "appendage_closure"),
    (stay(score=5, record={"procedures": "02L70CK"}), False),  # Closure by surgery is only an adjunct.
    (stay(score=5, discharge_drugs_listed=False, record=APIXABAN_PRESCRIBED), True),
    (stay(score=5, discharge_drugs_listed=False, record={"prescribed": [{"drug": None}]}), False),
    (stay(score=5, record={"prescribed": [{"drug": "rivaroxaban", "daily_mg": 5.0}]}), False),
    (stay(score=5, record={"orders": [{"drug": "apixaban"}]}), False),
    (treated(score=5, no_anticoagulant_reason="contraindication"), True),
]
GUIDELINE = [
    *TREATMENT,
    (stay(score=5, mechanical_valve=True), False),
    (stay(score=0, mechanical_valve=True), False),
    (stay(score=5, mechanical_valve=True, af_postoperative=True, record={"procedures": "02L73DK"}), False),
    (stay(score=0, record=after(mechanical_valve=True)), False),
    (treated(score=5, record={"codes": "I480 I050"}), True),
    (stay(score=0, record={"codes": "I480 Z952"}), "below_threshold"),  # That code does not prove a mechanical valve.
    (treated(record={"age": None}), "score_unknown"),
    (treated(record={"age": 80}), True),
    (treated(score=0, record={"age": 80}), "below_threshold"),  # The stated score decides.
    (treated(score=(0, 3), record={"age": 80}), True),  # These bounds do not.
]
CLASS_ONE = [
    *GUIDELINE,
    (stay(score=5, af_postoperative=True), "postoperative_af"),
    (treated(score=2), True),
    (treated(score=2, record=WOMAN), "below_threshold"),
    (treated(score=3, record=WOMAN), True),
    (treated(score=3, record=NO_SEX), True),
    (treated(score=2, record=NO_SEX | {"age": None}), "score_unknown"),
    (treated(stated_va=2, va_documented=True), True),
    (treated(hypertension=True, record=WOMAN), "below_threshold"),
    (treated(hypertension=True, record={"codes": "I480 E119"}), True),
]
SPECS = {
    "score_documented": [
        (stay(score=0), True),
        (stay(score_stated=True), True),  # The value was blanked.
        (stay(va_documented=True), True),
        (stay(stroke=True, record={"age": 80}), False),
        (stay(score=3, record={"died": True}), True),
        (NO_NOTE, "no_note"),
        ({"notes": [{"set_aside": "headline_only"}]}, "no_note"),
        (stay(age=12, record={"age": None}), "under_18"),
    ],
    "score_2_or_more": [
        (stay(score=2), True),
        (stay(score=(3, 9)), True),
        (stay(score=1), False),
        (stay(), False),
        (stay(score=(1, 9)), UNDETERMINED),
        (NO_NOTE, "no_note"),
    ],
    "score_above_2": [(stay(score=2), False), (stay(score=(3, 9)), True), (stay(score=(2, 9)), UNDETERMINED)],
    "score_2_or_more_of_stated": [
        (stay(score=2), True),
        (stay(score=(0, 1)), False),
        (stay(score_stated=True), "no_stated_score"),
    ],
    "score_above_2_of_stated": [(stay(score=3), True), (stay(score=2), False), (stay(), "no_stated_score")],
    "anticoagulated_score_2_or_more": [
        *TREATMENT,
        (treated(score=2, record=WOMAN), True),
        (treated(score=1), "below_threshold"),
        (treated(score=(1, 9)), "score_unknown"),
        (treated(record={"age": 80}), "no_stated_score"),
        (treated(score=4, mechanical_valve=True), True),
    ],
    "anticoagulated_esc2020": [
        *CLASS_ONE,
        (treated(score=3, stated_va=1), True),
        (stay(score=1, mentions="hypertrophic_cardiomyopathy"), "below_threshold"),
    ],
    "anticoagulated_esc2024": [
        *CLASS_ONE,
        (treated(score=3, stated_va=1), "below_threshold"),
        (stay(score=1, mentions="hypertrophic_cardiomyopathy"), False),
        (stay(score=0, record={"codes": "I480 E8582"}), False),
        (NO_NOTE | APIXABAN_PRESCRIBED | {"age": 80, "codes": "I480"}, True),
    ],
    "anticoagulated_esc_qi": [
        *GUIDELINE,
        (stay(score=5, af_postoperative=True), False),
        (treated(score=1), True),
        (treated(score=1, record=WOMAN), "below_threshold"),
        (treated(score=2, record=WOMAN), True),
        (treated(), "below_threshold"),
    ],
    "anticoagulated_low_risk": [
        *DISCHARGE_EXCLUSIONS,
        (treated(score=0), True),
        (treated(score=1, record=WOMAN), True),
        (stay(score=0), False),
        (treated(score=1), "not_low_risk"),
        (treated(score=1, record=NO_SEX), "score_unknown"),
        (treated(), "no_stated_score"),
        (treated(score=0, mentions="other_indication"), "other_indication"),
        (treated(score=0, record={"codes": "I480 I2699"}), "other_indication"),
        (treated(score=0, record={"procedures": "5A2204Z"}), "other_indication"),
        (treated(score=0, record=after("Z952")), "other_indication"),
        (treated(score=0, record=after(mentions="thrombophilia")), "other_indication"),
        (treated(score=0, record=after("I2699")), True),
    ],
    "bleeding_risk_documented": [(stay(bleeding_risk_documented=True), True), (stay(), False), (NO_NOTE, "no_note")],
    "creatinine_measured": [
        (stay(creatinine_measured=True), True),
        (NO_NOTE | {"labs": [{}]}, True),
        (stay(record={"labs": [{"stay_id": None, "recorded_at": "2021-03-14 23:00:00"}]}), True),
        (stay(record={"labs": [{"stay_id": None, "recorded_at": "2021-03-16 08:00:00"}]}), False),
        (NO_NOTE, False),
    ],
    "antiarrhythmic_in_permanent_af": [
        *DISCHARGE_EXCLUSIONS,
        (stay(af_type="permanent", antiarrhythmic=True), True),
        (stay(antiarrhythmic=True, record={"codes": "I4821"}), True),
        (stay(af_type="permanent"), False),
        (stay(af_type="permanent", antiarrhythmic=True, mentions="dofetilide"), False),
        (stay(af_type="permanent", af_subtype="chronic", antiarrhythmic=True), "only_chronic"),
        (stay(antiarrhythmic=True, record={"codes": "I482"}), "only_chronic"),
        (stay(af_type="permanent", af_subtype="chronic", antiarrhythmic=True, record={"codes": "I4821"}), True),
        (stay(af_type="paroxysmal", antiarrhythmic=True), "not_permanent"),
    ],
    "class_ic_in_structural_disease": [
        *DISCHARGE_EXCLUSIONS,
        (stay(heart_failure=True, antiarrhythmic=True, class_ic=True), True),
        (stay(antiarrhythmic=True, class_ic=True, record={"codes": "I480 I252"}), True),
        (stay(heart_failure=True, antiarrhythmic=True), False),
        (stay(antiarrhythmic=True, class_ic=True, record={"codes": "I480 I739"}), "no_structural_disease"),
    ],
    "doac_dose_as_labelled": [
        *DISCHARGE_EXCLUSIONS,
        (on("apixaban", 10), True),
        (on("apixaban", 5, age=85), False),
        (on("apixaban", 5, age=80, weight=60), True),
        (on("apixaban", 10, age=80, creatinine=1.5), False),
        (on("apixaban", 5, creatinine=4), True),
        (on("apixaban", 5, age=85, weight=None), "weight_unknown"),
        (on("apixaban", 5, age=85, creatinine=1.6, weight=None), "weight_unknown"),  # The clearance may be under 15.
        (on("apixaban", 10, age=85, creatinine=1.6, weight=None), False),
        (on("apixaban", 5, age=80, weight=None, record=after(on=date(2021, 1, 1), weight_kg=55.0)), True),
        (on("apixaban", 5, age=80, weight=None, record=after(weight_kg=55.0)), "weight_unknown"),
        (on("rivaroxaban", 20, creatinine=None), "creatinine_unknown"),
        (on("rivaroxaban", 20, record={"labs": [{"value": 2.0}]}), False),
        (on("rivaroxaban", 15, creatinine=2), True),
        (on("rivaroxaban", 15, mentions="clopidogrel", record={"codes": "I480 I214"}), True),
        (on("rivaroxaban", 30, record={"codes": "I480 I2699"}), "other_indication"),
        (on("dabigatran", 220, age=76), True),
        (on("dabigatran", 300, age=76), True),
        (on("dabigatran", 300, mentions="af verapamil"), False),
        (on("dabigatran", 220, creatinine=4), False),
        (on("edoxaban", 60, weight=60), False),
        (on("edoxaban", 30, mentions="dronedarone"), True),
        (on("edoxaban"), "dose_unknown"),
        (on("edoxaban", 60, record={"prescribed": [{"drug": "apixaban"}]}), "dose_unknown"),
        (on("apixaban", 10, record={"prescribed": [{"drug": "apixaban"}]}), True),
        (on("apixaban", 5, record=APIXABAN_PRESCRIBED), True),
        (on("apixaban", 5, record={"decided": {"anticoagulant_daily_mg": "10"}}), True),
        (on("warfarin"), "no_doac"),
        (stay(record={"prescribed": [{"drug": "vka", "drug_class": "vka"}]}), "no_doac"),
        (on("apixaban", 10, record={"prescribed": [{"drug": "doac", "drug_class": "doac"}]}), True),
        (treated(), "drug_unknown"),
    ],
    "doac_with_valve": [
        *DISCHARGE_EXCLUSIONS,
        (on("apixaban", mechanical_valve=True), True),
        (treated(mentions="doac", mitral_stenosis=True), True),
        (on("warfarin", mechanical_valve=True), False),
        (treated(mechanical_valve=True), UNDETERMINED),
        (on("apixaban", record={"codes": "I480 Z952"}), "no_valve"),
    ],
    "needless_antiplatelet": [
        *DISCHARGE_EXCLUSIONS,
        (treated(antiplatelet=True), True),
        (treated(), False),
        (stay(antiplatelet=True), "not_anticoagulated"),
        (treated(antiplatelet=True, record={"codes": "I480 I214"}), "recent_coronary_event"),
        (treated(antiplatelet=True, record={"codes": "I480 I252 Z955"}), True),
        (treated(antiplatelet=True, record=after("I214", date(2020, 6, 1))), "recent_coronary_event"),
        (treated(antiplatelet=True, record=after("I214")), True),
        (treated(antiplatelet=True, found={"coronary_event_days_ago": "90"}), "recent_coronary_event"),
        (treated(antiplatelet=True, found={"coronary_event_on": "2015-12-31"}), True),
    ],
    "ablation_offered": [
        *DISCHARGE_EXCLUSIONS,
        (stay(**failed_drug()), False),
        (stay(**failed_drug(ablation_offered="true")), True),
        (stay(**failed_drug(), record={"procedures": "02583ZZ"}), True),
        (stay(**failed_drug(ablation_declined="true")), "refusal"),
        (stay(af_type="persistent", found={"admitted_for_af": "true"}, record=after(antiarrhythmic=True)), False),
        (stay(af_type="persistent", found={"admitted_for_af": "true"}, antiarrhythmic=True), "no_failed_drug"),
        (stay(af_type="persistent"), "not_admitted_for_af"),
        (stay(af_type="permanent"), "other_af_type"),
    ],
    "risk_factors_assessed": [
        (stay(hypertension=True, mentions="diabetes:absent smoking:absent"), True),
        (stay(hypertension=True, diabetes=True, weight_kg=80.0), False),
        (stay(mentions="smoking alcohol"), False),
        (stay(mentions="smoking alcohol", record=after("I10 G4733")), False),
        (NO_NOTE, "no_note"),
    ],
    "stroke_within_year": [*outcome("I639", "Z8673"), (NO_NOTE | after("G459", date(2021, 6, 1)), True)],
    "bleeding_within_year": [
        *outcome("K922", "I691"),
        (stay(), "not_anticoagulated"),
        (NO_NOTE, "no_note"),
        (NO_NOTE | {"orders": [{"drug": "warfarin"}]} | after("I619", date(2021, 6, 1)), True),
    ],
}
CASES = {f"{name}-{at}": (name, *case) for name, cases in SPECS.items() for at, case in enumerate(cases)}


@pytest.fixture(scope="module")
def answers(mart):
    stays = {case: facts.copy() for case, (_, facts, _) in CASES.items()}
    others = {
        f"{case}+": facts.pop("other") | {"patient_id": case} for case, facts in stays.items() if "other" in facts
    }
    rows = mart(stays | others).sql("FROM qi_stays").pl()
    assert (rows["met"].is_null() == rows["exclusion"].is_not_null()).all()
    return {
        (row["stay_id"], row["indicator"]): UNDETERMINED if row["undetermined"] else row["exclusion"] or row["met"]
        for row in rows.to_dicts()
    }


@pytest.mark.parametrize("case", CASES)
def test_specification(answers, case):
    indicator, _, expected = CASES[case]
    assert answers[case, indicator] == expected


def test_every_indicator_has_a_specification_and_a_row_in_the_docs(request):
    docs = (request.config.rootpath / "docs" / "indicators.md").read_text(encoding="utf-8")
    assert list(SPECS.keys() ^ set(indicator_names())) == []
    assert [name for name in SPECS if f"| `{name}` |" not in docs] == []


def test_without_labs_or_a_letter_creatinine_is_unknown(mart):
    query = "SELECT exclusion FROM qi_stays WHERE indicator = 'creatinine_measured'"
    assert mart({"a": NO_NOTE}).sql(query).fetchall() == [("no_note",)]
