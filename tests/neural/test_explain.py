import html
import re

import numpy as np
import polars as pl
import pytest

from models.examples import with_readings
from models.explain import methods
from models.explain.exact import explain_note
from models.explain.word_lists import read_word_lists
from models.explain.words import Explanation, Note
from models.model import Model
from models.options import Options
from models.store import load_model

NOTE = "The patient was seen with mild pain, <b>Zebra</b> in left knee.\nRest advised & home."


@pytest.fixture(scope="module")
def folder_of(trained):
    return lambda pair: trained(pair) / "trained" / "coat"


def read(texts):
    return with_readings(pl.DataFrame({"note_id": "", "text": texts}), "coat", "en")


@pytest.mark.parametrize(
    ("pair", "method"),
    [
        *((pair, "exact") for pair in ("logistic", "forest", "xgboost")),
        *((pair, method) for pair in ("xgboost", "finetuned") for method in ("shap", "lime")),
        ("finetuned", "gradients"),
        ("lstm", "gradients"),
    ],
)
def test_each_method_finds_a_planted_word(pair, method, folder_of):
    if method != "exact":
        pytest.importorskip(methods.LIBRARIES[method])
    explanation = methods.explain(method, load_model(folder_of(pair)), read, read([NOTE]), "striped", samples=100)
    strongest = explanation.words().sort("weight").row(-1, named=True)
    assert NOTE[strongest["start"] : strongest["end"]] == "Zebra"
    assert list(explanation.top(1)) == ["zebra"]


def test_exact_contributions_add_up_to_the_log_odds(folder_of):
    model = load_model(folder_of("logistic"))
    explanation = explain_note(folder_of("logistic"), NOTE)
    plain, striped = (model.classes.index(label) for label in ("plain", explanation.label))
    raw = np.log(model.learner.probabilities(model.features(read([NOTE]))))[0] - model.learner.offsets
    assert explanation.weights.sum() + sum(explanation.other.values()) == pytest.approx(raw[striped] - raw[plain])


def test_a_tree_that_answers_from_a_missing_word_says_so(folder_of):
    explanation = explain_note(folder_of("xgboost"), "The patient feels well after walking.")
    assert explanation.label == "plain"
    assert explanation.other["words that the note lacks"] > abs(explanation.weights).sum()


def test_a_finding_of_the_rules_gives_its_weight_to_the_mention_behind_it():
    def examples(texts):
        return with_readings(pl.DataFrame({"note_id": "", "text": texts}), "af", "en")

    training = examples([f"Visit {at}. {'Known atrial fibrillation.' if at % 2 else 'Is well.'}" for at in range(40)])
    training = training.with_columns(label="rules_label", group=pl.int_range(40))
    model = Model.fit(Options("af", "en", learner="logistic"), training)
    text = "Her mother had AF. She came for her knee, and has AFib."
    explanation = methods.explain("exact", model, examples, examples([text]), "true", samples=0)
    assert list(explanation.top(1)) == ["afib"]
    assert "rules: af" not in explanation.other


def test_the_review_page_gets_nothing_for_other_models(folder_of):
    assert explain_note(folder_of("lstm"), NOTE) is None


def test_words_are_left_out_in_any_case_and_lines_stay():
    note = Note("No AF.\nİ fibrilacio\u0301n, af")
    assert note.keeping({"af", "fibrilación"}) == " AF.\n fibrilacio\u0301n, af"
    assert note.keeping(note.distinct) == note.text


def test_a_windows_weights_go_to_its_own_place_in_the_note():
    note = Note("4 weeks ago, score of 4 today")
    assert note.aligned(["conclusion", "score", "of", "4"], [9, 1, 2, 3]).tolist() == [0, 0, 0, 1, 2, 3, 0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_shares_of_weight_on_word_lists(encoding, tmp_path):
    path = tmp_path / "words.toml"
    lists = 'wrong = ["Cardiología"]\n[true]\nvalid = ["atrial fibril*"]\nperhaps = ["inr"]\n[false]\nvalid = ["sinus"]'
    path.write_text(lists, encoding=encoding)
    explanation = Explanation(Note("Fibrillation INR knee sinus cardiología no"), "true", np.array([8, 5, 4, 2, 1, -9]))
    shares = read_word_lists(path, ["false", "true"]).shares({"exact": [explanation]}).row(0, named=True)
    assert shares == {
        "method": "exact",
        "answer": "true",
        "valid": 0.4,
        "perhaps": 0.25,
        "unknown": 0.2,
        "other_class": 0.1,
        "wrong": 0.05,
    }


def figures(output, row):
    return [list(map(float, re.findall(r"\d\.\d\d", line))) for line in output.splitlines() if row in line]


def test_the_checks_expose_a_model_that_leans_on_a_wrong_word(trained, afqi_at, planted, tmp_path):
    planted(40, seed=5).filter(coat="striped").write_csv(tmp_path / "new.csv")
    (tmp_path / "words.toml").write_text('wrong = ["zebra"]', encoding="utf-8")
    options = ["--data", tmp_path / "new.csv", "--word-lists", tmp_path / "words.toml", "--method", "exact"]
    result = afqi_at(trained("xgboost"), "explain", "coat", *options)
    (whole, only, without), shares = figures(result.stdout, "Exact")
    [[_, only_random, without_random]] = figures(result.stdout, "random")
    assert (whole, only, without) == (1, 1, 0)
    # Five random words of about eleven hold the planted one nearly half of the time.
    assert only_random == pytest.approx(0.45, abs=0.2)
    assert only_random + without_random == pytest.approx(1)
    assert shares[-1] > 0.5
    assert "zebra" not in result.output.lower()


def test_the_page_highlights_the_note_and_keeps_it_text(trained, afqi_at, tmp_path):
    escaped = html.escape(NOTE + "<script>{{ 7*7 }}</script>")  # An HTML letter whose text shows tags.
    notes = pl.DataFrame({"note_id": ["<i>7", "8"], "text": [f"<html><p>{escaped}</p></html>", "Left out today."]})
    notes.write_csv(tmp_path / "notes.csv")
    home = trained("xgboost")
    afqi_at(home, "explain", "coat", tmp_path / "notes.csv", "--note", "<i>7", "--variants", 100)
    page = (home / "explanations" / "coat.html").read_text(encoding="utf-8")
    assert page.count('">Zebra</mark>&lt;/') == page.count("<h3>")
    assert "{{ 7*7 }}" in page
    assert not any(raw in page for raw in ("<script>", "<b>", "<i>", "Left out"))


@pytest.mark.parametrize(
    ("options", "lists", "message"),
    [
        (["--method", "gradients"], None, "cannot explain a tfidf+xgboost model. Use exact, shap, lime"),
        (["--note", "n99"], None, "has the id n99"),
        (["--output", "page.csv"], None, "End its name in .html"),
        ([], "[spotted]\nvalid = ['a']", "[spotted] is no label of this model"),
        ([], "good = ['a']", "`good` is not one of the lists"),
        ([], "valid = [a]", "line 1"),
    ],
)
def test_a_bad_request_gets_its_cure(options, lists, message, trained, afqi_at, planted, tmp_path):
    planted(2).write_csv(tmp_path / "notes.csv")
    if lists:
        (tmp_path / "words.toml").write_text(lists, encoding="utf-8")
        options = ["--word-lists", tmp_path / "words.toml"]
    result = afqi_at(trained("xgboost"), "explain", "coat", tmp_path / "notes.csv", *options, exit_code=1)
    assert message in result.stderr
