import polars as pl

from etl.text.doubts import opinion, veto
from etl.text.reader import read_notes
from etl.text.rules import load_rules

STORY = "The cough settled with rest and fluids, and the chest film was clear. " * 5
HAS_AF = {
    "Bogus AF.": False,
    "True AF.": True,
    "Bogus AF. Bogus AF.": True,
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
