"""From letters and codes to a stay's flags, score and coding audit."""

from datetime import date

import pytest

TAKES = {"af": True, "anticoagulant": True, "anticoagulant_addressed": True}
OLD, NEW = {"discharge_date": date(2019, 9, 30)}, {"discharge_date": date(2019, 10, 1)}


def scored(value):
    return {"score_stated": True, "score_min": value, "score_max": value}


def says(af_type, codes, **more):
    return {"notes": [{"af": True, "af_type": af_type, "af_subtype": more.pop("subtype", None)}], "codes": codes} | more


STAYS = {
    "both": {"notes": [{"af": True}], "codes": "I480"},
    "codes_only": {"notes": [], "codes": "I480"},
    "text_only": {"notes": [{"af": True}], "af_label": None},
    "nothing_known": {"notes": [], "af_label": None},
    "neither": {"codes": "I10", "af_label": None},
    "not_in_letter": {"codes": "I480"},
    "suspected": {"notes": [{"af_uncertain": True}], "codes": "I4891"},
    "label_only": {"notes": [], "age": 80},
    "silent_addendum": {"notes": [TAKES | scored(3) | {"af_type": "persistent"}, {}]},
    "later_letter": {"notes": [TAKES | scored(3), scored(4) | {"anticoagulant_addressed": True}]},
    "two_scales": {"notes": [{"af": True, "stated_va": 0}, scored(3)]},
    "earlier": {"patient_id": "p", "discharge_date": date(2020, 1, 1), "codes": "I10 I639"},
    "middle": {"patient_id": "p", "age": 75, "sex": "F", "codes": "I480 I10", "notes": [{"heart_failure": True}]},
    "later": {"patient_id": "p", "discharge_date": date(2022, 1, 1), "codes": "E119"},
    "look_alikes": {"age": 65, "codes": "I480 I272 R7303 G454 Z823 I619 Z86711"},
    "icd9": {"icd": 9, "codes": "42731 04280 43310 V1254"},
    "no_age": {"age": None},
    "no_sex": {"sex": None},
    "age_in_letter": {"age": None, "sex": None, "notes": [{"age": 70, "sex": "F"}]},
    "old_persistent": says("persistent", "I10", **OLD),
    "new_persistent": says("persistent", "I10", **NEW),
    "long_standing": says("persistent", "I10", subtype="long_standing"),
    "old_long_standing": says("persistent", "I10", subtype="long_standing", **OLD),
    "other_type": says("permanent", "I480"),
    "vague_code": says("paroxysmal", "I4891"),
    "who_code": says("paroxysmal", "I489"),
    "vague_letter": says("unspecified", "I480"),
    "same_type": says("flutter", "I483"),
    "icd9_has_no_types": says("paroxysmal", "42731", icd=9),
}


@pytest.fixture(scope="module")
def row(mart):
    con = mart(STAYS)
    return lambda table, stay, columns: con.execute(
        f"SELECT {columns} FROM {table} WHERE stay_id = ? ORDER BY ALL", [stay]
    ).fetchall()


@pytest.mark.parametrize(
    ("stay", "expected"),
    [
        ("both", (True, "both", True, True, None)),
        ("codes_only", (True, "codes", True, None, None)),
        ("text_only", (True, "text", None, True, None)),
        ("nothing_known", (None, None, None, None, None)),
        ("neither", (False, "both", False, False, None)),
        ("not_in_letter", (True, "codes", True, False, "codes_disagree")),
        ("suspected", (True, "codes", True, False, "af_uncertain")),
        ("two_scales", (True, "both", True, True, "score_conflict")),
        ("later_letter", (True, "both", True, True, "score_conflict")),
    ],
)
def test_flags(row, stay, expected):
    assert row("af_flags", stay, "af, basis, af_coded, af_text, review_reason") == [expected]


@pytest.mark.parametrize(("setting", "expected"), [("codes", {"not_in_letter"}), ("text", {"text_only"})])
def test_a_setting_narrows_af(mart, setting, expected):
    con = mart({name: STAYS[name] for name in ("not_in_letter", "text_only")}, af_from=setting)
    assert set(con.sql("SELECT stay_id FROM af_flags WHERE af").pl()["stay_id"]) == expected


def test_silence_never_overrides_but_a_later_answer_does(row):
    assert row("scores", "silent_addendum", "score_min, anticoagulant") == [(3, True)]
    assert row("af_flags", "silent_addendum", "af_type") == [("persistent",)]
    assert row("scores", "later_letter", "score_min, anticoagulant") == [(4, False)]


@pytest.mark.parametrize(
    ("stay", "expected"),
    [("middle", (7, 6)), ("look_alikes", (1, 1)), ("icd9", (3, 3)), ("no_age", (None, None)), ("no_sex", (None, 0)),
     ("age_in_letter", (2, 1)), ("label_only", (None, None))],
)  # fmt: skip
def test_computed_scores(row, stay, expected):
    assert row("scores", stay, "computed_score, computed_va") == [expected]


def test_earlier_stays_count_and_later_ones_never(row):
    columns = "stroke_basis, hypertension_basis, heart_failure_basis, diabetes"
    assert row("scores", "middle", columns) == [("codes", "codes", "text", False)]
    assert row("score_evidence", "middle", "factor, points, basis, code, coded_in") == [
        ("age", 2, "record", None, None),
        ("heart_failure", 1, "text", None, None),
        ("hypertension", 1, "codes", "I10", "middle"),
        ("sex", 1, "record", None, None),
        ("stroke", 2, "codes", "I639", "earlier"),
    ]


def test_the_coding_audit_follows_whos_codes(mart):
    stays = {
        "flutter": says("flutter", "I489"),
        "typical": says("flutter", "I489", subtype="typical"),
        "persistent": says("persistent", "I10"),
        "unspecified": says("unspecified", "I10"),
    }
    found = mart(stays, {"code_system": "icd10who"}).sql(
        "SELECT stay_id, present_codes, suggested_icd10 FROM coding_audit"
    )
    expected = [("persistent", None, "I48.1"), ("typical", "I48.9", "I48.3"), ("unspecified", None, "I48.9")]
    assert sorted(found.fetchall()) == expected


def test_has_bled_traces_its_points_and_names_what_is_unknown(mart):
    said = {
        "af": True,
        "creatinine": 2.3,
        "antiplatelet": True,
        "anticoagulant": True,
        "anticoagulant_drug": "warfarin",
    }
    con = mart({"a": {"age": 66, "codes": "I480 K7460", "notes": [said]}})
    assert con.sql("SELECT computed_has_bled, has_bled_unknown FROM scores").fetchall() == [
        (4, "alcohol, hypertension, labile_inr")
    ]
    assert con.sql("SELECT item, finding, origin, code FROM has_bled_items WHERE points = 1 ORDER BY 1").fetchall() == [
        ("age", "age", "record", None),
        ("drugs", "antiplatelet", "text", None),
        ("liver", "liver_disease", "code", "K7460"),
        ("renal", "creatinine", "text", None),
    ]


@pytest.mark.parametrize(
    ("stay", "expected"),
    [
        ("old_persistent", [("not_coded", "I48.1")]),
        ("new_persistent", [("not_coded", "I48.19")]),
        ("long_standing", [("not_coded", "I48.11")]),
        ("old_long_standing", [("not_coded", "I48.1")]),
        ("other_type", [("other_type", "I48.21")]),
        ("vague_code", [("other_type", "I48.0")]),
        ("who_code", [("other_type", "I48.0")]),
        ("not_in_letter", [("not_supported", None)]),
        *(
            (stay, [])
            for stay in ("vague_letter", "same_type", "icd9_has_no_types", "suspected", "text_only", "codes_only")
        ),
    ],
)
def test_coding_audit(row, stay, expected):
    assert row("coding_audit", stay, "finding, suggested_icd10") == expected


def test_an_undated_stay_has_one_row_for_its_results_and_prescriptions(mart):
    labs = [{"value": 1.0, "recorded_at": "2021-03-14 08:00:00"}, {"value": 2.0, "recorded_at": "2021-03-15 08:00:00"}]
    drugs = [{"drug": "apixaban", "recorded_at": lab["recorded_at"]} for lab in labs]
    con = mart({"undated": {"discharge_date": None, "labs": labs, "prescribed": drugs}})
    found = con.sql("SELECT finding, value FROM findings WHERE finding IN ('creatinine', 'apixaban') ORDER BY ALL")
    assert found.fetchall() == [("apixaban", "true"), ("creatinine", "2.0")]
