"""Drafts, corrections, cancellations and consultations, in whatever order and however often they are sent."""

import os
import shutil

import pytest

from etl.store.letters import stored_texts
from tests.support import write_rows

STAY = {"patient_id": "p", "discharge_date": "14/12/2024"}


def letter(note_id, text, stay_id="s", **more):
    return {"note_id": note_id, "stay_id": stay_id, **STAY, "text": text, **more}


def in_force(feed):
    notes = feed.rows("SELECT stay_id, text_hash FROM core.notes ORDER BY stay_id, position")
    texts = stored_texts(feed.workspace, [text_hash for _, text_hash in notes])
    return [(stay, texts[text_hash]) for stay, text_hash in notes]


def doubts(feed):
    return [doubt for (doubt,) in feed.rows("SELECT doubt FROM core.notes WHERE doubt IS NOT NULL")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"status": "voorlopig"}, {"status": "Definitief"}),
        ({"status": "non validé"}, {"status": "validé"}),
        ({"documenttype": "Voorlopige ontslagbrief"}, {"documenttype": "Ontslagbrief"}),
        ({"versie": "9"}, {"versie": "v10"}),
        ({"briefdatum": "14/12/2024"}, {"briefdatum": "16/12/2024"}),
    ],
)
def test_the_data_order_versions_even_when_the_old_one_comes_last(feed, tmp_path, old, new):
    feed.load(write_rows(tmp_path / "in" / "1.csv", [letter("n", "new", **new)]).parent)
    feed.load(write_rows(tmp_path / "in" / "2.csv", [letter("n", "old", **old)]).parent)
    assert in_force(feed) == [("s", "new")] and not doubts(feed)


@pytest.mark.parametrize(
    "names", [("a.csv", "a.csv", "a.csv"), ("1.csv", "2.csv", "1.csv"), ("1.csv", "2.csv", "3.csv")]
)
def test_a_file_that_is_sent_again_undoes_no_correction(feed, tmp_path, names):
    first = [letter("n", "wrong"), letter("m", "kept", "t")]
    for name, rows in zip(names, [first, [letter("n", "right")], first], strict=True):
        feed.load(write_rows(tmp_path / "in" / name, rows).parent)
    assert in_force(feed) == [("s", "right"), ("t", "kept")]


@pytest.mark.parametrize(("old", "new"), [("d9.csv", "d10.csv"), ("31-12-2024.csv", "01-01-2025.csv")])
def test_files_that_come_together_go_by_their_numbers_and_not_their_times(feed, tmp_path, old, new):
    write_rows(tmp_path / "in" / new, [letter("n", "right")])
    shutil.copy(write_rows(tmp_path / "in" / old, [letter("n", "wrong")]), tmp_path / "in" / "z copy.csv")
    os.utime(tmp_path / "in" / new, (1e9, 1e9))
    feed.load(tmp_path / "in")
    assert in_force(feed) == [("s", "right")]


def test_where_nothing_orders_two_versions_afqi_says_so(feed, tmp_path):
    feed.load(write_rows(tmp_path / "in" / "export.csv", [letter("n", "wrong")]).parent)
    feed.load(write_rows(tmp_path / "in" / "correction.csv", [letter("n", "right")]).parent)
    assert in_force(feed) == [("s", "right")] and doubts(feed) == ["order"]
    feed.load(tmp_path / "in", "day_first = true")  # Reads both again.
    assert in_force(feed) == [("s", "right")]


def test_a_final_letter_supersedes_its_draft_and_a_cancelled_one_is_withdrawn(feed, tmp_path):
    rows = [
        letter("9", "draft", "a", status="voorlopig"),
        letter("1", "final", "a", status="definitief"),
        letter("2", "only a draft", "b", status="draft"),
        letter("3", "addition", "b", status="final", type="Addendum"),
        letter("4", "wrong patient", "c", status="final"),
        letter("4", "", "c", status="geannuleerd"),
        letter("5", "first ward", "d", status="final"),
        letter("6", "second ward", "d", status="draft", discharge_date="22/12/2024"),
        letter("7", "our own word", "e", status="9"),
        letter("8", "unknown word", "f", status="archief"),
    ]
    feed.load(write_rows(tmp_path / "a.csv", rows), "note_statuses = { 9 = 'cancelled' }")
    kept = ["final", "only a draft", "addition", "first ward", "second ward", "unknown word"]
    assert [text for _, text in in_force(feed)] == kept and doubts(feed) == ["status"]
    reasons = feed.rows("SELECT stay_id, no_note_reason FROM core.stays WHERE no_note_reason IS NOT NULL ORDER BY 1")
    assert reasons == [("c", "cancelled"), ("e", "cancelled")]
    left_out = dict(feed.rows("SELECT step, sum(notes) FROM core.notes_left_out GROUP BY step"))
    assert left_out == {"repeated": 1, "cancelled": 2, "superseded": 1}


def test_of_a_stay_with_only_cancelled_letters_the_last_gives_the_facts(feed, tmp_path):
    days = {"first": "14/12/2024", "last": "16/12/2024", "between": "15/12/2024"}
    rows = [letter(name, name, status="cancelled", note_date=day, department=name) for name, day in days.items()]
    feed.load(write_rows(tmp_path / "a.csv", rows))
    assert feed.rows("SELECT department FROM core.stays") == [("last",)]


def test_a_consultation_is_a_contact_of_the_patient(feed, tmp_path):
    rows = [
        letter("1", "discharge", type="Lettre de sortie"),
        letter("2", "visit", type="Consultatiebrief", patient_id="", note_date="31/12/2024"),
        letter("3", "visit elsewhere", "", type="Raadpleging", patient_id="q", discharge_date=""),
        letter("4", "holter", type="Holter", note_date="20/12/2024"),
        letter("5", "echo", type="Echo", note_date="13/12/2024"),
    ]
    feed.load(write_rows(tmp_path / "a.csv", rows))
    contacts = feed.rows("SELECT note_id, patient_id, stay_id FROM core.notes WHERE is_contact ORDER BY 1")
    assert contacts == [("2", "p", None), ("3", "q", None), ("4", "p", None)]
    assert feed.rows("SELECT stay_id FROM core.stays") == [("s",)]


def test_a_corrected_letter_without_ids_is_no_second_stay(feed, tmp_path):
    for night, text in enumerate(["VKF. Eliquis bij ontslag.", "VKF. Geen antistolling.", "PS."]):
        feed.load(write_rows(tmp_path / "in" / f"{night}.csv", [STAY | {"text": text}]).parent)
    [(stay,)] = feed.rows("SELECT stay_id FROM core.stays")
    assert in_force(feed) == [(stay, "VKF. Geen antistolling."), (stay, "PS.")]
    assert set(doubts(feed)) == {"correction"}


def test_letters_that_name_nothing_may_be_corrections(feed, tmp_path):
    feed.load(write_rows(tmp_path / "in" / "1.csv", [{"text": "a"}, {"text": "b"}]).parent)
    assert not doubts(feed)
    feed.load(write_rows(tmp_path / "in" / "2.csv", [{"text": "c"}]).parent)
    assert doubts(feed) == ["correction"]
