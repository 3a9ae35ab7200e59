import polars as pl
import pytest

from etl.text.reader import read_notes
from etl.text.rules import Term, load_rules

DUTCH = "Patiënte werd opgenomen wegens een pneumonie. Zij heeft hypertensie en nog steeds koorts."
GERMAN = "Der Patient wurde mit Vorhofflimmern aufgenommen. Kein Diabetes. Eliquis 5 mg."


def read(*texts, rules=None):
    notes = pl.DataFrame({"note_id": [f"n{9 - at}" for at in range(len(texts))], "text": texts})
    return read_notes(notes, rules or load_rules("nl"))


def test_each_letter_is_read_in_its_own_language_and_keeps_its_place():
    texts = {
        "fr": "Pas de fibrillation auriculaire ni de flutter. HTA.",
        "nl": DUTCH,
        "en": "No evidence of AF on the monitor. HTN.",
        "es": "Varón con HTA, sin FA.",
    }
    notes, mentions = read(*texts.values())
    assert notes.select("language", "af", "hypertension").rows() == [(name, False, True) for name in texts]
    assert mentions["note_id"].unique(maintain_order=True).to_list() == notes["note_id"].to_list()


@pytest.mark.parametrize("default", ["nl", "fr"])
@pytest.mark.parametrize("text", ["Eliquis 5 mg", "Dr. Van der Berg, DES LAD, 4 MET", "wait and see"])
def test_a_text_that_shows_no_language_takes_the_default(default, text):
    assert read(text, rules=load_rules(default)).notes["language"].item() == default


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", GERMAN),
        ("it", "Paziente con fibrillazione atriale e diabete, in terapia con apixaban."),
        ("pt", "Paciente de 70 anos com fibrilação atrial, não diabético, em uso de apixabana."),
        ("pl", "Pacjent przyjęty z powodu migotania przedsionków."),
        ("other", "Ασθενής με κολπική μαρμαρυγή, CHA2DS2-VASc 4."),
    ],
)
def test_a_letter_in_another_language_is_unknown(language, text):
    notes, mentions = read(text, "VKF")
    fields = notes.select("language", "set_aside", "af", "anticoagulant", "needs_review")
    assert fields.rows()[0] == (language, "other_language", None, None, True)
    assert (notes["af"][1], mentions["note_id"].to_list()) == (True, ["n8"])


def test_a_pasted_passage_is_read_by_its_own_cues():
    french = "Pas de flutter. Son diabète est traité depuis dix ans. Pas d'AVC. Elle est sous Eliquis."
    english = "Her son has had a TIA and she does not know more."
    text = f"{DUTCH}\n\nVerslag van elders:\n{french}\n{english}\n\nMedicatie bij ontslag:\nAsaflow 80 mg"
    notes, mentions = read(f"{DUTCH} {DUTCH} {text}")
    fields = notes.select("language", "af", "diabetes", "stroke", "hypertension", "anticoagulant")
    assert fields.row(0) == ("nl", False, True, False, True, False)
    assert mentions.filter(concept="af")["cue"].item() == "pas de"


def test_a_passage_in_another_language_is_left_out_and_flagged():
    notes = read(f"{DUTCH} {DUTCH}\nKein Diabetes bekannt.").notes
    assert notes.select("language", "diabetes", "review_reasons").row(0) == ("nl", False, "other_language")


def test_own_and_added_rules_hold_in_every_language(tmp_path):
    (tmp_path / "fr.toml").write_text('[[terms]]\nconcept = "af"\nphrases = ["delirium cordis"]', encoding="utf-8")
    rules = load_rules("nl", tmp_path).extended([Term(concept="eye", phrases=["glaucome"])]).also_reading(["copd"])
    mentions = read("Delirium cordis avec une BPCO. Pas de glaucome.", rules=rules).mentions
    assert mentions.select("concept", "presence").rows() == [("af", "present"), ("copd", "present"), ("eye", "absent")]


def test_annotate_takes_the_commonest_language_as_the_default(afqi, tmp_path, caplog):
    pl.DataFrame({"note_id": [1, 2, 3], "text": [DUTCH, "Beroerte.", GERMAN]}).write_csv(tmp_path / "in.csv")
    afqi("annotate", tmp_path / "in.csv", "--output", tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv").select("language", "stroke").rows() == [
        ("nl", False),
        ("nl", True),
        ("de", None),
    ]
    assert "set aside as other_language: 1" in caplog.text
