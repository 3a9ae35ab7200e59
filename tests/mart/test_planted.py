"""The night finds what the fictional hospital planted. These letters are made to be read: this is no accuracy."""

import polars as pl
import pytest
from polars import col

from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import write_export, write_mimic
from tests.support import configure, published

HOSPITALS = {"mimic": ("en", write_mimic, "mimic"), "dutch": ("nl", write_export, "export.csv")}
LEAVES, VALVE = ~col("died") & ~col("hospice"), col("mechanical_valve") | col("mitral_stenosis")
ON_DOAC = col("dose_mg").is_not_null()
YEAR_LATER = col("discharge_date") + pl.duration(days=365)


@pytest.fixture(scope="module")
def night(tmp_path_factory, afqi_at):
    root, truths = tmp_path_factory.mktemp("planted"), []
    for source, (language, write, name) in HOSPITALS.items():
        hospital = make_hospital(1500, language, seed=5, tidy=True, without_letter=0)
        write(hospital, root / name)
        truths.append(hospital.stays.with_columns(source=pl.lit(source)))
    sources = (
        f"[sources.{source}]\ninput = '{root / name}'\nlanguage = '{language}'"
        for source, (language, _, name) in HOSPITALS.items()
    )
    configure(root / "home", "\n".join(sources))
    afqi_at(root / "home", "run")
    return root / "home", pl.concat(truths).filter(col("age") >= 18)


def stays(rows):
    return set(rows.select("source", "stay_id").rows())


@pytest.mark.parametrize(
    ("indicator", "met", "planted"),
    [
        ("doac_dose_as_labelled", False, col("dose_error").is_not_null()),
        ("doac_with_valve", True, VALVE & ON_DOAC),
        ("ablation_offered", True, col("ablation") == "offered"),
    ],
)
def test_answers(night, indicator, met, planted):
    home, truth = night
    found = stays(published(home, "qi_stays").filter(indicator=indicator, met=met)) & stays(truth.filter("af"))
    wanted = stays(truth.filter("af", planted))
    assert {source for source, _ in wanted} == set(HOSPITALS)
    assert len(found ^ wanted) <= len(wanted) // 10


def test_risk_factors_are_assessed_where_habits_were_asked(night):
    """Also in a few other stays, whose history or codes happen to hold sleep apnoea or smoking."""
    home, truth = night
    found = stays(published(home, "qi_stays").filter(indicator="risk_factors_assessed", met=True))
    asked, others = (stays(truth.filter("af", habits_asked=answer)) for answer in (True, False))
    assert len(asked - found) <= len(asked) // 10 and len(others & found) < len(others) // 3


def test_antiplatelets_are_needless_unless_a_stent_is_recent(night):
    home, truth = night
    stent_on = pl.when("recent_stent").then("discharge_date").forward_fill().over("source", "patient_id")
    recent = ((col("discharge_date") - stent_on).dt.total_days() <= 365).fill_null(False)
    wanted = stays(truth.filter(col("af") & col("anticoagulant") & col("antiplatelet") & ~recent))
    found = stays(published(home, "qi_stays").filter(indicator="needless_antiplatelet", met=True))
    assert len(wanted) > 20 and len(found ^ wanted) <= len(wanted) // 10


@pytest.mark.parametrize(
    ("indicator", "event"), [("stroke_within_year", "acute_stroke"), ("bleeding_within_year", "acute_bleeding")]
)
def test_outcomes(night, indicator, event):
    home, truth = night
    events = truth.filter(event, "coded").select("source", "patient_id", on="admission_date")
    wanted = stays(
        truth.join(events, on=["source", "patient_id"]).filter(col("on").is_between("discharge_date", YEAR_LATER))
    )
    answers = published(home, "qi_stays").filter(indicator=indicator).drop_nulls("met")
    found, counted = stays(answers.filter("met")), stays(answers)
    # Coders miss one in eight.
    assert found and found <= wanted and len(found) >= 0.6 * len(wanted & counted)


def test_each_kind_of_gap_is_open_where_the_last_stay_left_it(night):
    home, truth = night
    last = truth.filter(col("visit") == col("visit").max().over("source", "patient_id")).filter("af", LEAVES)
    gaps = published(home, "care_gaps")
    untreated = ~col("anticoagulant") & (col("true_score") >= 3) & ~col("af_postoperative")
    never_excused = col("no_anticoagulant_reason").is_null() & (col("visit") == 0)
    planted = {
        "untreated": untreated & never_excused,
        "doac_with_valve": VALVE & ON_DOAC,
        "needless_antiplatelet": col("anticoagulant")
        & col("antiplatelet")
        & ~col("recent_stent")
        & (col("visit") == 0),
        **{error: col("dose_error") == error for error in ("dose_too_low", "dose_too_high")},
    }
    for gap, test in planted.items():
        wanted = stays(last.filter(test))
        assert wanted and len(wanted - stays(gaps.filter(gap=gap))) <= len(wanted) // 10, gap
    assert gaps.join(truth.filter("died"), on=["source", "patient_id"]).is_empty()
