"""A relative who lives on as a pronoun: `His sister is a carrier. She has AF.`"""

import polars as pl

from etl.text.folding import cut, for_folded_text
from etl.text.rules import Rules

OPENING, SENTENCE_BEFORE = 40, 200  # Characters.


def follow_relatives(mentions: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Only a pronoun of the other sex than the patient's counts, just after a sentence that names a relative."""
    start = pl.col("sentence_start")
    sexes = mentions.filter(concept="sex", subject="patient").group_by("note").agg(sex=pl.col("value").first())
    sentences = mentions.select("note", "sentence_start").unique().join(sexes, on="note")
    opening, earlier = cut(lower, start, start + OPENING), cut(lower, (start - SENTENCE_BEFORE).clip(0), start)
    theirs = pl.concat(
        sentences.filter(sex=sex)
        .filter(opening.str.contains(for_folded_text(rf"^{rules.words(pronoun)}\b")))
        .filter(earlier.str.contains(for_folded_text(rf"\b{rules.words(relative)}\b[^.]*\.\s*$")))
        for sex, pronoun, relative in (("M", "she_has", "kinswomen"), ("F", "he_has", "kinsmen"))
    )
    if theirs.is_empty():
        return mentions
    places = mentions.select("note", "sentence_start").with_row_index("row")
    rows = places.join(theirs, on=["note", "sentence_start"])["row"]
    return mentions.with_columns(
        mentions["subject"].clone().scatter(rows, "other"), mentions["rule"].clone().scatter(rows, "same_relative")
    )
