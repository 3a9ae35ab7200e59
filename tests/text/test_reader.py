import pickle
import unicodedata
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etl.text import reader
from etl.text.matching import search
from etl.text.reader import find_mentions, read_notes
from etl.text.rules import load_rules, outside_fields

LETTERS = Path(__file__).parents[2] / "benchmarks" / "tuning_letters"
LETTER = (
    "Patiënte, 74 jaar.\n\nVOORGESCHIEDENIS\nAHT, geen diabetes.\n\nBESLUIT\nParoxysmale VKF, CHA₂DS₂–VASc 3.\n\n"
    "MEDICATIE BIJ ONTSLAG\nEliquis 5 mg"
)
FRAGMENTS = [
    *("geen ", "VKF", "Eliquis 5 mg", "gestopt", "CHA2DS2-VASc ", "4", "LVEF 30%", "Familiaal:", "moeder", "indien "),
    *(
        "MEDICATIE BIJ ONTSLAG\n",
        "hervat",
        "permanent",
        "jaar",
        ". ",
        ", ",
        "\n",
        "\n\n",
        "(",
        ")",
        " ",
        "-",
        "¶",
        "İ😀",
    ),
]


def frame(*texts):
    return pl.DataFrame({"note_id": map(str, range(len(texts))), "text": texts}, {"note_id": str, "text": str})


def read(*texts, language="nl"):
    return read_notes(frame(*texts), load_rules(language))


def test_any_batch_has_the_same_columns():
    full = read(LETTER)
    for reading in (read(), read(None, "", "niets")):
        assert (reading.notes.schema, reading.mentions.schema) == (full.notes.schema, full.mentions.schema)
    assert not any(reading.notes.select(pl.col(pl.Boolean).has_nulls()).row(0))


def test_mentions_have_their_section_cue_and_sentence():
    mentions = read(LETTER).mentions
    diabetes = mentions.row(by_predicate=pl.col("concept") == "diabetes", named=True)
    assert (diabetes["section"], diabetes["presence"], diabetes["cue"]) == ("history", "absent", "geen")
    assert LETTER[diabetes["sentence_start"] : diabetes["sentence_end"]].strip() == "AHT, geen diabetes."
    assert mentions["start"].is_sorted()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("Eliquis", "Eli\u00adquis"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: f"\ufeff{text}\x00",
        str.upper,
    ],
)
def test_a_letter_reads_the_same_however_it_was_saved(saved):
    clean, other = read(LETTER, saved(LETTER)).notes.drop("note_id").to_dicts()
    assert other == clean
    assert (clean["sex"], clean["score_min"], clean["anticoagulant"]) == ("F", 3, True)


@settings(max_examples=4)
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join), min_size=150, max_size=150))
def test_a_note_reads_the_same_whatever_its_neighbours(texts):
    notes = frame(*texts)
    forwards, backwards = (read_notes(batch, load_rules("nl")) for batch in (notes, notes.reverse()))
    assert forwards.notes.equals(backwards.notes.reverse())
    order = ["note_id", "start", "concept"]
    assert forwards.mentions.sort(order).equals(backwards.mentions.sort(order))
    for note, start, end in forwards.mentions.filter(concept="af").select("note_id", "start", "end").iter_rows():
        assert texts[int(note)][start:end].startswith("VKF")


def test_shards_give_what_one_batch_gives(monkeypatch):
    notes, rules = frame(LETTER, "Geen VKF.", LETTER.lower(), ""), load_rules("nl")
    whole = read_notes(notes, rules)
    monkeypatch.setattr(reader, "LEAST_SHARD_BYTES", 1)
    monkeypatch.setattr(search, "BYTES_AT_ONCE", 20)
    reading = read_notes(notes, pickle.loads(pickle.dumps(rules)), threads=2)
    assert all(part.equals(wanted) for part, wanted in zip(reading, whole, strict=True))
    assert find_mentions(notes, rules).equals(whole.mentions)


def test_a_long_note_is_read_to_its_end_and_a_longer_one_set_aside():
    no_full_stop = "geen koorts en " * 70_000 + "wel VKF met CHA2DS2-VASc 4"
    notes = read(no_full_stop, "VKF " + "x" * reader.LONGEST_NOTE).notes
    assert notes.select("set_aside", "af", "score_min").rows() == [(None, True, 4), ("too_long", False, None)]


@pytest.mark.parametrize("passage", ["VKF Eliquis 5 mg gestopt na bloeding ", "CABG in 2019, daarna VKF. "])
def test_a_long_note_that_is_dense_with_mentions_is_not_read_again_for_each(passage):
    notes, mentions = read(passage * 15_000)
    assert notes["af"].item()
    assert (mentions["sentence_end"] - mentions["sentence_start"]).max() < 2100


@pytest.mark.parametrize(("language", "name"), [("en", "english"), ("nl", "dutch"), ("fr", "french")])
def test_the_fields_are_the_same_without_the_mentions(language, name):
    cases = pl.read_ndjson(LETTERS / f"{name}_?.jsonl", schema={"text": pl.String})
    notes, rules = frame(*cases["text"]), load_rules(language)
    whole, brief = read_notes(notes, rules), read_notes(notes, replace(rules, fields_only=True))
    assert whole.mentions["concept"].is_in(outside_fields()).sum() > 100
    assert brief.notes.equals(whole.notes)
    assert brief.mentions.is_empty()


def test_no_step_names_a_concept_that_is_skipped_for_the_fields():
    steps = [path for path in Path(reader.__file__).parent.rglob("*.py") if path.name != "rules.py"]
    code = "".join(path.read_text(encoding="utf-8") for path in steps)
    assert [concept for concept in outside_fields() if f'"{concept}"' in code] == []
