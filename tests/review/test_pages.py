import html
import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.keys import workspace_key
from etl.store.pseudonyms import pseudonym
from etl.store.snapshot import Snapshot
from jobs.review.highlights import Mark, pieces

ODD = "a/b?&<i>"


def computed_score(page):
    return re.search(r'id="computed">(.*?)<', page.text)[1]


def test_each_queue_holds_its_stays(reviewer):
    assert reviewer.queue("gaps") == [ODD, "gap0", "gap1", "gap2", "low"]
    assert reviewer.queue("gaps", reason="dose_too_low") == ["low"]
    assert reviewer.queue("doubts", reason="af_uncertain") == ["suspected"]
    assert reviewer.queue("conflicts") == ["conflict"]
    assert reviewer.queue("codes") == [ODD, "conflict", "uncoded", "unsupported"]
    assert reviewer.queue("changed") == []
    assert reviewer.queue("gaps", department="=1+<b>") == [ODD]


def test_a_finished_department_stays_chosen(reviewer):
    reviewer.decide("low", "gap_dose_too_low", "true")
    assert '<option value="Neurology" selected>' in reviewer.get("/queue", queue="gaps", department="Neurology").text


def test_the_start_page_shows_a_failed_night(reviewer, hospital):
    assert "failed" not in reviewer.get("/").text
    hospital.workspace.settings_file.write_text("[", encoding="utf-8")
    hospital.afqi("run", exit_code=1)
    assert "The last run failed" in reviewer.get("/").text


def test_a_file_is_found_by_its_name_and_its_pseudonym_is_looked_up(reviewer, hospital, tmp_path):
    (folder := tmp_path / "letters" / "2024").mkdir(parents=True)
    (folder / "Reiger J.txt").write_text("A man of 70 with atrial fibrillation.", encoding="utf-8")
    (folder / "Ooievaar.pdf").write_bytes(b"%PDF-1.4 damaged")
    for number in range(20):
        (folder / f"{number}.txt").write_text(f"Admitted on day {number} with a cough.", encoding="utf-8")
    hospital.afqi("build-cohort", "--source", "notes", "--language", "en", "--input", folder.parent)
    for typed in ("reiger j", "Reiger J.txt", "2024\\Reiger J.txt"):
        assert re.search(r"(?s)<h1>Stay file-\w+</h1>.*2024/Reiger J.txt", reviewer.get("/find", id=typed).text)
    unreadable = pseudonym(workspace_key(hospital.workspace), "notes", "2024/Ooievaar.pdf")
    assert "2024/Ooievaar.pdf" in reviewer.get("/find", id=unreadable).text


def test_the_patient_link_keeps_to_its_source(reviewer, hospital):
    shutil.copy(hospital.workspace.home / "letters.csv", other := hospital.workspace.home / "other.csv")
    hospital.afqi("build-cohort", "--source", "notes", "--language", "en", "--input", other)
    assert reviewer.listed("/find", id="p-gap0") == ["gap0", "gap0"]
    assert 'class="patient_id">p-gap0<' in reviewer.get("/find", id="p-gap0").text
    link = re.search(r'href="([^"]*patient=[^"]*)"', reviewer.get("/stay", source="ward", id="gap0").text)[1]
    assert reviewer.listed(html.unescape(link)) == ["gap0"]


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
    assert "Codes I10" in page.text
    assert computed_score(page) == "4"
    assert computed_score(reviewer.decide("uncoded", "stroke", "true")) == "6"
    assert 'class="score">6<' in reviewer.get("/find", source="ward", patient="p-uncoded").text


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


def test_the_page_works_while_a_run_holds_the_workspace(reviewer, hospital):
    with hospital.workspace.locked():
        assert "Saved for stay gap0" in reviewer.decide("gap0", "anticoagulant", "true").text


def test_half_of_a_new_night_is_never_shown(reviewer, hospital):
    reviewer.get("/")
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
