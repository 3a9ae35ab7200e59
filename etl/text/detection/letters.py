"""Each letter's language, and the languages of passages pasted into it."""

import polars as pl

from etl.text.detection.markers import ENOUGH, enough_of, foreign_to, scores
from etl.text.detection.passages import shown_languages
from etl.text.folding import fold
from etl.text.frames import spread
from etl.text.version import LANGUAGES

OTHER_SCRIPT = "other"
KNOWN_LANGUAGE = pl.col("language").is_in(LANGUAGES)
SAMPLE, SAMPLE_LENGTH = 200, 2000
PIECE = r"[^.;\n]+"


def detect_languages(texts: pl.Series, cased: pl.Series, default: str) -> pl.DataFrame:
    """For each text its `language`, and in `also` those of its passages, joined by blanks. `cased` is folded.

    Most letters hold no word of another language, which one search tells. Only the rest have their words counted.
    """
    rest = cased.to_frame("text").with_row_index("row")
    text, found = pl.col("text"), []
    for language in dict.fromkeys([default, *LANGUAGES]):
        if rest.is_empty():
            break
        plain = ~text.str.contains(foreign_to(language))
        rest = rest.with_columns(plain=plain if language == default else plain & text.str.contains(enough_of(language)))
        found.append(rest.filter("plain").select("row", language=pl.lit(language), also=pl.lit("")))
        rest = rest.remove("plain")
    if rest.height or not found:
        found.append(rest.select("row").hstack(counted(rest["text"].str.to_lowercase(), default)))
    languages = pl.concat(found).sort("row").drop("row")
    return languages.with_columns(languages["language"].scatter(in_another_script(texts), OTHER_SCRIPT))


def commonest_language(texts: pl.Series) -> str:
    """Of those that afqi reads, by the start of the first texts; English where none shows."""
    shown = scores(fold(texts.head(SAMPLE).cast(pl.String).str.head(SAMPLE_LENGTH)).str.to_lowercase())
    totals = shown.filter(KNOWN_LANGUAGE).group_by("language", maintain_order=True).agg(pl.col("score").sum())
    return next(iter(totals.sort(-pl.col("score"), maintain_order=True)["language"]), LANGUAGES[0])


def counted(lower: pl.Series, default: str) -> pl.DataFrame:
    score = pl.col("score")
    ranked = scores(lower).filter(score >= ENOUGH).sort(-score, pl.col("language") != default, maintain_order=True)
    best = ranked.unique("row", keep="first")
    main = spread(best.select("language"), best["row"], lower.len())["language"].fill_null(default)
    pieces = pl.DataFrame({"main": main, "text": lower.str.extract_all(PIECE)}).with_row_index("row").explode("text")
    pieces = pieces.with_columns(shown=shown_languages(pieces["text"], pieces["main"]))
    others = pieces.filter(pl.col("shown") != pl.col("main")).group_by("row")
    also = others.agg(also=pl.col("shown").unique().sort().str.join(" "))
    return main.to_frame().hstack(spread(also.select("also"), also["row"], lower.len()).fill_null(""))


def in_another_script(texts: pl.Series) -> pl.Series:
    """The rows in Greek, Cyrillic, Arabic, Chinese and the like, whose letters take more than a byte."""
    rows = (texts.str.len_bytes() > 1.2 * texts.str.len_chars()).arg_true()
    some = texts.gather(rows)
    return rows.filter(some.str.count_matches(r"[\pL--\p{Latin}]{2}") > some.str.count_matches("[A-Za-z]{2}"))
