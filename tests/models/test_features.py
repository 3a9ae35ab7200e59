import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from nltk.stem.snowball import SnowballStemmer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from etl.errors import UserError
from etl.synthetic.hospital import make_hospital
from models.examples import with_readings
from models.options import Options
from models.recipes import RECIPES
from models.representations import runs, stems
from models.representations.tfidf import Tfidf

ODD_TEXTS = ["", " \n ", "de het", "Patiënt:\tgeen\r\nVKF,geen  VKF;CHA2DS2-VASc 4/9 in 2021", "één"]


def fitted(texts, language="en", **choices):
    tfidf = Tfidf(Options("af", language, rule_features=False, **choices))
    prepared = tfidf.prepare(pl.DataFrame({"text": texts}))
    tfidf.fit(prepared)
    return tfidf, prepared


@pytest.fixture(scope="module")
def letters():
    return ODD_TEXTS + make_hospital(25, "nl", seed=1).letters["text"].to_list() + ODD_TEXTS


def plain_tokenizer(tfidf):
    stem, stop = SnowballStemmer("dutch").stem, tfidf.word_settings["stop"]

    def tokenize(text):
        words = re.findall(r"[^\W_]+", text.replace("₂", "2").replace("²", "2").replace("µ", "μ"))
        return [stem(word) for word in words if word not in stop and not re.fullmatch(r"\d{4,}", word)]

    return {"tokenizer": tokenize, "token_pattern": None}


@pytest.mark.parametrize("longest", [1, 3])
def test_counts_and_weights_are_scikit_learns(letters, longest, monkeypatch):
    monkeypatch.setattr(runs, "NOTES_AT_ONCE", 7)
    monkeypatch.setattr(stems, "NOTES_AT_ONCE", 11)
    tfidf, prepared = fitted(letters, "nl", ngrams=longest)
    settings = {"ngram_range": (1, longest), "min_df": 2, **plain_tokenizer(tfidf)}
    counter = CountVectorizer(**settings).fit(letters)
    assert tfidf.terms == counter.get_feature_names_out().tolist()
    counts = np.vstack([batch.toarray() for batch in tfidf.counter.count(prepared.stemmed)])
    assert (counts == counter.transform(letters).toarray()).all()
    weights = TfidfVectorizer(sublinear_tf=True, **settings).fit_transform(letters)
    assert abs(tfidf.transform(prepared) - weights).max() < 1e-6


@pytest.mark.parametrize("choices", [{}, {"ngrams": 1}, {"recipe": "published"}])
def test_counts_that_folds_share_give_what_the_training_rows_alone_do(letters, choices, monkeypatch):
    monkeypatch.setattr(runs, "NOTES_AT_ONCE", 7)
    recipe = choices.get("recipe", "default")
    monkeypatch.setitem(RECIPES, recipe, replace(RECIPES[recipe], most_terms=150))  # So that ties must be settled.
    train, test = np.arange(0, len(letters), 2), np.arange(1, len(letters), 2)
    alone, _ = fitted(letters[::2], "nl", **choices)
    fold, prepared = fitted(letters, "nl", **choices)
    assert fold.terms != alone.terms
    shared = fold.share(prepared)
    fold.fit(shared[train])
    assert fold.terms == alone.terms
    assert (fold.transform(shared[test]) != alone.transform(prepared[test])).nnz == 0


def test_folds_of_notes_without_a_common_word_are_refused():
    tfidf = Tfidf(Options("af", "en", rule_features=False))
    for texts in (["knee", "elbow"], ["the", ""]):
        with pytest.raises(UserError, match="No word occurs in two"):
            tfidf.fit(tfidf.share(tfidf.prepare(pl.DataFrame({"text": texts}))))


def test_the_published_weight_is_the_count_over_the_notes_total_times_idf():
    tfidf, prepared = fitted(["fever fever cough rash", "fever", "cough"], recipe="published", ngrams=1)
    assert tfidf.terms == ["cough", "fever"]
    assert tfidf.transform(prepared)[0].toarray()[0] == pytest.approx(np.array([1 / 4, 2 / 4]) * (np.log(4 / 3) + 1))


def test_the_published_recipe_cleans_and_lemmatises_and_the_default_keeps_negation():
    texts = ["Name: ___ Smith\n[**2140-3-1**] 12/03/2021 No murmurs were heard in the feet."] * 2
    assert fitted(texts, recipe="published", ngrams=1)[0].terms == ["foot", "hear", "murmur"]
    assert "no murmur" in fitted(texts)[0].terms


def test_rule_findings_tell_affirmed_from_denied():
    texts = ["Known with atrial fibrillation.", "No evidence of atrial fibrillation.", "A sore knee."]
    examples = with_readings(pl.DataFrame({"note_id": "same", "text": texts}), "af", "en")
    tfidf = Tfidf(Options("af", "en"))
    tfidf.fit(prepared := tfidf.prepare(examples))
    columns = dict(zip(tfidf.feature_names(), tfidf.transform(prepared).toarray().T.tolist(), strict=True))
    assert columns["rules: af"] == [1, 0, 0]
    assert columns["rules: af absent patient"] == [0, 1, 0]
    assert examples["rules_label"].to_list() == ["true", "false", "false"]
