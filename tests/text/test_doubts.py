from functools import cache

import polars as pl
import pytest

from benchmarks import second_opinion
from etl.text.doubts import opinion
from etl.text.doubts.claims import claims
from etl.text.reader import read_notes
from etl.text.rules import load_rules
from etl.text.stages import parse

STORY = "The cough settled with rest and fluids, and the chest film was clear. " * 5
REASONS = {
    "A 76-year-old woman with HTN and AF. CHA2DS2-VASc 4.\nDischarge medications:\nApixaban 5 mg twice daily": None,
    "A 50-year-old man with a cough. No AF. Creatinine 1.0 mg/dL.": None,
    "": None,
    "A 76-year-old woman with HTN and AF. CHA2DS2-VASc 6.": "score_differs",
    "Palpitations. CHA2DS2-VASc 2.": "af_implied",
    "Discharge medications:\nMetformin 500 mg": "diabetes_implied",
    "Creatinine, for what it is worth; see 3 above.": "creatinine_unread",
    "AF, of the kind that one might call paroxysmalish.": "af_type_unread",
    "Creatinine 1.4 mg/dL. Peak creatinine 2.5 mg/dL.": "creatinine_unclear",
    "Discharge creatinine 1.4 mg/dL. Peak creatinine 2.5 mg/dL.": None,
    "AF. AF is suspected.": "af_conflict",
    "A 70-year-old with a cough.": "sex_unread",
    STORY: None,
    "AF. Apixaban 5 mg in 2 rounds.": "dose_unread",
    "AF. Takes apixaban and aspirin.": "antiplatelet_unclear",
    "A cough. Takes apixaban 5 mg twice daily.": "af_implied",
    "A pulmonary embolism. Takes apixaban 5 mg twice daily.": None,
    STORY * 2 + "We might start aspirin 75 mg.": "antiplatelet_unclear",
    "AF. Warfarin was stopped.": "anticoagulant_unclear",
    "No death certificate was needed.": "died_implied",
    "A mechanical valve.": "mechanical_valve_unclear",
    "He has AF, and an old sternotomy.": "af_postoperative_unread",
    "An 80-year-old man with AF. Consider anticoagulation.": "anticoagulant_unclear",
}


def frame(*texts):
    return pl.DataFrame({"note_id": range(len(texts)), "text": texts})


@cache
def notes():
    return read_notes(frame(*REASONS), load_rules("en")).notes


@pytest.mark.parametrize(("row", "reason"), list(enumerate(REASONS.values())))
def test_weak_evidence_is_named(row, reason):
    needed, reasons = notes().select("needs_review", "review_reasons").row(row)
    assert needed == (reason is not None)
    assert reason in reasons.split(", ") if reason else reasons is None


def test_the_second_opinion_flags_a_field_and_leaves_it(monkeypatch):
    weights = pl.DataFrame(
        [(False, "bias", "", 400), (False, "previous", "bogus", -600)], [*opinion.FEATURE, "weight"], orient="row"
    )
    monkeypatch.setattr(opinion, "shipped_weights", lambda: weights)
    texts = "Bogus AF.", "True AF.", "No AF.", "No stroke.", "Bogus AF. Bogus AF."
    assert read_notes(frame(*texts), load_rules("en")).notes.select("af", "review_reasons").rows() == [
        (True, "af_disputed"),
        (True, None),
        (False, "af_disputed"),
        (False, None),
        (True, None),
    ]


@pytest.mark.parametrize(
    ("language", "yes", "no"),
    [
        ("en", "Admitted with rapid AF.", "No evidence of AF."),
        ("nl", "Opname wegens snelle VKF.", "Geen argumenten voor VKF."),
        ("es", "Ingresa por FA rápida.", "Sin evidencia de FA."),
        ("fr", "Admis pour une FA rapide.", "Pas d'argument pour une FA."),
    ],
)
def test_the_shipped_weights_tell_a_finding_from_a_denial(language, yes, no):
    parsed = parse(pl.Series([yes, no]), load_rules(language))
    belief = opinion.probabilities(claims(parsed), parsed, opinion.shipped_weights())
    assert belief[0] > 0.5 > belief[1]


def test_the_recipe_learns_a_word_that_the_rules_lack(monkeypatch):
    lines = ["Bogus [AF:absent] again.", "Clear [AF:present] again.", "Bogus stroke. => stroke=false"] * 5
    cases = [{"language": "en"} | second_opinion.one_line_case(line) for line in lines]
    monkeypatch.setattr(second_opinion, "labelled_texts", lambda: cases)
    weights = second_opinion.fit(second_opinion.examples())
    assert dict(weights.filter(slot="previous").select("token", "weight").rows())["bogus"] < 0
