"""A relative who lives on as a pronoun: `His sister is a carrier. She has AF.`"""

import polars as pl

from etl.text.folding import cut, for_folded_text
from etl.text.names import WordList
from etl.text.rules import Rules

SENTENCE_BEFORE = 200  # Characters.
OTHER_SEX: list[tuple[str, WordList, WordList]] = [("M", "she_has", "kinswomen"), ("F", "he_has", "kinsmen")]


def follow_relatives(mentions: pl.DataFrame, sentences: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Only a pronoun of the other sex than the patient's counts, just after a sentence that names a relative."""
    start = pl.col("sentence_start")
    opening = pl.lit(sentences["text"]).gather("sentence")
    opens = sentences["text"].str.contains(for_folded_text(rf"^{rules.words('she_has', 'he_has')}\b"))
    places = mentions.select("note", "sentence", "sentence_start").with_row_index("row")
    places = places.filter(opens.gather(places["sentence"]))
    if places.is_empty():
        return mentions
    sexes = mentions.select("note", "concept", "subject", "value").filter(concept="sex", subject="patient")
    places = places.join(sexes.group_by("note").agg(sex=pl.col("value").first()), on="note")
    earlier = cut(lower, (start - SENTENCE_BEFORE).clip(0), start)
    rows = pl.concat(
        places.filter(sex=sex)
        .filter(opening.str.contains(for_folded_text(rf"^{rules.words(pronoun)}\b")))
        .filter(earlier.str.contains(for_folded_text(rf"\b{rules.words(relative)}\b[^.]*\.\s*$")))
        for sex, pronoun, relative in OTHER_SEX
    )["row"]
    return mentions.with_columns(
        mentions["subject"].clone().scatter(rows, "other"), mentions["rule"].clone().scatter(rows, "same_relative")
    )
