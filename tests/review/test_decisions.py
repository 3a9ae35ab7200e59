import re
import shutil

import pytest
from polars.testing import assert_frame_equal

import sql
from etl.mart.steps import all_steps, indicator_names
from etl.store.review_file import writing
from etl.validation.questions import FINDINGS
from jobs.review.findings import findings_of

ODD = "a/b?&<i>"
GAP = "/stay?source=ward&id=gap0"


def stay_of(page):
    return re.search("<h1>Stay (.*?)</h1>", page.text)[1]


def test_colleagues_get_different_stays_until_one_leaves(wait, sign_in):
    first, second, third = (sign_in(name) for name in ("First", "Second", "Third"))
    assert stay_of(first.get("/next", queue="gaps", department="Cardiology")) == "gap0"
    assert stay_of(second.get("/next", queue="gaps", department="Cardiology")) == "gap1"
    assert "First has this on screen too" in third.get(GAP).text
    assert stay_of(first.get("/next", queue="conflicts")) == "conflict"
    assert "Colleagues have all the rest" in second.get("/next", queue="conflicts").text
    wait(16)
    assert stay_of(second.get("/next", queue="conflicts")) == "conflict"


def test_an_undo_from_an_older_page_undoes_nothing(sign_in, hospital):
    first, second = sign_in("First"), sign_in("Second")
    first.decide("gap0", "anticoagulant", "true")
    second.decide("gap0", "anticoagulant", "false")
    assert "Second decided “No”" in first.submit(GAP, "/undo?source=ward&id=gap0&decision=1").text
    assert "Undone: the decision of Second" in first.submit(GAP, "/undo?source=ward&id=gap0&decision=2").text
    assert hospital.decisions() == [("gap0", "anticoagulant", "true", "First")]


def test_a_gap_is_settled_by_the_drug_a_reason_or_no_af_but_by_nothing_else(reviewer):
    reviewer.decide("gap0", "diabetes", "true")
    reviewer.decide("gap0", "no_anticoagulant_reason", "none")
    reviewer.decide("gap1", "no_anticoagulant_reason", "refusal")
    reviewer.decide("gap2", "af", "false")
    assert reviewer.queue("gaps") == [ODD, "gap0", "low"]


@pytest.mark.parametrize(
    ("stay", "field", "value", "form"),
    [
        ("gap0", "score", "12", {}),
        ("gap0", "name", "true", {}),
        ("gap0", "af", "false", {"letters_hash": "older"}),
        ("sinus0", "af_type", "unspecified", {"letters_hash": None}),
        ("low", "creatinine", "133", {}),
        ("low", "weight_kg", "nan", {}),
        ("uncoded", "coding", "change", {"proposal": " > I48.0"}),
    ],
)
def test_an_impossible_answer_or_one_about_something_else_is_not_saved(
    app, reviewer, hospital, stay, field, value, form
):
    current = app.extensions["desk"].nights.latest().stay("ward", stay)["letters_hash"]
    form = form | {"letters_hash": form.get("letters_hash") or current}
    assert "Nothing was saved" in reviewer.decide(stay, field, value, **form).text
    assert hospital.decisions() == []


def test_decisions_outlive_the_warehouse_and_the_rules_but_not_the_letter(reviewer, hospital):
    for stay in ("gap0", "gap1"):
        reviewer.decide(stay, "anticoagulant", "true")
    reviewer.decide("conflict", "score", "<2")
    reviewer.decide("va", "score", "none")
    hospital.workspace.warehouse.unlink()
    shutil.rmtree(hospital.workspace.notes)
    hospital.workspace.rules.mkdir()
    (hospital.workspace.rules / "en.toml").write_text("# Other rules.\n", encoding="utf-8")
    hospital.add_to_letter("gap1", "\nbisoprolol 5 mg")
    hospital.run()
    assert hospital.treated_share() == 10 / 12
    assert hospital.published("scores", stay_id="conflict").select("score_min", "score_max").row(0) == (0, 1)
    assert hospital.published("qi_stays", stay_id="va", indicator="score_documented")["met"].item() is False
    assert reviewer.queue("changed") == ["gap1"]
    page = reviewer.get("/next", queue="changed").text
    assert re.findall(r'<mark class="changed" title[^>]*>(.*?)<', page) == ["bisoprolol 5 mg"]
    assert "marked in red: 1. Gone or reworded: 0." in page
    assert 'value="true" class="primary" data-key="c">Keep “Yes”' in page
    reviewer.decide("gap1", "anticoagulant", "true")
    assert reviewer.queue("changed") == []


def test_confirming_every_finding_moves_no_figure(app, hospital):
    hospital.stays["rich"] = (
        *("Cardiology", "I48.0"),
        "Admitted for paroxysmal atrial fibrillation despite flecainide. A stent was placed. Hypertension, diabetes, "
        "smoker. Ablation is planned. Weight 55 kg.\n\nDischarge medications:\nedoxaban 60 mg daily\naspirin 80 mg",
    )
    hospital.run()
    before = hospital.published("qi_stays").select("stay_id", "indicator", "met", "exclusion")
    desk = app.extensions["desk"]
    night = desk.nights.latest()
    rows = [
        ("ward", stay["stay_id"], stay["patient_id"], field, finding.machine, stay["letters_hash"])
        for stay in night.stays.to_dicts()
        for field, finding in findings_of(stay, night, []).items()
    ]
    assert all(FINDINGS[field].parse(value) for *_, field, value, _ in rows)
    with writing(hospital.workspace) as con:
        con.executemany("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, 'Coder', datetime(), NULL)", rows)
    hospital.run()
    assert hospital.published("af_flags", stay_id="va")["basis"].item() == "review"
    assert_frame_equal(hospital.published("qi_stays").select(before.columns), before, check_row_order=False)


def test_every_finding_that_an_indicator_names_can_be_corrected():
    steps = " ".join(all_steps()[name].query for name in (*indicator_names(), "care", "doac_doses"))
    named = set(re.findall(r"said\['(\w+)'\]", steps) + re.findall(r"'(\w+)' (?:NOT )?IN has", steps))
    named |= {name for names in sql.read_list("doac_labels")["with_any"].drop_nulls() for name in names.split()}
    # Deciding on the anticoagulant, or on which it is, overrules these.
    assert named - FINDINGS.keys() == {"discharge_drugs_listed", "inpatient_anticoagulant", "doac", "vka"}


def test_death_drug_and_dose_can_be_corrected(reviewer, hospital):
    reviewer.decide("gap0", "died", "true")
    reviewer.decide("low", "anticoagulant_daily_mg", "220,0")
    reviewer.decide("treated0", "anticoagulant_drug", "dabigatran")
    reviewer.decide("treated0", "anticoagulant_daily_mg", "20")
    hospital.run()
    assert hospital.published("qi_stays", stay_id="gap0", indicator="anticoagulated_esc2024")["exclusion"][0] == "died"
    gaps = dict(hospital.published("care_gaps").select("stay_id", "gap").rows())
    assert gaps == {ODD: "untreated", "gap1": "untreated", "gap2": "untreated", "treated0": "dose_too_low"}
