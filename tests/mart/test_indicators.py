"""Each indicator's specification: a stay in, and met, not met or a named exclusion out."""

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
    (treated(score=5, no_anticoagulant_reason="contraindication"), True),
]
GUIDELINE = [
    *TREATMENT,
    (treated(score=5, af_postoperative=True), "postoperative_af"),
    (treated(score=5, mechanical_valve=True), "mechanical_valve"),
    (treated(score=5, record={"codes": "I480 I050"}), "mitral_stenosis"),
    (treated(score=5, record={"codes": "I480 Z952"}), True),  # That code does not prove a mechanical valve.
    (treated(record={"age": None}), "score_unknown"),
    (treated(record={"age": 80}), True),
    (treated(score=0, record={"age": 80}), "below_threshold"),  # The stated score decides.
    (treated(score=(0, 3), record={"age": 80}), True),  # These bounds do not.
]
CLASS_ONE = [
    *GUIDELINE,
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
    "anticoagulated_esc2020": [*CLASS_ONE, (treated(score=3, stated_va=1), True)],
    "anticoagulated_esc2024": [*CLASS_ONE, (treated(score=3, stated_va=1), "below_threshold")],
    "anticoagulated_esc_qi": [
        *GUIDELINE,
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
        (stay(af_type="paroxysmal", antiarrhythmic=True), "not_permanent"),
    ],
    "class_ic_in_structural_disease": [
        *DISCHARGE_EXCLUSIONS,
        (stay(heart_failure=True, antiarrhythmic=True, class_ic=True), True),
        (stay(antiarrhythmic=True, class_ic=True, record={"codes": "I480 I252"}), True),
        (stay(heart_failure=True, antiarrhythmic=True), False),
        (stay(antiarrhythmic=True, class_ic=True, record={"codes": "I480 I739"}), "no_structural_disease"),
    ],
}
CASES = {f"{name}-{at}": (name, *case) for name, cases in SPECS.items() for at, case in enumerate(cases)}


@pytest.fixture(scope="module")
def answers(mart):
    rows = mart({case: facts for case, (_, facts, _) in CASES.items()}).sql("FROM qi_stays").pl()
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
