import polars as pl

from etl.text.doubts import opinion, veto
from etl.text.reader import read_notes
from etl.text.rules import load_rules

STORY = "The cough settled with rest and fluids, and the chest film was clear. " * 5
HAS_AF = {
    "Bogus AF.": False,
    "True AF.": True,
    "Bogus AF. Bogus AF.": True,
    "Bogus AF, not anticoagulated.": True,
    "Bogus AF. CHA2DS2-VASc 3.": True,
    "Bogus AF. Takes apixaban 5 mg twice daily.": True,
}


def test_a_disbelieved_mention_gives_way_only_where_nothing_bears_it_out(monkeypatch):
    weights = [(False, "bias", "", 400), (False, "previous", "bogus", -600)]
    weights = pl.DataFrame(weights, [*opinion.FEATURE, "weight"], orient="row")
    monkeypatch.setattr(veto, "shipped_weights", lambda: weights)
    texts = [STORY + text for text in HAS_AF]
    notes, mentions = read_notes(pl.DataFrame({"note_id": range(len(texts)), "text": texts}), load_rules("en"))
    assert notes["af"].to_list() == list(HAS_AF.values())
    assert notes.select("af_uncertain", "needs_review").row(0) == (True, True)
    assert mentions.filter(note_id=0, concept="af")["rule"].item() == "disbelieved"


LETTER = STORY * 3 + "AF. Started omeprazole 20 mg daily. "
IS_TREATED = {
    LETTER + "On bogus warfarin.": False,
    LETTER + "On true warfarin.": True,
    LETTER + "On bogus warfarin. Continue warfarin.": True,
    LETTER + "On bogus warfarin 5 mg.": True,
    LETTER + "On bogus warfarin and ramipril 5 mg.": True,
    STORY * 3 + "AF. Creatinine 1.1 mg/dL. On bogus warfarin.": True,
    "AF. Started omeprazole 20 mg daily. On bogus warfarin.": True,
}


def test_a_disbelieved_drug_gives_way_only_without_a_dose_in_a_letter_that_gives_doses(monkeypatch):
    weights = [(True, "bias", "", 400), (True, "previous", "bogus", -600), (False, "bias", "", 400)]
    weights = pl.DataFrame(weights, [*opinion.FEATURE, "weight"], orient="row")
    monkeypatch.setattr(veto, "shipped_weights", lambda: weights)
    texts = pl.DataFrame({"note_id": range(len(IS_TREATED)), "text": list(IS_TREATED)})
    notes, mentions = read_notes(texts, load_rules("en"))
    assert notes["anticoagulant"].to_list() == list(IS_TREATED.values())
    assert notes["anticoagulant_drug"].is_not_null().to_list() == list(IS_TREATED.values())
    assert "anticoagulant_disputed" in notes["review_reasons"][0]
    assert not notes["anticoagulant_addressed"][0]
    assert mentions.filter(note_id=0, concept="vka").select("status", "rule").row(0) == ("earlier", "disbelieved")
