"""Which letters need no more reading than the passages around their AF words. Most of a hospital's are such."""

from functools import partial

import polars as pl

from etl.text.detection.letters import KNOWN_LANGUAGE, detect_languages
from etl.text.doubts.claims import claims
from etl.text.doubts.opinion import disputed_fields
from etl.text.folding import cut, fold
from etl.text.matching.openings import openings_pattern
from etl.text.reader import in_shards, readable
from etl.text.rules import Rules
from etl.text.stages import parse

SIGNS = ("af", "score", "died")  # A score raises a doubt about AF. A death is published for every stay.
REACH = 160  # Characters on each side of a word.
SHORTEST = 2000  # Characters. Skimming a shorter letter saves nothing.
MOST_SKIMMED = 0.4  # Of a letter. One that says more of AF is better read.
PROSE = "(?:[a-z]+,? ){6}"  # Without it a letter may be a bare template, which only its layout shows.
MARK = "¶"  # No folded text holds it.
SKIM = {"note_id": pl.String, "language": pl.String, "has_sign": pl.Boolean, "needs_reading": pl.Boolean}


def skim_notes(notes: pl.DataFrame, rules: Rules, threads: int | None = None) -> pl.DataFrame:
    """For `note_id` and `text`: the `language`, whether the note `has_sign` of AF, and whether it `needs_reading`.

    A note that needs none is known to have no AF. In any doubt it needs reading, so a skim never decides alone on
    more than a denial or a relative's AF.
    """
    skims, found = map(pl.concat, zip(*in_shards(notes, lambda shard: search(shard, rules), threads), strict=True))
    signs = [found["note_id"].clear()]
    for (language,), alike in found.partition_by("language", as_dict=True).items():
        signs += in_shards(alike, partial(affirming, rules=rules.in_language(str(language))), threads)
    is_affirmed = pl.col("note_id").is_in(pl.concat(signs).implode())
    return skims.with_columns(pl.col("has_sign", "needs_reading") | is_affirmed)


def search(notes: pl.DataFrame, rules: Rules) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The skims, but for what the passages say, and those passages. They are few, so all shards' are read together."""
    texts = readable(notes)
    cased = fold(texts)
    notes = notes.select("note_id", text=cased).hstack(detect_languages(texts, cased, rules.language))
    is_plain = KNOWN_LANGUAGE & (pl.col("also") == "")
    mixed = notes.filter(~is_plain).select("note_id", "language", has_sign=KNOWN_LANGUAGE, needs_reading=True)
    searched = [(mixed, notes.select("note_id", "language", "text").clear())]
    for (language,), alike in notes.filter(is_plain).partition_by("language", as_dict=True).items():
        searched.append(search_alike(alike, rules.in_language(str(language))))
    skims, found = map(pl.concat, zip(*searched, strict=True))
    return skims.cast(pl.Schema(SKIM)), found


def search_alike(notes: pl.DataFrame, rules: Rules) -> tuple[pl.DataFrame, pl.DataFrame]:
    lower, note, start, end = notes["text"].str.to_lowercase(), pl.col("note"), pl.col("start"), pl.col("end")
    lengths = lower.str.len_bytes()
    is_skimmed = (lengths >= SHORTEST) & lower.str.contains(PROSE)
    found = passages(lower, rules)
    is_brief = (end - start).sum().over(note) <= MOST_SKIMMED * pl.lit(lengths).gather(note)
    found = found.with_columns(is_read=is_brief & pl.lit(is_skimmed).gather(note))
    has_sign = pl.int_range(pl.len(), dtype=pl.UInt32).is_in(found.remove("is_read")["note"].implode())
    named, found = notes.select("note_id", "language"), found.filter("is_read", "has_term")
    return (
        named.with_columns(has_sign=has_sign, needs_reading=has_sign | ~pl.lit(is_skimmed)),
        named[found["note"]].hstack(found.select(text=cut(notes["text"], start, end))),
    )


def passages(lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """`note`, `start` and `end` of the text within reach of what may open a term of SIGNS.

    Most openings are everyday words, such as `the patient was`. Where all of a term's words follow, it `has_term`.
    """
    terms = [words for words, concept, term in rules.lexicon.meanings if concept in SIGNS and term is not None]
    marked = lower.str.replace_all(openings_pattern(terms, rules.lexicon.spellings), MARK + "$0")
    pieces = marked.str.split(MARK).to_frame("piece").with_row_index("note").explode("piece")
    at, note = pl.col("at"), pl.col("note")
    has_term = cut(lower, at, at + REACH).str.contains(openings_pattern(terms, rules.lexicon.spellings, whole=True))
    opens = note.ne_missing(note.shift()) | (at - at.shift() > 2 * REACH)
    return (
        pieces.select(note, at=pl.col("piece").str.len_bytes().cast(pl.Int64).cum_sum().over(note))
        .filter(note == note.shift(-1))
        .with_columns(has_term=has_term)
        .group_by(note, passage=opens.cum_sum(), maintain_order=True)
        .agg(pl.col("has_term").any(), start=(at.min() - REACH).clip(0), end=at.max() + REACH)
        .drop("passage")
    )


def affirming(found: pl.DataFrame, rules: Rules) -> pl.Series:
    """The notes of the passages that do more than deny a sign, or give it to someone else."""
    parsed = parse(found["text"], rules, only=SIGNS)
    said = parsed.mentions.filter(pl.col("concept").is_in(SIGNS), pl.col("presence") != "absent", subject="patient")
    disputed = disputed_fields(claims(parsed), parsed).filter(field="af")
    return found["note_id"].gather(said["note"].append(disputed["note"]))
