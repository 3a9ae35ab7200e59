import re

import polars as pl
import pytest

from etl.store.audits import Audits
from etl.store.reviews import Reviews

INDICATOR = "anticoagulated_score_2_or_more"
SILENT = {"af_type": "unspecified", "va": "none", "no_anticoagulant_reason": "none"}


def answer_all(reviewer, hospital):
    """As if the machine had missed AF, untreated and with a score, in every letter that it found none in."""
    for item, stay in Audits(hospital.workspace).items().select("item", "stay_id").iter_rows():
        answers = {"af": "true", "score": "4", "anticoagulant": str("treated" in stay).lower(), **SILENT}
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
    assert "These have letters: ward" in hospital.afqi("review", "audit", "--source", "x", exit_code=1).output


def test_items_look_alike_but_for_the_letter_and_colleagues_get_different_ones(sign_in):
    first, second = sign_in("First"), sign_in("Second")
    first.submit("/audit", "/audit/draw", source="ward", size=6)
    assert [each.get("/audit/next", source="ward").request.path for each in (first, second, first)] == [
        "/audit/1",
        "/audit/2",
        "/audit/1",
    ]
    pages = [first.get(f"/audit/{item}").text for item in range(1, 7)]
    varying = r'(?s)<div class="text".*?</div>|Audit item \d|"letters_hash" value="\w+"'
    assert len({re.sub(varying, "", page) for page in pages}) == 1
    assert not any("<mark" in page for page in pages)
    assert first.submit("/audit/1", "/audit/1", af="true", **SILENT).status_code == 400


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
    assert "25.0%" in overview and "10 newer stays" in overview

    hospital.afqi("review", "audit", "--size", 5, "--seed", 1)
    answer_all(reviewer, hospital)
    hospital.run()
    later = hospital.published("qi_corrected", indicator=INDICATOR).row(0, named=True)
    assert (later["proportion"], later["unanswered"], later["stays_not_covered"]) == (pytest.approx(19 / 46), 0, 0)
    assert later["ci_high"] - later["proportion"] < row["ci_high"] - row["proportion"] - 0.1
    drugs = hospital.published("validation", finding="anticoagulant")
    assert (drugs["estimate"] == 1).all() and (drugs["ci_low"] < 0.95).all()
