import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from models.calibration import Calibration
from models.evaluation import metrics, splits

ROWS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 12)), min_size=2, max_size=40)


@settings(max_examples=30)
@given(ROWS, st.integers(2, 5))
def test_every_row_is_tested_once_and_no_group_straddles_a_split(rows, folds):
    labels, groups = np.array(rows).T
    made = splits.k_folds(labels, groups, folds)
    assert sorted(np.concatenate([split.test for split in made])) == list(range(len(rows)))
    held = splits.hold_out(labels, groups, 0.2)
    assert set(labels[held.train]) == set(labels)
    for train, test in [*made, held, *splits.leave_one_out(groups), splits.by_date(np.arange(len(rows)), groups, 0.3)]:
        assert not set(groups[train]) & set(groups[test])


def test_a_shared_text_links_two_patients_and_all_their_notes():
    groups = splits.linked_groups(pl.Series(["a", "a", "b", "b", "c"]), pl.Series([1, 2, 2, 3, 4]))
    assert groups.to_list() == ["a", "a", "a", "a", "c"]


def test_a_rare_class_is_spread_over_the_folds():
    labels = (np.arange(200) < 5).astype(int)
    assert [labels[test].sum() for _, test in splits.k_folds(labels, np.arange(200), 5)] == [1] * 5


def test_more_data_holds_out_nearly_the_same_patients():
    before, after = (set(splits.hold_out(np.arange(n) % 2, np.arange(n), 0.2).test) for n in (1000, 1300))
    assert len(before & after) > 0.9 * len(before)


def test_a_split_by_date_tests_only_on_later_rows():
    dates = np.array(["2021-05-01", "2020-01-01", "2023-01-01", "2020-06-01", "2022-01-01"], "datetime64[D]")
    train, test = splits.by_date(dates, np.array([0, 1, 2, 3, 1]), 0.4)
    assert (train.tolist(), test.tolist()) == ([0, 1, 3], [2])


def test_resampling_balances_the_classes():
    labels = np.array([0] * 7 + [1] * 2)
    assert np.bincount(labels[splits.oversampled(labels)]).tolist() == [7, 7]
    assert set(splits.oversampled(labels)) == set(range(9))
    assert np.bincount(labels[splits.undersampled(labels)]).tolist() == [2, 2]


@pytest.mark.parametrize("size", [2, 4])
def test_figures_are_scikit_learns(size):
    random = np.random.default_rng(size)
    truth = random.integers(size, size=200)
    scores = random.integers(1, 5, (200, size)) + 2 * np.eye(size)[truth]  # With many ties.
    probabilities = scores / scores.sum(axis=1, keepdims=True)
    predicted = probabilities.argmax(axis=1)
    found = metrics.measure(list("abcd"[:size]), truth, predicted, probabilities)
    auc_of = probabilities[:, 1] if size == 2 else probabilities
    expected = {
        "accuracy": reference.accuracy_score(truth, predicted),
        "macro_precision": reference.precision_score(truth, predicted, average="macro"),
        "macro_recall": reference.recall_score(truth, predicted, average="macro"),
        "macro_f1": reference.f1_score(truth, predicted, average="macro"),
        "weighted_f1": reference.f1_score(truth, predicted, average="weighted"),
        "mcc": reference.matthews_corrcoef(truth, predicted),
        "roc_auc": reference.roc_auc_score(truth, auc_of, multi_class="ovr"),
    }
    assert {name: found[name]["value"] for name in expected} == pytest.approx(expected)
    each = reference.precision_recall_fscore_support(truth, predicted)
    assert [found["classes"]["b"][name]["value"] for name in metrics.PER_CLASS] == pytest.approx(
        [x[1] for x in each[:3]]
    )
    assert found["confusion"] == reference.confusion_matrix(truth, predicted).tolist()
    assert found["calibration"]["brier"] == pytest.approx(reference.brier_score_loss(truth, auc_of))

    halves = np.arange(200) % 2
    sliced = metrics.f1_by_slice(size, truth, predicted, halves, np.arange(200))
    average = "binary" if size == 2 else "macro"
    assert sliced[1]["value"] == pytest.approx(reference.f1_score(truth[1::2], predicted[1::2], average=average))


def test_what_is_undefined_is_not_zero():
    found = metrics.measure(["no", "yes"], np.zeros(5), np.zeros(5), np.tile([0.9, 0.1], (5, 1)))
    assert found["roc_auc"]["value"] is found["classes"]["yes"]["recall"]["value"] is None


def test_intervals_are_binomial_and_repeated_notes_do_not_narrow_them(monkeypatch):
    monkeypatch.setattr(metrics, "RESAMPLES", 400)
    truth, predicted = np.ones(100), np.arange(100) < 80
    once = metrics.measure("ab", truth, predicted)["accuracy"]
    assert (once["low"], once["high"]) == pytest.approx((0.72, 0.88), abs=0.02)
    repeated = metrics.measure("ab", truth.repeat(9), predicted.repeat(9), groups=np.arange(100).repeat(9))
    assert repeated["accuracy"] == once


def test_calibration_restores_the_natural_prevalence():
    random = np.random.default_rng(0)
    odds = np.exp(random.normal(-3, 2, 4000))
    chance, overstated = odds / (1 + odds), 8 * odds / (1 + 8 * odds)  # As balanced training would say.
    raw, labels = np.column_stack([1 - overstated, overstated]), (random.random(4000) < chance).astype(int)
    calibration = Calibration.fit(raw, labels)
    assert np.abs(calibration.apply(raw)[:, 1] - chance).max() < 0.04
    f1 = reference.f1_score(labels, calibration.decide(calibration.apply(raw)))
    assert f1 > max(reference.f1_score(labels, chance > 0.5), reference.f1_score(labels, overstated > 0.5))
