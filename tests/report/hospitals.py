"""The published tables of a hospital that is given as a list of stays."""

import random
from datetime import date, datetime

import polars as pl

import sql

INDICATORS = pl.read_csv(sql.list_path("indicators"))
DEPARTMENTS = ["Cardio A", "Cardio B", "Cardio C", "Lungs", "Nerves", "Bones"]
MONTHS = [f"{year}-{month:02}" for year in (2021, 2022) for month in range(1, 13)]
SCORES = [*map(str, range(10)), "<2", ">2"]


def some_stays(count, seed=0, **fixed):
    """AF stays with a letter. `met` is every indicator's answer."""
    draw = random.Random(seed)
    return [
        {"patient": draw.random(), "met": draw.random() < 0.6, "month": draw.choice(MONTHS)}
        | {"department": draw.choice(DEPARTMENTS), "score": draw.choice(SCORES), "finding": "not_coded"}
        | fixed
        for _ in range(count)
    ]


def cells(stays):
    year, month = pl.col("month").str.head(4), pl.col("month").str.tail(2).cast(int)
    periods = {
        "all": pl.lit("all"),
        "month": pl.col("month"),
        "quarter": pl.format("{}-Q{}", year, (month + 2) // 3),
        "year": year,
        "twelve_months": pl.format("{}-01/{}-12", year, year),
    }
    slices = [(kind, period, "all", pl.lit("all")) for kind, period in periods.items()]
    slices.append(("all", pl.lit("all"), "department", pl.col("department")))
    counts = pl.concat(
        own.group_by(period=period, dimension_value=value)
        .agg(numerator=pl.sum("met"), denominator=pl.len(), patients=pl.n_unique("patient"))
        .with_columns(population=pl.lit(name), period_type=pl.lit(kind), dimension=pl.lit(dimension))
        for name, own in {"all": stays, "cardiology": stays.filter("cardiology")}.items()
        for kind, period, dimension, value in slices
    )
    return (
        INDICATORS.select("indicator")
        .join(counts, how="cross")
        .with_columns(excluded=0, undetermined=0, provisional=False)
    )


def tables_of(rows):
    stays = pl.DataFrame(rows).with_columns(cardiology=pl.col("department").str.starts_with("Cardio"))
    proportions = cells(stays)
    run = {"status": "done", "started_at": datetime(2023, 1, 2), "data_through": date(2022, 12, 31)}
    no_audit = pl.DataFrame(schema={"audited": pl.Int64})
    tables = {
        "headlines": proportions.filter(population="cardiology", period_type="all", dimension="all"),
        "indicators": INDICATORS,
        "qi_proportions": proportions,
        "score_distribution": stays.filter("cardiology")["score"].value_counts(),
        "cohort_attrition": pl.DataFrame({"unit": ["stay", "note"], "step": ["under_18", "empty"], "removed": [0, 2]}),
        "cohort": stays.select("cardiology", has_note=True, af_coded=True),
        "coding_audit": stays.select("finding"),
        "validation": no_audit,
        "qi_corrected": no_audit,
        "data_checks": pl.DataFrame({"check_name": ["feed_is_fresh"], "status": ["pass"]}),
        "runs": pl.DataFrame([run | {"newest_data_at": None, "rule_version": "abc", "models": None}]),
    }
    return {table: rows.with_columns(source=pl.lit("s"), run_id=1) for table, rows in tables.items()}
