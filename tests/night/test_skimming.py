"""The letters of a patient without a sign of AF wait until something asks for them."""

import polars as pl

from etl.store.letters import in_batches
from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace
from tests.support import by_stay, configure_export, published, results, write_rows

CALM = "De patiënte werd opgenomen na een val in de tuin en herstelde goed.\n" * 40
WITHOUT_AF = f"Voorgeschiedenis: hartfalen. Geen VKF.\n\n{CALM}"


def stay(patient, year=2020, text=WITHOUT_AF, codes="I10"):
    ids = dict.fromkeys(["note_id", "stay_id"], f"{patient}{year}")
    return ids | {"patient_id": patient, "discharge_date": f"{year}-03-01", "icd_codes": codes, "text": text}


def stays_with(home, finding):
    return set(published(home, "findings").filter(finding=finding, origin="text")["stay_id"])


def test_a_code_a_later_letter_or_a_decision_asks_for_a_patients_letters(afqi_at, home, tmp_path):
    rows = [stay("quiet", text=WITHOUT_AF + "Controle."), stay("later", text=WITHOUT_AF + "Ontslag.")]
    rows += [stay("decided"), stay("twin"), stay("coded"), stay("coded", 2021, "Zij kwam voor een pacemaker.", "I48.0")]
    configure_export(home, write_rows(tmp_path / "in" / "a.csv", rows).parent)
    afqi_at(home, "run")
    assert stays_with(home, "heart_failure") == {"coded2020"}
    assert stays_with(home, "read_for_af_only") == {"quiet2020", "later2020", "decided2020", "twin2020"}
    assert set(by_stay(home, "af_flags", "af_text").values()) == {False}

    write_rows(tmp_path / "in" / "b.csv", [stay("later", 2021, "Opname wegens voorkamerfibrillatie.")])
    afqi_at(home, "run")
    assert stays_with(home, "heart_failure") == {"coded2020", "later2020"}
    configure_export(tmp_path / "fresh", tmp_path / "in")
    afqi_at(tmp_path / "fresh", "run")
    assert results(home) == results(tmp_path / "fresh")

    snapshot = Snapshot(Workspace(home))
    letters = snapshot.scan("stay_summary").filter(stay_id="decided2020").collect()["letters_hash"].item()
    Reviews(snapshot.workspace).decide(Decision("jessa", "decided2020", "decided", "af", "true", letters, "reviewer"))
    afqi_at(home, "run")
    assert by_stay(home, "scores", "heart_failure")["decided2020"] is True
    assert stays_with(home, "read_for_af_only") == {"quiet2020", "twin2020"}

    mentions = snapshot.mentions(snapshot.scan("stay_notes").collect()).filter(pl.col("concept") == "heart_failure")
    assert set(mentions["stay_id"]) == {row["stay_id"] for row in rows[:5]}


def test_a_few_letters_of_many_parts_are_read_together():
    index = pl.DataFrame({"part": ["en-a", "nl-a", "nl-b", "nl-c", "nl-d"] * 10})
    wanted = pl.DataFrame({"part": ["en-a", "nl-a", "nl-b", *["nl-c"] * 10, "nl-d"]}).with_row_index("text_hash")
    assert list(map(list, in_batches(wanted, index, 1))) == [["en-a"], ["nl-a", "nl-b"], ["nl-c"], ["nl-d"]]
