"""When the thing in a mention happened, where its sentence says so: `STEMI in 2008`, `three weeks ago`.

`find_times` needs only the text. `place_in_time` then needs the date of the note.
"""

import polars as pl

from etl.text.dates.phrases import LAST_YEAR, YEAR, any_time, meanings, wording
from etl.text.folding import cut, fold, for_folded_text

REACH = 90  # Characters on each side of a mention, within its sentence.
QUANTITY = rf"\b{YEAR} ?(?:mg|mcg|ug|ml|cc|g|gr|iu|ie|ui|u|e|units?|eenheden|kcal|calories?|pg|ng|hours|hrs|uur|h)\b"
FEET = r"\b\d'\d\d\b"
TIME_COLUMNS = ("year", "month", "day", "least_ago", "most_ago", "ongoing")


def find_times(mentions: pl.DataFrame, notes: pl.DataFrame) -> pl.DataFrame:
    """The mentions with TIME_COLUMNS. `notes` has `note_id`, `text` and `language`, each id once."""
    notes = notes.join(mentions, on="note_id", how="semi")
    places = notes.select("note_id", "language").with_row_index("note")
    rows, texts = mentions.with_row_index("row").join(places, on="note_id"), fold(notes["text"])
    groups = rows.partition_by("language", as_dict=True) or {("en",): rows}
    timed = (some.hstack(times_of(some, texts, str(language))) for (language,), some in groups.items())
    return pl.concat(timed).sort("row").drop("row", "note", "language")


def times_of(mentions: pl.DataFrame, texts: pl.Series, language: str) -> pl.DataFrame:
    """TIME_COLUMNS alone. Each mention's `note` is its row in the folded `texts`."""
    words = wording(language)

    def side(start: pl.Expr, end: pl.Expr) -> pl.Expr:
        text = cut(texts, start, end).str.to_lowercase().str.replace_all(for_folded_text(r"\s\s+|[\n\r\t]"), " ")
        return text.str.replace_all(for_folded_text(f"{QUANTITY}|{FEET}|{words['not_times']}"), ";")

    start, end = pl.col("start").cast(pl.Int64), pl.col("end").cast(pl.Int64)
    sides = mentions.select(
        before=side(pl.max_horizontal("sentence_start", start - REACH), start),
        after=side(end, pl.min_horizontal("sentence_end", end + REACH)),
    )
    found = nearest_phrase(sides, language)
    times = found.join(
        meanings(found["phrase"].drop_nulls().unique(), language), on="phrase", how="left", maintain_order="left"
    )
    return times.select(TIME_COLUMNS)


def nearest_phrase(sides: pl.DataFrame, language: str) -> pl.DataFrame:
    """A date after the mention, else one before it, else a vague word beside it; never across another item."""
    words, when = wording(language), any_time(language)
    vague, since = "|".join(words["vague"]), f"(?P<since>(?:{words['since']}) )?"
    stops, loose = words["stops"], f"{words['stops']}|{words['loose']}"
    earlier_dates = rf"(?:{YEAR}, |{when},? (?:(?:{words['again']}) )+)*"
    no_number = r"(?:$|[^\w/%.,]|[.,](?:$|[^0-9]))"
    searches = (
        (
            "after",
            when,
            rf"^(?P<gap>[^,;]{{0,40}}?(?:, )??)(?:\b|[ (]){since}{earlier_dates}(?P<phrase>{when}){no_number}",
            stops,
        ),
        ("before", when, rf"(?:^|[^\w/.,]){since}(?P<phrase>{when})(?P<gap>(?:[ :)][^,;0-9]{{0,50}})?)$", stops),
        ("before", when, rf"^(?:\w+ )??{since}(?P<phrase>{when}),(?P<gap>[^,;0-9]{{0,60}})$", stops),
        ("before", vague, rf"\b{since}(?P<phrase>{vague})(?P<gap>(?:[ -]\w+){{0,3}}) $", loose),
        (
            "after",
            vague,
            rf"^(?P<gap>(?: \w+){{0,2}}?,? \(?){since}(?P<phrase>{vague}) ?(?:$|[.,;)]|(?:{loose})\b)",
            loose,
        ),
    )
    numbered, found = sides.with_row_index(), []
    for side, sign, pattern, barred in searches:
        # Groups are slow to extract, and most sentences have no date.
        dated = numbered.filter(pl.col(side).str.contains(for_folded_text(rf"(?:\b|[ (]|^)(?:{sign})\b")))
        groups = dated.select("index", pl.col(side).str.extract_groups(for_folded_text(pattern))).unnest(side)
        is_own = ~pl.col("gap").str.contains(for_folded_text(rf"\b(?:{barred})\b"))
        found.append(groups.filter(is_own).select("index", "since", "phrase"))
    first = pl.concat(found).unique("index", keep="first")
    ongoing = pl.col("since").is_not_null() | pl.col("phrase").str.contains(f"^(?:{words['since']}) ")
    rows = pl.select(index=pl.int_range(sides.height, dtype=pl.UInt32))
    return rows.join(first, on="index", how="left", maintain_order="left").select(
        "phrase", ongoing=ongoing.fill_null(False)
    )


def place_in_time(mentions: pl.DataFrame, written: pl.Expr) -> pl.DataFrame:
    """Adds the `earliest` and `latest` day on which it can have happened, or begun when it is `ongoing`.

    Both are null where the sentence names no time, or where that takes the note's date and `written` is null.
    """
    year, month, day = pl.col("year"), pl.col("month"), pl.col("day")
    written = written.cast(pl.Date)
    this_year = written.dt.year()
    still_to_come = month * 100 + day.fill_null(1) > written.dt.month().cast(pl.Int32) * 100 + written.dt.day()
    full_year = (
        pl.when(year >= 100)
        .then(year)
        .when(year == LAST_YEAR)
        .then(this_year - 1)
        .when(year.is_not_null())
        .then(this_year + 1 - (this_year + 1 - year) % 100)
        .when(month.is_not_null())
        .then(this_year - still_to_come.cast(pl.Int32))
    )
    written_out = pl.format("{}-{}-{}", full_year, month.fill_null(1), day.fill_null(1))
    length = pl.when(day.is_not_null()).then(pl.lit("1d")).when(month.is_not_null()).then(pl.lit("1mo"))
    first = pl.col("earliest")
    last = first.dt.offset_by(length.otherwise(pl.lit("1y"))).dt.offset_by("-1d")
    return mentions.with_columns(earliest=written_out.str.to_date("%Y-%m-%d", strict=False)).with_columns(
        earliest=pl.coalesce(first, written.dt.offset_by("-" + pl.col("most_ago"))),
        latest=pl.coalesce(
            pl.when(first <= written).then(pl.min_horizontal(last, written)).otherwise(last),
            written.dt.offset_by("-" + pl.col("least_ago")),
        ),
    )
