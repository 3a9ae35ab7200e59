"""From matched phrases to mentions: the longest term wins, and an ambiguous one must fit its surroundings."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from etl.text.folding import any_of, cut
from etl.text.frames import only_where
from etl.text.matching.guards import ending_in, opening_with, words_after, words_before
from etl.text.rules import Rules

PLACE = ("note", "start", "end", "sentence_start", "sentence_end")
FARTHEST_BOUND = 1000  # Characters. Else each mention in a text without full stops would be read with all of it.


def pick_terms(
    matches: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series, lower: pl.Series, rules: Rules
) -> pl.DataFrame:
    places = sentences.select("note", sentence_start="start", sentence_end="end")
    found = with_meanings(matches, rules.term_table).with_row_index("row")
    wrong = misfits(found.hstack(places[found["sentence"]]), cased, lower, rules)
    fitting = found.select("row", "term", "rivals", "first", "last").filter(~wrong)
    found = found.drop("row", "rivals")[without_overlaps(fitting).drop_nulls("term")["row"].sort()]
    concepts = pl.Series([term.concept for term in rules.terms])
    found = found.with_columns(
        sentences["note"].gather(found["sentence"]),
        concept=concepts.cast(pl.Enum(concepts.unique(maintain_order=True))).gather(found["term"]),
        value=pl.Series([term.value for term in rules.terms], dtype=pl.String).gather(found["term"]),
    ).pipe(absorb_abbreviations, lower)
    around = sentences.select("section", "group", sentence_start="start", sentence_end="end")
    found = found.hstack(around[found["sentence"]]).with_columns(
        pl.max_horizontal("sentence_start", pl.col("start") - FARTHEST_BOUND),
        pl.min_horizontal("sentence_end", pl.col("end") + FARTHEST_BOUND),
    )
    return name_kinds(found, lower, rules)


def with_meanings(matches: pl.DataFrame, meanings: pl.DataFrame) -> pl.DataFrame:
    """A row for each `term` that a match may be. The meanings are sorted by wording, which spares a join."""
    wordings, by_wording = matches["wording"].to_numpy(), np.bincount(meanings["wording"].to_numpy())
    counts = by_wording.take(wordings)
    rows = np.repeat(np.arange(wordings.size), counts)
    own = (by_wording.cumsum().take(wordings) - counts.cumsum()).take(rows) + np.arange(rows.size)
    return matches.drop("wording")[rows].hstack(meanings.drop("wording")[own])


def without_overlaps(found: pl.DataFrame) -> pl.DataFrame:
    """Of overlapping rivals, the first and longest stays."""
    apart = pl.col("rivals") * 2**48  # Keeps each group's positions above those of the groups before it.
    reached = (pl.col("last") + apart).cum_max().shift(fill_value=-1)
    return found[np.argsort(found["rivals"].cast(pl.UInt16).to_numpy(), kind="stable")].filter(
        pl.col("first") + apart > reached
    )


def absorb_abbreviations(mentions: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    """`Atrial fibrillation (AF)` is one mention, and a cue after the brackets stands next to it."""
    same = (pl.col("concept") == pl.col("concept").shift()) & (pl.col("first") == pl.col("last").shift() + 2)
    same &= (pl.col("value") == pl.col("value").shift()).fill_null(True)  # Not `a VKA (warfarin)`.
    same &= pl.col("value").ne_missing("unit")  # Nor `weight (72kg)`.
    around = cut(lower, (pl.col("start") - 1).clip(0), pl.col("end") + 1)
    absorbs = pl.col("repeats").shift(-1)
    return (
        only_where(mentions, same, repeats=around.str.contains(r"^[(\[].*[)\]]$"))
        .with_columns(
            last=pl.when(absorbs).then(pl.col("last").shift(-1) + 1).otherwise("last"),
            end=pl.when(absorbs).then(pl.col("end").shift(-1) + 1).otherwise("end"),
            value=pl.coalesce("value", pl.when(absorbs).then(pl.col("value").shift(-1))),
        )
        .remove("repeats")
        .drop("repeats")
        .rechunk()
    )


def name_kinds(mentions: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    kinds, values = [kind for file in rules.files for kind in file.kinds], mentions["value"].clone()
    options = mentions.select("concept", "value", *PLACE).with_row_index("row")
    options = options.filter(pl.col("concept").is_in([kind.concept for kind in kinds]))
    options = options.select("row", "concept", "value", before=words_before(lower), after=words_after(lower))
    for kind in reversed(kinds):  # The first that fits decides.
        own = options.filter(pl.col("concept") == kind.concept, pl.col("value").eq_missing(kind.of))
        fits = pl.col("before").str.contains(ending_in(f"{any_of(kind.preceded_by)}[ -]*"))
        fits |= pl.col("after").str.contains(opening_with(f"[ -]*{any_of(kind.followed_by)}"))
        if own.height:
            values.scatter(own.filter(fits)["row"], kind.value)
    return mentions.with_columns(values)


def misfits(found: pl.DataFrame, cased: pl.Series, lower: pl.Series, rules: Rules) -> np.ndarray:
    """Whether each row's term means something else where it stands. Each test is spared the rows that are settled."""
    terms = found["term"].fill_null(len(rules.terms)).to_numpy().astype(np.int64)
    is_wrong = np.zeros(found.height, bool)

    def among(kinds: Sequence[bool] | np.ndarray) -> np.ndarray:
        return np.append(kinds, False).take(terms) & ~is_wrong

    in_capitals = found["row", "note", "start", "end"][np.flatnonzero(among([term.capitals for term in rules.terms]))]
    written = cut(cased, pl.col("start"), pl.col("end"))
    is_wrong[in_capitals.filter(~written.str.contains("[A-Z].*[A-Z]|^[A-Z]$"))["row"]] = True
    unmet = among(rules.demands[0].applies | rules.demands[1].applies)
    for demand in rules.demands:
        unmet[demand.fitting(found, np.flatnonzero(unmet & among(demand.applies)), lower)] = False
    is_wrong |= unmet
    for bar in rules.bars:
        is_wrong[bar.fitting(found, np.flatnonzero(among(bar.applies)), lower)] = True
    return is_wrong
