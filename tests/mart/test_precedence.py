"""Which origin decides a finding, and what follows from it."""

import pytest

AF, NO_AF = {"af": True}, {"af": False}
TAKES = {"anticoagulant": True, "anticoagulant_drug": "apixaban"}
APIXABAN = {"prescribed": [{"drug": "apixaban", "daily_mg": 10.0}]}
IC = AF | {"class_ic": True, "antiarrhythmic": True, "heart_failure": True}


def model(finding, value, overrules=False):
    return {"predicted": [(finding, value, overrules)]}


STAYS = {
    "overruled": {"notes": [IC], "codes": "I480 I509", "decided": {"heart_failure": "false"}},
    "any_finding": {"notes": [AF | {"died": True}], "decided": {"died": "false", "age": "80"}},
    "lapsed": {"notes": [AF], "decided": {"af": "false"}, "letters_seen": "others"},
    "model_may_not_remove": {"notes": [AF | model("af", "false")], "af_label": None},
    "model_adds": {"notes": [NO_AF | model("af", "true")], "af_label": None},
    "model_overrules": {"notes": [AF | model("af", "false", True)], "af_label": None},
    "model_missed_a_letter": {"notes": [NO_AF | model("af", "false", True), AF], "af_label": None},
    "model_against_codes": {"notes": [AF | model("af", "false", True)], "codes": "I480"},
    "type_stands": {"notes": [AF | {"af_type": "persistent"} | model("af_type", "permanent")]},
    "type_filled": {"notes": [AF | {"af_type": "unspecified"} | model("af_type", "permanent")]},
    "many_reasons": {"notes": [AF | {"af_conflict": True, "anticoagulant_conflict": True}], "codes": "I10"},
    "prescribed": {"notes": [AF]} | APIXABAN,
    "prescribed_alike": {"notes": [AF | TAKES | {"anticoagulant_daily_mg": 10}]} | APIXABAN,
    "other_dose": {"notes": [AF | TAKES | {"anticoagulant_daily_mg": 5}]} | APIXABAN,
    "stopped_in_letter": {"notes": [AF | {"anticoagulant_addressed": True}]} | APIXABAN,
    "not_prescribed": {"notes": [AF | TAKES], "prescribed": [{"drug": None}]},
    "readers_doubts": {
        "notes": [AF | {"review_reasons": "af_disputed, dose_unread"}, {"review_reasons": "other_language"}],
        "decided": {"anticoagulant_daily_mg": "10"},
    },
    "without_af": {"notes": [{"mentions": "cardiomyopathy cardiac_surgery:absent"}], "codes": "I10"},
}


@pytest.fixture(scope="module")
def row(mart):
    con = mart(STAYS)
    return lambda query, stay: con.sql(query).pl().filter(stay_id=stay).drop("stay_id").rows()


@pytest.mark.parametrize(
    ("stay", "expected"),
    [
        ("lapsed", (True, "unspecified", "letter_changed")),
        ("model_may_not_remove", (True, "unspecified", "model_disagrees")),
        ("model_adds", (True, "unspecified", "model_disagrees")),
        ("model_overrules", (False, None, "model_disagrees")),
        ("model_missed_a_letter", (True, "unspecified", "model_disagrees")),
        ("model_against_codes", (True, "paroxysmal", "model_disagrees, codes_disagree")),
        ("type_stands", (True, "persistent", "type_readers_disagree")),
        ("type_filled", (True, "permanent", None)),
        *((stay, (True, "unspecified", None)) for stay in ("prescribed", "prescribed_alike")),
        *(
            (stay, (True, "unspecified", "prescription_conflict"))
            for stay in ("other_dose", "stopped_in_letter", "not_prescribed")
        ),
        ("readers_doubts", (True, "unspecified", "af_disputed, other_language")),
        ("many_reasons", (True, "unspecified", "af_conflict, codes_disagree, anticoagulant_conflict")),
    ],
)
def test_af(row, stay, expected):
    assert row("SELECT stay_id, af, af_type, review_reasons FROM af_flags", stay) == [expected]


def test_a_decision_reaches_all_that_is_derived_from_it(row):
    query = "SELECT stay_id, exclusion FROM qi_stays WHERE indicator = 'class_ic_in_structural_disease'"
    assert row(query, "overruled") == [("no_structural_disease",)]
    query = (
        "SELECT stay_id, origin, value, counts, code FROM findings WHERE finding = 'heart_failure' ORDER BY precedence"
    )
    expected = [("review", "false", True, None), ("text", "true", False, None), ("code", "true", False, "I509")]
    assert row(query, "overruled") == expected
    assert row("SELECT stay_id, died, computed_va FROM af_stays", "any_finding") == [(False, 2)]


def test_any_concept_reaches_findings_also_without_af(row):
    query = "SELECT stay_id, finding, value, note_id, start FROM findings WHERE finding LIKE 'cardi%' ORDER BY finding"
    expected = [("cardiac_surgery", "false", "without_af/1", 0), ("cardiomyopathy", "true", "without_af/1", 0)]
    assert row(query, "without_af") == expected
