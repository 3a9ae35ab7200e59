import numpy as np
import polars as pl
import pytest

from models.learners.linear import Linear
from models.representations.tfidf import Tfidf


@pytest.fixture
def compare(afqi, saved, notes, monkeypatch):
    def call(*arguments, table=notes, chart=False, **expected):
        with monkeypatch.context() as patch:
            if not chart:
                patch.setattr("jobs.compare.draw", lambda *arguments: None)
            return afqi("compare", "coat", "--data", saved(table), "--language", "en", *arguments, **expected)

    return call


@pytest.fixture
def spy(monkeypatch):
    def on(owner, method, fail_at=None):
        calls, real = [], getattr(owner, method)

        def recording(self, *arguments):
            calls.append(arguments)
            if len(calls) == fail_at:
                raise KeyboardInterrupt
            return real(self, *arguments)

        monkeypatch.setattr(owner, method, recording)
        return calls

    return on


def results(home):
    return pl.read_csv(home / "reports" / "comparison" / "comparison.csv")


def test_one_table_and_chart_from_features_made_once_a_fold(compare, home, spy):
    prepared, fitted, learned = spy(Tfidf, "prepare"), spy(Tfidf, "fit"), spy(Linear, "fit")
    compare("--folds", "3", chart=True)
    f1 = dict(results(home)["model", "macro_f1"].iter_rows())
    assert f1.pop("majority") == pytest.approx(0.4)
    assert f1 == dict.fromkeys(["tfidf+logistic", "tfidf+svm", "tfidf+forest", "tfidf+xgboost"], 1)
    assert (home / "reports" / "comparison" / "comparison.png").read_bytes().startswith(b"\x89PNG")
    assert (len(prepared), len(fitted)) == (1, 3)
    assert all(len(rows.findings) == 40 for (rows,) in fitted)
    assert all(len(set(np.bincount(labels))) == 1 for _, labels, _ in learned)
    assert set(results(home)["notes"]) == {60}


def test_an_interrupted_comparison_resumes_but_not_on_other_labels(compare, notes, spy):
    fits = spy(Linear, "fit", fail_at=3)
    compare("--model", "svm", exit_code=1)
    compare("--model", "svm")
    assert len(fits) == 5 + 1
    compare("--model", "svm", table=notes.with_columns(pl.col("coat").shift(1, fill_value="plain")))
    assert len(fits) == 6 + 5


def test_a_repeated_option_multiplies_the_models_that_use_it(compare, home):
    compare("--model", "majority,svm", "--ngrams", "1", "--ngrams", "2", "--split", "date", "--no-oversample")
    assert set(results(home)["model"]) == {"majority", "tfidf+svm (1)", "tfidf+svm (2)"}
    assert set(results(home)["notes"]) == {12}


def test_leave_one_out_leaves_out_a_patient(compare, spy, notes):
    fitted = spy(Tfidf, "fit")
    compare("--model", "svm", "--split", "leave-one-out", table=notes.head(40))
    assert [len(rows.findings) for (rows,) in fitted] == [38] * 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "svm", "--model", "tfidf+finetuned"], "this pair cannot work"),
        (["--model", "svm,rules"], "The rules do not read coat"),
        (["--folds", "25"], "the class striped has 20 patients, too few for 25 folds"),
        (["--split", "date"], "Add a discharge_date column"),
    ],
)
def test_what_cannot_work_is_refused_before_any_training(arguments, message, compare, spy, notes):
    prepared = spy(Tfidf, "prepare")
    assert message in compare(*arguments, table=notes.drop("discharge_date"), exit_code=1).output
    assert not prepared
