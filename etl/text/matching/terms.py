"""From matched phrases to mentions: the longest term wins, and an ambiguous one must fit its surroundings."""

import numpy as np
import polars as pl

from etl.text.folding import any_of, cut
from etl.text.frames import only_where
from etl.text.matching.guards import ending_in, opening_with, words_after, words_before
from etl.text.matching.surroundings import Surroundings
from etl.text.rules import Rules

PLACE = ("note", "start", "end", "sentence_start", "sentence_end")
FARTHEST_BOUND = 1000  # Characters. Else each mention in a text without full stops would be read with all of it.


def pick_terms(
    matches: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series, lower: pl.Series, rules: Rules
) -> pl.DataFrame:
    match, meaning = meanings_of(matches, rules.term_table)
    decoy = len(rules.terms)  # The number of a wording that only looks like its concept.
    terms = rules.term_table["term"].fill_null(decoy).cast(pl.Int64).to_numpy().take(meaning)
    is_wrong = np.append([term.capitals for term in rules.terms], False).take(terms)
    is_wrong[is_wrong] = lack_capitals(matches[match.compress(is_wrong)], sentences, cased)
    kept = np.flatnonzero(~misfits(is_wrong, terms, match, Surroundings.of(matches, sentences, lower), rules))
    rivals = rules.term_table["rivals"].to_numpy().take(meaning.take(kept))
    first, last = (matches[name].to_numpy().take(match.take(kept)) for name in ("first", "last"))
    kept = kept.compress(winners(rivals, first, last) & (terms.take(kept) != decoy))
    found = matches.drop("wording")[match.take(kept)].with_columns(term=pl.Series(terms.take(kept), dtype=pl.UInt32))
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


def meanings_of(matches: pl.DataFrame, meanings: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The rows of both frames, for each term that a match may be. Meanings are sorted by wording, to spare a join."""
    wordings, by_wording = matches["wording"].to_numpy().astype(np.int64), np.bincount(meanings["wording"].to_numpy())
    counts = by_wording.take(wordings)
    rows = np.repeat(np.arange(wordings.size), counts)
    return rows, (by_wording.cumsum().take(wordings) - counts.cumsum()).take(rows) + np.arange(rows.size)


def winners(rivals: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Of overlapping rivals, the first and longest wins."""
    order, wins = np.argsort(rivals.astype(np.uint16), kind="stable"), np.ones(rivals.size, bool)
    apart = rivals * 2**48  # Keeps each group's positions above those of the groups before it.
    wins[order[1:]] = (first + apart).take(order[1:]) > np.maximum.accumulate((last + apart).take(order[:-1]))
    return wins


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


def lack_capitals(matches: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series) -> np.ndarray:
    written = cut(cased, pl.col("start"), pl.col("end"))
    matches = matches.with_columns(sentences["note"].gather(matches["sentence"]))
    return matches.select(~written.str.contains("[A-Z].*[A-Z]|^[A-Z]$")).to_series().to_numpy()


def misfits(known: np.ndarray, terms: np.ndarray, match: np.ndarray, around: Surroundings, rules: Rules) -> np.ndarray:
    """Whether each term means something else where its match stands. Each test is spared the rows that are settled."""
    is_wrong = known.copy()

    def among(applies: np.ndarray) -> np.ndarray:
        return np.append(applies, False).take(terms) & ~is_wrong

    unmet = among(rules.demands[0].applies | rules.demands[1].applies)
    for demand in rules.demands:
        unmet[demand.fitting(np.flatnonzero(unmet & among(demand.applies)), terms, match, around)] = False
    is_wrong |= unmet
    for bar in rules.bars:
        is_wrong[bar.fitting(np.flatnonzero(among(bar.applies)), terms, match, around)] = True
    return is_wrong
