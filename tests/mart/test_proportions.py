"""Proportions by period and group, against a count made one cell at a time."""

import random
from collections import Counter
from datetime import date

import polars as pl
import pytest
from scipy.stats import norm


def stays(met, total, **more):
    return {f"s{at}": {"notes": [{"score_stated": at < met}]} | more for at in range(total)}


def headline(con):
    return con.sql("FROM headlines WHERE indicator = 'score_documented'").pl().row(named=True)


@pytest.mark.parametrize(("met", "interval"), [(8, (0.4902, 0.9433)), (0, (0, 0.2775))])
def test_wilson_interval(mart, met, interval):
    row = headline(mart(stays(met, 10)))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(interval, abs=1e-4)


def test_totals_exist_without_af_stays(mart):
    rows = mart({"a": {"af_label": False, "cardiology": None}}).sql("FROM qi_proportions").pl()
    assert rows.height == 2 * rows["indicator"].n_unique() > 0
    assert rows.select("denominator", "proportion", "ci_low", "ci_high").unique().rows() == [(0, None, None, None)]


def test_a_period_is_provisional_until_it_is_coded(mart):
    uncoded = {"af_label": None, "notes": [{"af": True}]}
    query = "SELECT DISTINCT period FROM qi_proportions WHERE provisional ORDER BY 1"
    late = {"late": uncoded | {"discharge_date": date(2021, 4, 1)}}
    assert mart(stays(0, 9) | late).sql(query).fetchall() == [("2021-04",), ("2021-Q2",)]
    assert mart(late).sql(query).fetchall() == []  # A source without codes waits for none.


def test_every_cell_equals_a_plain_count(mart):
    draw = random.Random(1)
    con = mart(
        {
            f"s{at}": {
                "patient_id": f"p{draw.randrange(40)}",
                "discharge_date": draw.choice([None, date(2020, 12, 31), date(2021, 1, 1), date(2021, 2, 1)]),
                "department": (department := draw.choice(["cardio", "geriatrie", None])),
                "cardiology": department and department == "cardio",
                "age": draw.choice([None, 64, 65, 75]),
                "groups": draw.choice([{}, {"campus": "North"}, {"campus": "South"}]),
                "sex": draw.choice(["F", "M"]),
                "notes": draw.choice([[], [{}], [{"score_stated": True}]]),
            }
            for at in range(150)
        }
    )
    facts = con.sql(
        "SELECT met, patient_id, discharge_date, cardiology, department, sex, age_band, value AS campus FROM qi_stays "
        "JOIN af_stays USING (stay_id) LEFT JOIN core.stay_groups USING (stay_id) WHERE indicator = 'score_documented'"
    ).pl()
    cells = {}
    for stay in facts.to_dicts():
        day = stay["discharge_date"]
        periods = [
            "all",
            *(["2020-03/2021-02", f"{day:%Y}", f"{day:%Y}-Q{(day.month + 2) // 3}", f"{day:%Y-%m}"] if day else []),
        ]
        groups = [
            ("all", "all"),
            *((name, stay[name] or "unknown") for name in ("department", "sex", "age_band", "campus")),
        ]
        for population in ["all", "cardiology"] if stay["cardiology"] else ["all"]:
            for period in periods:
                for group in groups:
                    cells.setdefault((population, period, *group), []).append(stay)
    rows = con.sql("FROM qi_proportions WHERE indicator = 'score_documented'").pl().to_dicts()
    assert len(rows) == len(cells)
    for row in rows:
        members = cells[row["population"], row["period"], row["dimension"], row["dimension_value"]]
        counted = [stay for stay in members if stay["met"] is not None]
        sizes = Counter(stay["patient_id"] for stay in counted).values()
        expected = sum(stay["met"] for stay in counted), len(counted), len(members) - len(counted), len(sizes)
        assert (row["numerator"], row["denominator"], row["excluded"], row["patients"]) == expected
        if 0 < row["numerator"] < row["denominator"]:  # Wilson's ends are where the score test just rejects.
            effective = len(counted) ** 2 / sum(size**2 for size in sizes)
            for end in row["ci_low"], row["ci_high"]:
                z = abs(row["proportion"] - end) / (end * (1 - end) / effective) ** 0.5
                assert z == pytest.approx(norm.ppf(0.975), abs=1e-4)
    monthly = con.sql("FROM qi_monthly WHERE indicator = 'score_documented'").pl()
    dated = facts.filter(pl.col("discharge_date").is_not_null())
    assert (monthly["numerator"].sum(), monthly["denominator"].sum()) == (dated["met"].sum(), dated["met"].count())
