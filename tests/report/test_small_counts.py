import numpy as np
import polars as pl
import pytest

from jobs.report import figures as figures_module
from jobs.report.disclosure import Count, Ledger, total
from jobs.report.figures import figures_of
from tests.report.hospitals import Hospital, among, answered, column, counted
from tests.report.reader import leaks


def report_of(seed, min_count):
    hospital = Hospital.lopsided(seed)
    return hospital, figures_of("s", hospital.tables(), min_count)


@pytest.mark.parametrize("min_count", [3, 5, 11])
def test_no_small_count_follows_from_the_page(min_count):
    found = {seed: leaks(*report_of(seed, min_count), min_count) for seed in range(30 * min_count, 30 * min_count + 30)}
    assert {seed: sizes for seed, sizes in found.items() if sizes} == {}


def test_the_reader_does_find_what_is_left_unprotected(monkeypatch):
    assert leaks(*report_of(0, min_count=0), 5)
    monkeypatch.setattr(figures_module, "related_counts", lambda shares, _: [share.unmet for share in shares.values()])
    assert any(leaks(*report_of(seed, 5), 5) for seed in range(20))


def test_a_large_hospital_loses_nothing():
    figures = figures_of("s", Hospital.whole().tables(), 5)
    assert all(headline.interval for headline in figures.headlines.values())
    assert (len(figures.trend), len(figures.departments), len(figures.scores)) == (6, 6, 13)
    assert None not in [*figures.scores.values(), *figures.audit.values(), *(step.stays for step in figures.flow)]


def with_only(count, *kinds):
    has = ~np.any(kinds, axis=0)
    for kind in kinds:
        has[np.flatnonzero(kind & column("cardiology") & counted("score_documented"))[:count]] = True
    return figures_of("s", Hospital(has).tables(), 5)


def test_small_groups_are_joined_to_their_neighbours():
    assert ("2021-Q2", "2021-Q3") in [line.names for line in with_only(3, among("quarter", "2021-Q2")).trend]
    assert "8–9" in with_only(2, among("score", "9")).scores
    departments = [line.names for line in with_only(3, among("department", "Cardio C")).departments]
    assert [len(names) for names in departments] == [1, 2, 1, 1, 1]
    assert "Cardio C" not in str(departments)


def test_periods_grow_longer_when_many_are_small():
    trend = with_only(2, *(among("quarter", name) for name in ("2021-Q2", "2021-Q4", "2022-Q2"))).trend
    assert [line.names for line in trend] == [("2021-Q1", "2021-Q2"), ("2021-Q3", "2021-Q4"), ("2022-Q1", "2022-Q2")]


def test_a_few_undated_stays_cost_the_oldest_period():
    assert with_only(2, among("quarter", "")).trend[0].names == ("2021-Q2",)


@pytest.mark.parametrize(("answer", "hint"), [(True, "few"), (False, "nearly_all")])
def test_a_small_numerator_or_complement_takes_the_share_and_interval_with_it(answer, hint):
    headline = with_only(2, answered("bleeding_risk_documented", answer)).headlines["bleeding_risk_documented"]
    assert (headline.numerator, headline.proportion, headline.interval, headline.hint) == (None, None, None, hint)
    assert headline.denominator > 100


def test_many_stays_of_a_few_patients_are_hidden():
    tables = Hospital.whole().tables()
    is_bones = pl.col("dimension_value") == "Bones"
    tables["qi_proportions"] = tables["qi_proportions"].with_columns(patients=pl.when(is_bones).then(2).otherwise(50))
    assert "Bones" not in str([line.names for line in figures_of("s", tables, 5).departments])
    tables["headlines"] = tables["headlines"].with_columns(patients=2)
    assert figures_of("s", tables, 5).headlines["score_documented"].denominator is None


def test_a_sum_of_small_counts_is_kept_back_too():
    """Five hidden cells that add up to five are all ones."""
    ledger, cells = Ledger(5), [Count.of(value) for value in (40, 30, 1, 1, 1, 1, 1)]
    assert ledger.protect(cells)
    assert [ledger.show(count) for count in (total(cells), *cells[:3])] == [75, 40, None, None]


def test_a_table_that_the_page_already_gives_away_is_refused():
    ledger, whole, part = Ledger(5), Count.of(12), Count.of(10)
    assert (ledger.show(whole), ledger.show(part)) == (12, 10)
    assert not ledger.protect([whole - part])
