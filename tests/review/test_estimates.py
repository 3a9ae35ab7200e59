import numpy as np
import pytest
from scipy.stats import beta
from sklearn.metrics import accuracy_score, cohen_kappa_score, precision_score, recall_score

from benchmarks.audit_coverage import Scenario, simulate
from etl.validation.estimates import MEASURES, NOT_AUDITED, Tally, estimate, proportion


def test_measures_equal_scikit_learns_with_the_strata_as_weights():
    rng = np.random.default_rng(0)
    machine = np.repeat([0, 1], [900, 100])
    truth = machine ^ (rng.random(1000) < 0.2)
    audited = np.isin(np.arange(1000), [*range(30), *range(900, 950)])
    tally = Tally.of(machine, machine, np.where(audited, truth, NOT_AUDITED))
    pairs, weights = (truth[audited], machine[audited]), np.repeat([900 / 30, 100 / 50], [30, 50])
    assert {name: estimate(tally, statistic).value for name, statistic in MEASURES.items()} == pytest.approx(
        {
            "sensitivity": recall_score(*pairs, sample_weight=weights),
            "specificity": recall_score(*pairs, sample_weight=weights, pos_label=0),
            "agreement": accuracy_score(*pairs, sample_weight=weights),
            "ppv": precision_score(*pairs, sample_weight=weights),
            "npv": precision_score(*pairs, sample_weight=weights, pos_label=0),
            "kappa": cohen_kappa_score(*pairs, sample_weight=weights),
        }
    )


def test_no_errors_in_50_gives_jeffreys_interval_not_a_point():
    machine = np.ones(5000, int)
    tally = Tally.of(machine, machine, np.where(np.arange(5000) < 50, 1, NOT_AUDITED))
    assert estimate(tally, MEASURES["ppv"]) == pytest.approx((1, beta.ppf(0.025, 50.5, 0.5), 1), abs=0.005)


def test_stays_that_nobody_audited_could_be_anything():
    machine = np.repeat([0, 1], 500)
    tally = Tally.of(machine, machine, np.where(np.arange(1000) < 200, 0, NOT_AUDITED))
    value, low, _ = estimate(tally, proportion)
    assert value == 0.5 and low < 0.02


def test_the_interval_covers_where_the_reader_is_off_by_ten_points():
    results = simulate(Scenario(stays=1500), hospitals=800, draws=400)
    assert 0.93 <= results["covered"].mean() <= 0.98
    assert abs(results["bias"].mean()) < 0.01 and results["uncorrected_bias"].mean() < -0.1


def test_the_interval_covers_when_the_sample_holds_no_errors():
    scenario = Scenario(0.005, 0.002, 0.02, 0.005, stays=5000, audited=50)
    error_free = simulate(scenario, hospitals=200, draws=400).filter("error_free")
    assert error_free.height > 80
    assert error_free["covered"].mean() >= 0.93
    assert error_free["width"].mean() < 0.2
