"""The patient's age and sex."""

import polars as pl

from etl.text.fields.notes import Notes, about, value

HEADER = 300  # Characters. Further down, a bare `40 years` may be a duration.
LONGEST_ILLNESS = 35  # Years. So may a smaller number, anywhere.


def person_fields(notes: Notes) -> pl.DataFrame:
    may_be_a_duration = value.eq_missing("bare") & ((pl.col("start") > HEADER) | (pl.col("number") < LONGEST_ILLNESS))
    mentions = notes.mentions.select("note", "concept", "start", "value", "number")
    ages = mentions.filter(about("age")).drop_nulls("number")
    ages = ages.sort(value.eq_missing("passing"), may_be_a_duration, maintain_order=True)
    # Of equally good mentions, the first holds.
    age, sex = notes.last(ages.reverse(), "number"), notes.last(mentions.filter(about("sex")).reverse(), "value")
    return pl.DataFrame({"age": age.cast(pl.Int32), "sex": sex})
