"""The onset cohort: first coded AF, confirmed by the text, with no earlier history."""

import polars as pl
from polars import col

SAME_EPISODE_DAYS = 30  # `AF for two weeks` is the episode that led to the stay.

EXCLUSIONS = {
    "first_coded_elsewhere": "first coded outside the cohort's stays",
    "undated": "a stay with coded AF has no date",
    "no_letter": "no letter of that stay",
    "not_confirmed": "the letter does not confirm AF",
    "earlier_letter": "an earlier letter gives AF",
    "died": "died in that stay",
    "history_in_letter": "the letter gives a history of AF",
}


def earlier_history(rhythms: pl.DataFrame) -> pl.DataFrame:
    """For each patient, the first mention that puts AF before the onset stay. Give it baseline letters only."""
    episode_began = col("began_on") - pl.duration(days=SAME_EPISODE_DAYS)
    dated_before = col("latest") < episode_began
    dated_now = (col("earliest") >= episode_began).fill_null(False)
    listed = col("section").is_in(["history", "home_drugs"]).fill_null(False) & ~col("new")
    # In a letter that calls the AF new, a loose past tense is about this episode.
    worded = (col("time") == "past") & ~col("over") & ~col("new").any().over("patient_id")
    long_standing = col("value").is_in(["chronic", "long_standing"])
    affirmed = rhythms.filter("af_read", concept="af", presence="present")
    earlier = affirmed.filter(dated_before | (~dated_now & (listed | worded | col("known") | long_standing)))
    return earlier.unique("patient_id", keep="first", maintain_order=True).select(
        "patient_id", "note_id", col("start", "end").cast(pl.Int32)
    )


def onset_cohort(onsets: pl.DataFrame, rhythms: pl.DataFrame) -> pl.DataFrame:
    """One row for each patient with an AF code."""
    exclusion = pl.coalesce("exclusion", pl.when(col("note_id").is_not_null()).then(pl.lit("history_in_letter")))
    return onsets.join(earlier_history(rhythms), on="patient_id", how="left", maintain_order="left").select(
        "patient_id",
        "stay_id",
        exclusion.is_null().alias("included"),
        "confirmed",
        exclusion,
        "note_id",
        "start",
        "end",
    )
