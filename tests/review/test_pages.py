import html
import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import sql
from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.validation.questions import DECIDED
from jobs.review.findings import as_answer
from jobs.review.highlights import Mark, pieces
from jobs.review.queues import REASONS

ODD = "a/b?&<i>"


def computed_score(page):
    return re.search(r'id="computed">(.*?)<', page.text)[1]


def test_each_queue_holds_its_stays(reviewer):
    assert reviewer.queue("gaps") == [ODD, "gap0", "gap1", "gap2"]
    assert reviewer.queue("doubts") == ["suspected"]
    assert reviewer.queue("conflicts") == ["conflict"]
    assert reviewer.queue("codes") == [ODD, "uncoded"]
    assert reviewer.queue("changed") == []
    assert "gap0" not in reviewer.get("/queue", queue="gaps", department="<b>Ward</b>").text


def test_every_reason_that_a_run_can_give_has_a_queue():
    queries = sql.query("findings/review_reasons") + sql.query("findings/coding_audit")
    given = {*re.findall(r"(?:THEN|\d,|weight,) '(\w+_\w+)'", queries)}
    assert given == REASONS.keys() - {"treatment_gap"}


@pytest.mark.parametrize("typed", ["uncoded", " P-Uncoded ", "n-uncoded"])
def test_lookup_takes_a_stay_patient_or_letter(reviewer, typed):
    assert "<h1>Stay uncoded</h1>" in reviewer.get("/find", id=typed).text


def test_a_stay_shows_its_evidence_and_its_points(reviewer):
    page = reviewer.get("/find", id="uncoded")
    marks = re.findall(r'<mark class="([^"]*)" title[^>]*>(.*?)</mark>', page.text)
    assert marks == [
        ("af", "atrial fibrillation"),
        ("factor", "diabetes"),
        ("factor doubt", "stroke"),
        ("anticoagulant", "warfarin"),
    ]
    assert "Code I10" in page.text
    assert computed_score(page) == "4"
    assert computed_score(reviewer.decide("uncoded", "stroke", "true")) == "6"


def test_letters_and_ids_stay_text(reviewer, hospital):
    page = reviewer.get("/find", id=ODD).text
    assert not re.search("<script>|<i>|<b>", page)
    shown = re.search(r'<div class="text"[^>]*>(.*?)</div>', page, re.S)[1]
    assert html.unescape(re.sub("<[^>]*>", "", shown)) == hospital.stays[ODD][2]
    assert ">atrial fibrillation</mark>" in shown


@given(st.text("ab é", max_size=20), st.lists(st.tuples(st.integers(0, 20), st.integers(1, 8)), max_size=5))
def test_overlapping_marks_lose_no_text_and_cover_their_spans(text, spans):
    marks = [
        Mark(start, start + size, "", str(n)) for n, (start, size) in enumerate(spans) if start + size <= len(text)
    ]
    cut = pieces(text, marks)
    assert "".join(piece.text for piece in cut) == text
    for mark in marks:
        assert "".join(piece.text for piece in cut if mark in piece.marks) == text[mark.start : mark.end]


def test_a_gap_is_settled_by_the_drug_a_reason_or_no_af_but_by_nothing_else(reviewer):
    reviewer.decide("gap0", "diabetes", "true")
    reviewer.decide("gap0", "no_anticoagulant_reason", "none")
    reviewer.decide("gap1", "no_anticoagulant_reason", "refusal")
    reviewer.decide("gap2", "af", "false")
    assert reviewer.queue("gaps") == [ODD, "gap0"]


def test_a_wrong_answer_or_one_about_other_letters_is_not_saved(reviewer, hospital):
    assert reviewer.decide("gap0", "score", "12").status_code == 400
    assert reviewer.decide("gap0", "age", "50").status_code == 400
    assert reviewer.decide("gap0", "af", "false", letters_hash="older").status_code == 409
    assert Reviews(hospital.workspace).decisions().is_empty()


def test_decisions_outlive_the_warehouse_and_the_rules_but_not_the_letter(reviewer, hospital):
    for stay in ("gap0", "gap1"):
        reviewer.decide(stay, "anticoagulant", "true")
    reviewer.decide("conflict", "score", "<2")
    reviewer.decide("va", "score", "none")
    hospital.workspace.warehouse.unlink()
    shutil.rmtree(hospital.workspace.notes)
    hospital.workspace.rules.mkdir()
    (hospital.workspace.rules / "en.toml").write_text("# Other rules.\n", encoding="utf-8")
    hospital.add_to_letter("gap1", "\nmetoprolol 50 mg")
    hospital.run()
    assert hospital.treated_share() == 10 / 12
    assert hospital.published("scores", stay_id="conflict").select("score_min", "score_max").row(0) == (0, 1)
    assert hospital.published("qi_stays", stay_id="va", indicator="score_documented")["met"].item() is False
    assert reviewer.queue("changed") == ["gap1"]
    page = reviewer.get("/find", id="gap1").text
    assert "metoprolol" in page and "before the letters changed" in page
    reviewer.decide("gap1", "anticoagulant", "false")
    assert reviewer.queue("changed") == []


def test_confirming_every_finding_moves_no_figure(hospital):
    before = hospital.published("qi_stays").select("stay_id", "indicator", "met", "exclusion")
    stays = Snapshot(hospital.workspace).unreviewed(*DECIDED).filter(~pl.col("stay_id").str.contains("[1-9]"))
    for stay in stays.collect().to_dicts():
        for field in DECIDED:
            answer = as_answer(stay[f"{field}_unreviewed"])
            assert answer in DECIDED[field].choices
            Reviews(hospital.workspace).decide(
                Decision("ward", stay["stay_id"], stay["patient_id"], field, answer, stay["letters_hash"], "Coder")
            )
    hospital.run()
    assert hospital.published("af_flags", stay_id="va")["basis"].item() == "review"
    assert_frame_equal(hospital.published("qi_stays").select(before.columns), before, check_row_order=False)


def test_the_page_works_while_a_run_holds_the_workspace(reviewer, hospital):
    with hospital.workspace.locked():
        assert "Saved for stay gap0" in reviewer.decide("gap0", "anticoagulant", "true").text


def test_half_of_a_new_night_is_never_shown(reviewer, hospital):
    path = hospital.workspace.snapshot / "stay_summary.parquet"
    pl.read_parquet(path.read_bytes()).with_columns(pl.col("run_id") + 1, age=50).write_parquet(path)
    assert "Man, 80" in reviewer.get("/find", id="gap0").text
    (hospital.workspace.snapshot / "rule_versions.json").touch()
    assert reviewer.get("/find", id="gap0").status_code == 503


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="Lists open files as Linux does.")
def test_no_file_stays_open_between_requests(reviewer, home):
    assert reviewer.decide("gap0", "anticoagulant", "true").status_code == 200
    held = [str(link.resolve()) for link in Path("/proc/self/fd").iterdir()]
    assert str(home) not in "".join(held) + Path("/proc/self/maps").read_text(encoding="utf-8")


def test_an_unforeseen_error_quotes_no_letter(reviewer, monkeypatch, caplog):
    monkeypatch.setattr(Snapshot, "letters", lambda *_: int("MARKER"))
    monkeypatch.setattr("jobs.review.app.log.propagate", True)
    page = reviewer.get("/find", id="gap0")
    assert page.status_code == 500
    assert "ValueError" in caplog.text and "MARKER" not in caplog.text + page.text


def test_a_damaged_file_of_decisions_stops_the_page_and_the_run(reviewer, hospital):
    hospital.workspace.reviews.write_bytes(b"damaged" * 100)
    assert "Restore it from a backup" in reviewer.get("/").text
    assert "Restore it from a backup" in hospital.afqi("run", exit_code=1).output
    assert hospital.workspace.reviews.read_bytes() == b"damaged" * 100
