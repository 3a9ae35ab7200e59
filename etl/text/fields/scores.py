"""The risk scores that a note states."""

import polars as pl

from etl.text.fields.notes import Notes, about, affirmed, currency, value


def score_fields(notes: Notes) -> pl.DataFrame:
    documented = affirmed & value.is_not_null()
    flags = notes.having(
        score_stated=about("score") & documented,
        va_documented=about("va") & documented,
        bleeding_risk_documented=(about("has_bled") & documented) | (about("bleeding_score") & affirmed),
    )
    return flags.hstack(notes.aligned(stated_values(notes.mentions))).select(
        *("score_stated", "score_min", "score_max", pl.col("score_conflict").fill_null(False)),
        *("va_documented", "stated_va", "has_bled", "bleeding_risk_documented"),
    )


def stated_values(mentions: pl.DataFrame) -> pl.DataFrame:
    stated = mentions.filter(affirmed & pl.col("low").is_not_null())
    low, high, score = pl.col("low"), pl.col("high"), about("score")
    # Beside the patient's own 4, `2 or more` is the guideline's threshold.
    exact = pl.when(low == high, ~pl.col("placed_in_past")).then(low).max().over("note", "concept")
    stated = stated.filter((low == high) | ~exact.is_between(low, high).fill_null(False)).sort(currency())
    current = score & ~pl.col("placed_in_past")
    return stated.group_by("note").agg(
        score_min=low.filter(score).last(),
        score_max=high.filter(score).last(),
        score_conflict=low.filter(current).max() > high.filter(current).min(),
        stated_va=low.filter(about("va") & (low == high)).last(),
        has_bled=low.filter(about("has_bled") & (low == high)).last(),
    )
