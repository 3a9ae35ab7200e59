"""Each letter's language, and the languages of passages pasted into it."""

import numpy as np
import polars as pl

from etl.text.detection.markers import ENOUGH, enough_of, foreign_to, scores
from etl.text.detection.passages import clearest
from etl.text.folding import fold
from etl.text.frames import changed_where, spread
from etl.text.joined import Joined, places_of
from etl.text.version import LANGUAGES

OTHER_SCRIPT = "other"
KNOWN_LANGUAGE = pl.col("language").is_in(LANGUAGES)
SAMPLE, SAMPLE_LENGTH = 200, 2000
ENDS_A_PIECE = ".;\n"


def detect_languages(texts: pl.Series, cased: pl.Series, default: str) -> pl.DataFrame:
    """For each text its `language`, and in `also` those of its passages, joined by blanks. `cased` is folded.

    Most letters hold no word of another language, which one search tells. Only the rest have their words counted.
    """
    rest = cased.to_frame("text").with_row_index("row")
    text, found = pl.col("text"), []
    for language in dict.fromkeys([default, *LANGUAGES]):
        if rest.is_empty():
            break
        rest = rest.with_columns(plain=~text.str.contains(foreign_to(language)))
        if language != default:
            rest = changed_where(rest, pl.col("plain"), plain=text.str.contains(enough_of(language)))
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
    score, language, joined = pl.col("score"), pl.col("language"), Joined.of(lower)
    pieces = joined.parts(np.sort(np.append(places_of(joined.is_any(ENDS_A_PIECE)), joined.bounds[1:])))
    found = scores(pieces["text"]).with_columns(note=pl.lit(pieces["note"]).gather("row"))
    totals = found.group_by("note", language, maintain_order=True).agg(score.sum()).filter(score >= ENOUGH)
    best = totals.sort(-score, language != default, maintain_order=True).unique("note", keep="first")
    main = spread(best.select(language), best["note"], lower.len())["language"].fill_null(default)
    others = clearest(found.with_columns(is_main=language == pl.lit(main).gather("note"))).remove("is_main")
    also = others.group_by("note").agg(also=language.unique().sort().str.join(" "))
    return main.to_frame().hstack(spread(also.select("also"), also["note"], lower.len()).fill_null(""))


def in_another_script(texts: pl.Series) -> pl.Series:
    """The rows in Greek, Cyrillic, Arabic, Chinese and the like, whose letters take more than a byte."""
    rows = (texts.str.len_bytes() > 1.2 * texts.str.len_chars()).arg_true()
    some = texts.gather(rows)
    return rows.filter(some.str.count_matches(r"[\pL--\p{Latin}]{2}") > some.str.count_matches("[A-Za-z]{2}"))
