import re

import polars as pl
import pytest

from etl.store.audits import Audits
from etl.store.reviews import Reviews

INDICATOR = "anticoagulated_score_2_or_more"


def answer_all(reviewer, hospital):
    """As if the machine had missed AF, untreated and with a score, in every letter that it found none in."""
    for item, stay in Audits(hospital.workspace).items().select("item", "stay_id").iter_rows():
        answers = {"af": "true", "score": "4", "anticoagulant": str("treated" in stay).lower()}
        assert reviewer.submit(f"/audit/{item}", f"/audit/{item}", **answers).status_code == 200


def test_a_draw_reaches_every_stratum_and_never_takes_a_stay_twice(hospital):
    audits = Audits(hospital.workspace)
    assert "drew 12 stays" in hospital.afqi("review", "audit", "--size", 12, "--seed", 1).stdout
    kinds = audits.items()["stay_id"].str.strip_chars("0123456789").value_counts()
    assert dict(kinds.iter_rows()) == pytest.approx({"sinus": 6, "treated": 4, "gap": 2}, abs=1)
    assert Reviews(hospital.workspace).audit_patients().height == 12
    assert "drew 24 stays" in hospital.afqi("review", "audit").stdout
    assert audits.items()["stay_id"].n_unique() == audits.frame().height == 36
    assert "already in the audit" in hospital.afqi("review", "audit", exit_code=1).output
    refusal = hospital.afqi("review", "audit", "--source", "x", exit_code=1).output
    assert "no source x with letters. Choose from: ward" in refusal


def test_items_look_alike_but_for_the_letter_and_colleagues_get_different_ones(sign_in):
    first, second = sign_in("First"), sign_in("Second")
    first.submit("/audit", "/audit/draw", source="ward", size=6)
    assert [each.get("/audit/next", source="ward").request.path for each in (first, second, first)] == [
        "/audit/1",
        "/audit/2",
        "/audit/1",
    ]
    pages = [first.get(f"/audit/{item}").text for item in range(1, 7)]
    varying = (
        r'(?s)<div class="text".*?</div>|Item \d|First \d|"letters_hash" \S+|<p class="warning">.*?</p>|\s|audit/\d'
    )
    assert len({re.sub(varying, "", page) for page in pages}) == 1
    assert not any("<mark" in page for page in pages)


@pytest.mark.parametrize(
    ("answers", "fault"),
    [
        ({"af": "true"}, "Answer “Oral anticoagulant at discharge”"),
        ({"af": "false", "af_type": "permanent", "anticoagulant": "false"}, "“Type of AF” applies only if"),
        ({"af": "true", "anticoagulant": "true", "no_anticoagulant_reason": "refusal"}, "“Reason for no anticoag"),
        ({"af": "true", "anticoagulant": "true", "creatinine": "133"}, "a number from 0.1 to 25"),
    ],
)
def test_a_faulty_form_comes_back_with_its_entries(reviewer, hospital, answers, fault):
    hospital.afqi("review", "audit", "--size", 1)
    page = reviewer.submit("/audit/1", "/audit/1", **answers, stroke="on").text
    assert fault in page and 'name="stroke" checked' in page
    assert Audits(hospital.workspace).items()["answered_at"].count() == 0


def test_the_unread_part_of_a_draw_can_be_withdrawn(reviewer, hospital):
    reviewer.submit("/audit", "/audit/draw", source="ward", size=2000)
    reviewer.submit("/audit/2", "/audit/2", af="true", anticoagulant="true")
    assert "Withdraw the 34 unread" in reviewer.get("/audit").text
    reviewer.submit("/audit", "/audit/withdraw/1")
    assert Reviews(hospital.workspace).audit_patients().height == 2
    hospital.afqi("review", "audit", "--size", 10)
    assert "withdrew 10" in hospital.afqi("review", "audit", "--withdraw").stdout
    assert Audits(hospital.workspace).items()["item"].to_list() == [1, 2]


def test_a_new_draw_does_not_wait_for_the_old_one(reviewer, hospital):
    hospital.afqi("review", "audit", "--size", 20, "--seed", 1)
    reviewer.submit("/audit/1", "/audit/1", af="true", anticoagulant="true")
    hospital.stays |= {f"treated-late{n}": hospital.stays["treated0"] for n in range(10)}
    hospital.run()
    hospital.afqi("review", "audit", "--size", 3, "--seed", 1)
    assert reviewer.get("/audit/next", source="ward").request.path == "/audit/21"
    reviewer.submit("/audit/21", "/audit/21", af="true", anticoagulant="true")
    hospital.run()
    row = hospital.published("qi_corrected", indicator=INDICATOR).row(0, named=True)
    assert (row["audited"], row["unanswered"], row["stays_not_covered"]) == (2, 0, 0)
    assert "<small>item" not in reviewer.get("/audit").text


def test_the_audit_corrects_the_dose_but_not_by_answers_that_were_never_asked_it(reviewer, hospital):
    hospital.afqi("review", "audit", "--size", 36)
    audits, dose = Audits(hospital.workspace), {"indicator": "doac_dose_as_labelled"}
    item = audits.items().filter(stay_id="treated0")["item"].item()
    older = {"af": "true", "af_type": "unspecified", "score": "4", "va": "none", "anticoagulant": "true"}
    older |= {"no_anticoagulant_reason": "none", "antiarrhythmic": "false", "class_ic": "false"}
    audits.answer(item, older, reviewer.hidden(f"/audit/{item}")["letters_hash"], "Coder")
    hospital.run()
    assert hospital.published("qi_corrected", **dose).is_empty() and hospital.published("qi_corrected").height
    regimen = {"anticoagulant_drug": "apixaban", "anticoagulant_daily_mg": "20", "weight_kg": "80", "creatinine": "1,0"}
    reviewer.submit(f"/audit/{item}", f"/audit/{item}", af="true", anticoagulant="true", score="4", **regimen)
    hospital.run()
    row = hospital.published("qi_corrected", **dose).row(0, named=True)
    assert (row["proportion"], row["disagreements"], row["audited"]) == (0, 1, 1)


def test_without_an_audit_the_tables_are_empty(hospital):
    assert hospital.published("validation").is_empty() and hospital.published("qi_corrected").is_empty()


def test_the_correction_is_weighted_moves_the_denominator_and_says_what_it_lacks(reviewer, hospital):
    hospital.afqi("review", "audit", "--size", 15, "--seed", 1)
    answer_all(reviewer, hospital)
    reviewer.decide("gap0", "anticoagulant", "true")
    skipped, changed = Audits(hospital.workspace).items().filter(pl.col("stay_id").str.contains("sinus")).to_dicts()[:2]
    reviewer.submit(f"/audit/{skipped['item']}", f"/audit/{skipped['item']}", skip="")
    hospital.add_to_letter(changed["stay_id"], " Went home.")
    hospital.stays |= {f"treated-late{n}": hospital.stays["treated0"] for n in range(10)}
    hospital.run()
    row = hospital.published("qi_corrected", indicator=INDICATOR).row(0, named=True)
    assert hospital.treated_share() == 20 / 22
    assert (row["machine_proportion"], row["proportion"]) == (9 / 12, 9 / 36)
    assert (row["audited"], row["unanswered"], row["stays_covered"], row["stays_not_covered"]) == (13, 2, 36, 10)
    measures = dict(hospital.published("validation", finding="af").select("measure", "estimate").iter_rows())
    assert measures == pytest.approx(
        {"sensitivity": 1 / 3, "specificity": None, "ppv": 1, "npv": 0, "kappa": 0, "agreement": 1 / 3}
    )
    strokes = hospital.published("validation", finding="stroke", cases=0)
    assert dict(strokes["measure", "estimate"].rows()) == dict.fromkeys(["sensitivity", "ppv", "kappa"])
    assert reviewer.get("/audit/next", source="ward").request.path == f"/audit/{changed['item']}"
    overview = reviewer.get("/audit").text
    assert "10 newer stays" in overview and "more letters are needed" in overview
    assert "too uncertain" in overview and "25%" not in overview
    assert re.search(r"(?s)Stroke, TIA or embolism</th>.{200,300}no cases yet", overview)

    hospital.afqi("review", "audit", "--size", 5, "--seed", 1)
    answer_all(reviewer, hospital)
    hospital.run()
    later = hospital.published("qi_corrected", indicator=INDICATOR).row(0, named=True)
    assert (later["proportion"], later["unanswered"], later["stays_not_covered"]) == (pytest.approx(19 / 46), 0, 0)
    assert later["ci_high"] - later["proportion"] < row["ci_high"] - row["proportion"] - 0.1
    drugs = hospital.published("validation", finding="anticoagulant")
    assert (drugs["estimate"] == 1).all() and (drugs["ci_low"] < 0.95).all()
    missed = Audits(hospital.workspace).items().filter(pl.col("stay_id").str.contains("sinus"))["item"].to_list()
    about_af = re.search(r"(?s)<th>AF</th>.*?</tr>", reviewer.get("/audit").text)[0]
    assert list(map(int, re.findall(r'href="/audit/(\d+)"', about_af))) == missed
