"""Whether a mention of rhythm belongs to the story of the onset, or to the visit that the letter is about."""

import polars as pl
from polars import col

from etl.text.dates.events import place_in_time
from etl.text.dates.phrases import any_time, meanings, wording
from etl.text.folding import cut, fold, for_folded_text

ONSET_DAYS = 30  # A time this near the onset is the onset's.
ROUNDING = 0.3  # How much longer ago than it says a time such as `six months ago` may be.
REACH = 400  # Characters before a mention's sentence.
ASIDE = r"(?s)(?:;|\([^()]* (?:in|en|of|de|van) ).*"  # Its time is its own: `AF at 130 (the first was in May)`.


def with_context(rhythms: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    """Adds whether the mention's sentence `names_onset` by its time or `follows_onset`, and `run_on`.

    `rhythms` has the letters' `written_on` and `onset_on`, and `texts` their `language`.
    """
    rows = rhythms.join(texts.select("note_id", "language").with_row_index("note"), on="note_id", maintain_order="left")
    folded, start, end = fold(texts["text"]), col("sentence_start").cast(pl.Int64), col("end").cast(pl.Int64)
    before = cut(folded, (start - REACH).clip(0), start)
    rows = rows.with_row_index("row").with_columns(
        sentence=cut(folded, start, end) + cut(folded, end, col("sentence_end")).str.replace(ASIDE, ""),
        previous=before.str.extract(r"(?s)((?:[^.\n]|\.\S)*)[.\s]*$"),
        # In running text nothing ends `PMH: gout.`, so the reader takes the sentences after it for history too.
        run_on=col("section").eq_missing("history")
        & before.str.contains(r":[^\n]*[.;] *$")
        & (before.str.contains(r"\. +[^\n.:]+:[^\n]*$") | ~cut(folded, start, start + REACH).str.contains(r"\n\s*\S")),
    )
    return rows.with_columns(
        names_onset=col("row").is_in(naming_onset(rows, "sentence")),
        follows_onset=col("row").is_in(naming_onset(rows, "previous")),
    ).drop("row", "note", "language", "sentence", "previous")


def naming_onset(rows: pl.DataFrame, text: str) -> list[int]:
    """The rows whose `text` has the time of the onset, other than in `since March`."""
    found = []
    for (name,), some in rows.partition_by("language", as_dict=True).items():
        language = str(name)
        beside_the_point = for_folded_text(r"\b(?:{since})\b[^,;]*|{not_times}".format_map(wording(language)))
        words = col(text).str.to_lowercase().str.replace_all(r"\s+", " ").str.replace_all(beside_the_point, ";")
        phrases = words.str.extract_all(for_folded_text(rf"\b{any_time(language)}\b"))
        times = some.select("row", "written_on", "onset_on", phrase=phrases).explode("phrase").drop_nulls("phrase")
        times = times.join(meanings(times["phrase"].unique(), language), on="phrase")
        found += place_in_time(times, col("written_on")).filter(is_onset_time())["row"].to_list()
    return found


def leeway() -> pl.Expr:
    """In days. `A year ago` may mean thirteen months, and so the first episode."""
    return (col("written_on") - col("earliest")).dt.total_days() * col("most_ago").is_not_null() * ROUNDING


def days_after_onset(day: str) -> pl.Expr:
    return (col(day) - col("onset_on")).dt.total_days()


def is_onset_time() -> pl.Expr:
    """The onset's month without a year is the onset's, also in a letter of over a year later."""
    overlaps = (days_after_onset("earliest") < ONSET_DAYS + leeway()) & (days_after_onset("latest") > -ONSET_DAYS)
    same_month = col("year").is_null() & (col("month") == col("onset_on").dt.month())
    recent = (col("written_on") - col("earliest")).dt.total_days() <= ONSET_DAYS
    return (overlaps | (same_month & ~recent)).fill_null(False)
