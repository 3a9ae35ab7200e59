from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logit
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.svm import LinearSVC

from models.calibration import Calibration
from models.catalogue import new_learner, new_options
from models.learners import columns, svm
from models.model import fit_learner, sampled
from models.options import Options

LEARNERS = ["logistic", "svm", "forest", "xgboost", "blend"]


def problem(size, form=np.asarray):
    random = np.random.default_rng(0)
    labels = np.arange(90) % size
    table = random.random((90, 8)) * (random.random((90, 8)) < 0.5)
    table[:, :size] += 2 * np.eye(size)[labels]
    return form(table.astype(np.float32)), labels


def fitted(name, features, labels, classes="abc", **choices):
    learner = new_learner(Options("task", "en", learner=name, **choices), list(classes))
    learner.fit(features, labels, np.arange(len(labels)))
    return learner


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("name", LEARNERS)
def test_it_learns_and_is_the_same_after_saving(name, form, tmp_path):
    features, labels = problem(3, form)
    labels = labels + (labels > 0)  # No row of the second class.
    learner = fitted(name, features[:60], labels[:60], "abcd")
    probabilities = learner.probabilities(features[60:])
    assert (probabilities.argmax(axis=1) == labels[60:]).all()
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert probabilities[:, 1].max() < 1e-9
    learner.save(tmp_path)
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".npz"}
    again = new_learner(learner.options, learner.classes)
    again.load(tmp_path)
    assert (again.probabilities(features[60:]) == probabilities).all()


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("name", ["logistic", "forest"])
def test_saved_arrays_give_scikit_learns_probabilities(name, size):
    features, labels = problem(size, sparse.csr_matrix)
    labels = np.where(np.arange(90) % 7, labels, 0)
    learner = fitted(name, features, labels, "abc"[:size])
    expected = learner.estimator().fit(features, labels).predict_proba(features)
    assert learner.probabilities(features) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("size", "form"), [(2, sparse.csr_matrix), (3, np.asarray)])
def test_the_svm_finds_scikit_learns_weights(size, form, monkeypatch):
    monkeypatch.setattr(svm, "HEAVY_COLUMNS", 4)
    features, labels = problem(size, form)
    labels = np.where(np.arange(90) % 7, labels, 0)
    found, expected = svm.SquaredHinge(C=0.3).fit(features, labels), LinearSVC(C=0.3).fit(features, labels)
    assert found.coef_ == pytest.approx(expected.coef_, abs=0.01)
    assert found.intercept_ == pytest.approx(expected.intercept_, abs=0.01)


def test_trees_get_the_columns_with_the_highest_chi_squared(monkeypatch):
    monkeypatch.setattr(columns, "MOST_COLUMNS", 5)
    features, labels = problem(3, sparse.csr_matrix)
    labels = np.where(np.arange(90) % 7, labels, 0)
    expected = SelectKBest(chi2, k=5).fit(features != 0, labels).get_support(indices=True)
    assert columns.telling_columns(features, labels).tolist() == expected.tolist()


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("name", LEARNERS)
def test_contributions_add_up_to_the_score(name, label):
    features, labels = problem(2, sparse.csr_matrix)
    learner = fitted(name, features, labels, "ab")
    probability = learner.probabilities(features)[:, label]
    score = probability if name == "forest" else logit(probability)
    assert np.ptp(score) > 0.5
    assert np.ptp(score - learner.contributions(features, label).sum(axis=1)) < 1e-3


def test_the_published_search_stays_in_its_space():
    features, labels = problem(2)
    learner = fitted("xgboost", features, labels, "ab", recipe="published", search_trials=2)
    chosen = learner.settings()
    assert 0.01 <= chosen["learning_rate"] <= 0.05
    assert chosen["gamma"] in (1, 2, 3)
    assert chosen["stopped_after"] == learner.booster.num_boosted_rounds() <= chosen["n_estimators"]
    assert (learner.probabilities(features).argmax(axis=1) == labels).all()


@pytest.mark.parametrize("form", [sparse.csr_matrix, lambda table: np.where(table == 0, np.nan, table)])
def test_xgboost_does_not_take_an_unusually_large_value_for_a_missing_one(form):
    labels = np.arange(60) % 2
    learner = fitted("xgboost", form(0.1 * labels[:, None]), labels, "ab")
    assert learner.probabilities(form(np.array([[0], [0.001], [0.1], [5]]))).argmax(axis=1).tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize("name", ["forest", "xgboost"])
def test_trees_credit_the_right_column_of_a_wide_table(name):
    labels = np.arange(60) % 2
    table = (np.random.default_rng(0).random((60, 200)) < 0.1).astype(np.float32)
    table[:, 170] = labels
    features = sparse.csr_matrix(table)
    assert np.abs(fitted(name, features, labels, "ab").contributions(features, 1)).sum(axis=0).argmax() == 170


def test_the_blend_leans_on_the_part_that_does_better_on_unseen_rows():
    random = np.random.default_rng(0)
    table, options = random.normal(size=(400, 30)).astype(np.float32), Options("task", "en", learner="blend")
    problems = {"a band of one feature": abs(table[:, 0]) > 0.7, "a sum of all": table.sum(axis=1) > 0}
    band, total = (
        fit_learner(options, "ab", table, labels.astype(int), np.arange(400))[0].tree_share
        for labels in problems.values()
    )
    assert band > 0.5 > total


def test_a_rare_class_that_is_never_the_likeliest_is_still_chosen():
    rows = {(0.9, 0.08, 0.02): [0] * 90 + [1] * 8 + [2] * 2, (0.08, 0.9, 0.02): [0] * 8 + [1] * 90 + [2] * 2}
    rows[0.45, 0.2, 0.35] = [0] * 9 + [1] * 4 + [2] * 7
    raw = np.array([chances for chances, labels in rows.items() for _ in labels])
    calibration = Calibration.fit(raw, np.concatenate(list(rows.values())))
    assert calibration.decide(calibration.apply(np.array(list(rows)))).tolist() == [0, 1, 2]


def test_a_linear_model_learns_as_well_from_tiny_weights():
    features, labels = problem(3, sparse.csr_matrix)
    assert fitted("logistic", features / 500, labels).probabilities(features / 500)[np.arange(90), labels].min() > 0.6


@pytest.mark.parametrize(
    ("recipe", "learner", "rows"),
    [("default", "blend", 10), ("published", "xgboost", 4), ("rietberg", "logistic", 16), ("oleynik", "svm", 10)],
)
def test_each_recipe_has_its_papers_learner_and_sampling(recipe, learner, rows):
    options = new_options("af", None, {"recipe": recipe})
    assert (options.learner, options.rule_features) == (learner, recipe == "default")
    assert len(sampled(np.array([0] * 8 + [1] * 2), options)) == rows


def test_threads_may_share_a_booster_as_the_parts_of_a_night_do():
    features, labels = problem(2)
    learner = fitted("xgboost", features, labels, "ab")
    wanted = learner.probabilities(features)
    with ThreadPoolExecutor(8) as pool:
        assert all((given == wanted).all() for given in pool.map(learner.probabilities, [features] * 1500))
