"""Mentions in the form of OMOP 5.4's NOTE_NLP. Its `snippet` and `lexical_variant` are note text."""

import polars as pl

from etl.store.history import now

LONGEST_TEXT = 250
NO_MATCHING_CONCEPT = 0  # afqi carries no OMOP vocabulary: its own concept is in `term_modifiers`.
MODIFIERS = ("concept", "presence", "subject", "section", "value", "number", "status")


def note_numbers(ids: pl.Series) -> pl.Series:
    """OMOP's note_id is an integer: the source's own where all are, else a count from 1."""
    own = ids.cast(pl.Int32, strict=False)
    if own.null_count() == 0 and own.n_unique() == len(ids):
        return own
    return pl.int_range(1, len(ids) + 1, dtype=pl.Int32, eager=True)


def unbulleted(text: pl.Expr) -> pl.Expr:
    """Without a bullet, which would get an apostrophe in CSV."""
    return text.str.replace(r"^[\s=+@-]+", "").str.strip_chars()


def with_delivered_form(letters: pl.DataFrame) -> pl.DataFrame:
    """afqi stores a letter with LF and composed accents. Its delivered length tells whether it came otherwise."""
    text, extra = pl.col("text"), pl.col("delivered_length") - pl.col("text").str.len_chars()
    line_ends = text.str.count_matches("\n", literal=True)
    accents = text.str.normalize("NFD").str.len_chars() - text.str.len_chars()
    forms = {"same": 0, "crlf": line_ends, "nfd": accents, "crlf nfd": line_ends + accents}
    form = pl.coalesce(pl.when(extra == more).then(pl.lit(name)) for name, more in forms.items())
    return letters.select("note_number", "text", form=pl.when(format="text").then(form))


def delivered_offset() -> pl.Expr:
    """In the source's own note. There is none in a document, in markup, or among mixed line ends."""
    start, form = pl.col("start").cast(pl.Int64), pl.col("form")

    def before(if_form: str) -> pl.Expr:
        return pl.col("text").str.head(pl.when(form.str.contains(if_form)).then(start).otherwise(0))

    accents = before("nfd").str.normalize("NFD").str.len_chars() - before("nfd").str.len_chars()
    return pl.when(form.is_not_null()).then(start + before("crlf").str.count_matches("\n", literal=True) + accents)


def note_nlp(mentions: pl.DataFrame, letters: pl.DataFrame, rule_version: str, first_id: int) -> pl.DataFrame:
    """Both frames have `note_number`."""
    start, end, text, moment = pl.col("start").cast(pl.Int64), pl.col("end").cast(pl.Int64), pl.col("text"), now()
    # The sentence, or as much of a long one as fits around the mention.
    begin = pl.max_horizontal(pl.min_horizontal("sentence_start", start), start - LONGEST_TEXT // 2)
    length = (pl.max_horizontal("sentence_end", end) - begin).clip(upper_bound=LONGEST_TEXT)
    affirmed = (pl.col("presence") == "present") & (pl.col("subject") == "patient")
    modifiers = [f"{name}=" + pl.col(name).cast(pl.String) for name in MODIFIERS]
    return mentions.join(with_delivered_form(letters), on="note_number", maintain_order="left").select(
        note_nlp_id=pl.int_range(first_id, first_id + pl.len(), dtype=pl.Int64),
        note_id="note_number",
        section_concept_id=pl.lit(NO_MATCHING_CONCEPT, pl.Int32),
        snippet=unbulleted(text.str.slice(begin, length)),
        offset=delivered_offset().cast(pl.String),
        lexical_variant=unbulleted(text.str.slice(start, (end - start).clip(upper_bound=LONGEST_TEXT))),
        note_nlp_concept_id=pl.lit(NO_MATCHING_CONCEPT, pl.Int32),
        note_nlp_source_concept_id=pl.lit(NO_MATCHING_CONCEPT, pl.Int32),
        nlp_system=pl.lit(f"afqi {rule_version}"),
        nlp_date=pl.lit(moment.date()),
        nlp_datetime=pl.lit(moment),
        term_exists=pl.when(affirmed).then(pl.lit("Y")).otherwise(pl.lit("N")),
        term_temporal=pl.col("time").cast(pl.String),
        term_modifiers=pl.concat_str(modifiers, separator=";", ignore_nulls=True),
    )
