"""The patient's age and sex."""

import polars as pl

from etl.text.fields.notes import Notes, about, value

HEADER = 300  # Characters. Further down, a bare `40 years` may be a duration.
LONGEST_ILLNESS = 35  # Years. So may a smaller number, anywhere.


def person_fields(notes: Notes) -> pl.DataFrame:
    may_be_a_duration = value.eq_missing("bare") & ((pl.col("start") > HEADER) | (pl.col("number") < LONGEST_ILLNESS))
    age = (
        pl.col("number")
        .sort_by(value.eq_missing("passing"), may_be_a_duration, maintain_order=True)
        .drop_nulls()
        .first()
        .cast(pl.Int32)
    )
    person = notes.mentions.filter(about("age", "sex"))
    return notes.aligned(person.group_by("note").agg(age=age, sex=value.filter(about("sex")).first()))
