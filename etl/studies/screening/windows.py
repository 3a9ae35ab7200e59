"""Whether a fact lies within a window of time, which counts back from each patient's `today`."""

from datetime import date

import polars as pl

from etl.studies.screening.facts import Chart
from etl.text.dates.events import place_in_time
from etl.text.version import LANGUAGES

ANY_DAY = date(2000, 1, 1)  # Stands in for the date of a patient's only stay, when it has none.


def with_today(patients: pl.Series, chart: Chart, as_of: date | None) -> tuple[pl.DataFrame, Chart]:
    """Patients get `patient`, their row number; the chart gets that and `today`, and loses what came after `as_of`."""
    recorded = pl.col("recorded")
    of_a_visit = pl.col("kind").is_in([*LANGUAGES, "stay"])
    latest = chart.records.group_by("patient_id").agg(
        today=pl.coalesce(recorded.filter(of_a_visit).max(), recorded.max()),
        stays=pl.col("stay_id").drop_nulls().n_unique(),
        records=pl.len(),
    )
    undated = pl.col("today").is_null() & ((pl.col("stays") == 1) | (pl.col("records") == 1)) & (as_of is None)
    people = (
        patients.to_frame("patient_id")
        .with_row_index("patient")
        .join(latest, on="patient_id", how="left", maintain_order="left")
        .select(
            "patient",
            "patient_id",
            today=pl.coalesce(pl.lit(as_of, pl.Date), "today", pl.when(undated).then(ANY_DAY)),
            undated=undated,
        )
    )

    def dated(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.filter((recorded <= as_of).fill_null(True)) if as_of else rows
        rows = rows.join(people, on="patient_id").drop("patient_id")
        return rows.with_columns(recorded=pl.when("undated").then(ANY_DAY).otherwise(recorded))

    return people, Chart(*map(dated, chart))


def window_start(window: str) -> pl.Expr:
    return pl.col("today").dt.offset_by(f"-{window}")


def with_event_days(facts: pl.DataFrame) -> pl.DataFrame:
    """Adds the day it `happened`: the middle of the time that the text names, or else the day of the record.

    It is null where that cannot be told, as for `history of MI`.
    """
    on_the_calendar = pl.col("year").is_not_null() | pl.col("month").is_not_null()
    names_a_time = on_the_calendar | pl.col("least_ago").is_not_null()
    earliest, latest = pl.col("earliest").cast(pl.Int32), pl.col("latest").cast(pl.Int32)
    happened = (
        pl.when(pl.col("ongoing") | pl.col("status").eq_missing("active"))
        .then("recorded")
        .when(pl.col("undated") & on_the_calendar)
        .then(None)
        .when(names_a_time)
        .then(((earliest + latest) // 2).cast(pl.Date))
        .when(pl.col("time").ne_missing("past"))
        .then("recorded")
    )
    return place_in_time(facts, pl.col("recorded")).with_columns(happened=happened)


def is_within(window: str) -> pl.Expr:
    """A day after the record's own is only a plan; and a record from before the window tells of nothing in it."""
    start, recorded = window_start(window), pl.coalesce("recorded", "today")
    return (recorded >= start) & (pl.col("happened") >= start) & (pl.col("happened") <= recorded)
