import pytest

from etl.settings import Report
from jobs.report.disclosure import Counts, Disclosure, Share
from jobs.report.figures import figures_of
from jobs.report.page import render
from tests.report.hospitals import some_stays, tables_of

DEFAULT = Disclosure(Report().min_count)


def figures(stays, disclosure=DEFAULT):
    return figures_of("s", tables_of(stays), disclosure)


def counts_on_the_page(shown):
    shares = [share for each in shown.headlines.values() for share in (each.overall, each.recent, each.before) if share]
    shares += [point for line in shown.trend + shown.departments for point in line.points.values()]
    counts = [count for share in shares for count in (share.numerator, share.denominator)]
    counts += [share.denominator - share.numerator for share in shares if share.numerator is not None]
    counts += [count for step in shown.flow for count in (step.stays, step.left_out)]
    counts += [*shown.scores.values(), *shown.letters.values(), *shown.audit.values()]
    return [count for count in counts if count is not None]


@pytest.mark.parametrize(
    ("min_count", "shown"),
    [
        (5, {0: None, 4: None, 5: 5, 7: 5, 8: 10, 12: 10, 13: 15}),
        (11, {10: None, 12: None, 13: 15}),
        (1, {0: None, 2: None, 3: 5}),
        (0, {0: 0, 1: 1, 13: 13}),
    ],
)
def test_small_counts_are_hidden_and_the_others_rounded(min_count, shown):
    assert {count: Disclosure(min_count).count(count) for count in shown} == shown


@pytest.mark.parametrize(
    ("counts", "share"),
    [
        (Counts(38, 52, 50), Share(50, 40)),
        (Counts(0, 52, 50), Share(50, hint="few")),
        (Counts(4, 52, 50), Share(50, hint="few")),
        (Counts(48, 52, 50), Share(50, hint="nearly_all")),
        (Counts(52, 52, 50), Share(50, hint="nearly_all")),
        (Counts(5, 7, 7), Share(5)),
        (Counts(38, 52, 4), Share()),
        (Counts(), Share()),
    ],
)
def test_a_share_needs_enough_stays_on_both_sides_and_enough_patients(counts, share):
    assert DEFAULT.share(counts) == share


def test_the_interval_is_wilsons():
    assert Share(10, 8).interval == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert Share(10, 0).interval == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize("min_count", [3, 5, 11])
@pytest.mark.parametrize("size", [12, 60, 250, 1500])
def test_every_count_is_a_multiple_of_five_and_none_is_small(min_count, size):
    counts = counts_on_the_page(figures(some_stays(size, seed=size), Disclosure(min_count)))
    assert [count for count in counts if count % 5 or count < min_count] == []


def test_min_count_0_gives_exact_figures():
    stays = some_stays(23, department="Cardio A")
    shown = figures(stays, Disclosure(0))
    assert shown.headlines["score_documented"].overall == Share(23, sum(stay["met"] for stay in stays))
    assert shown.letters == {"empty": 2}


def test_one_more_stay_within_the_rounding_changes_nothing_on_the_page():
    def night(met):
        where = {"department": "Cardio A", "score": "3"}
        return [
            *some_stays(met, 1, met=True, month="2022-12", **where),
            *some_stays(20, 2, met=False, month="2022-12", **where),
            *some_stays(25, 3, met=True, month="2021-11", **where),
            *some_stays(25, 4, met=False, month="2021-11", **where),
        ]

    first, second, later = (render(tables_of(night(met)), Report()) for met in (30, 31, 33))
    assert first == second != later


def test_a_large_hospital_loses_nothing():
    shown = figures(some_stays(3000))
    assert all(headline.change is not None for headline in shown.headlines.values())
    assert (len(shown.trend), len(shown.departments), len(shown.scores)) == (24, 6, 12)


def test_a_small_part_is_joined_so_that_the_total_does_not_give_it_away():
    def with_only(count, **kind):
        others = [stay for stay in some_stays(3000) if not kind.items() <= stay.items()]
        return figures(others + some_stays(count, 1, **{"department": "Cardio A"} | kind))

    assert ("2021-02", "2021-03") in [line.names for line in with_only(3, month="2021-02").trend]
    assert "8–9" in with_only(2, score="9").scores
    assert with_only(0, score="9").scores.keys() == with_only(2, score="9").scores.keys()
    departments = [line.names for line in with_only(3, department="Cardio C").departments]
    assert [len(names) for names in departments] == [1, 2, 1, 1, 1]
    assert "Cardio C" not in str(departments)


def test_periods_grow_longer_when_many_are_small():
    assert figures(some_stays(450)).trend[0].names == ("2021-Q1",)


def test_a_department_of_few_patients_is_not_named():
    stays = [stay | {"patient": 1.0} if stay["department"] == "Bones" else stay for stay in some_stays(1000)]
    assert "Bones" not in str([line.names for line in figures(stays).departments])
