"""From matched phrases to mentions: the longest term wins, and an ambiguous one must fit its surroundings."""

import numpy as np
import polars as pl

from etl.text.folding import any_of, cut
from etl.text.frames import is_among, only_where
from etl.text.matching.guards import ending_in, opening_with, words_after, words_before
from etl.text.rules import Rules

PLACE = ("note", "start", "end", "sentence_start", "sentence_end")


def pick_terms(
    matches: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series, lower: pl.Series, rules: Rules
) -> pl.DataFrame:
    found = matches.filter(is_among(matches["node"], rules.term_table["node"]))
    found = found.join(rules.term_table, on="node", maintain_order="left_right").drop("node")
    places = sentences.select("note", "section", "group", sentence_start="start", sentence_end="end")
    found = found.hstack(places[found["sentence"]]).with_row_index("row")
    fitting = found.select("row", "term", "rivals", "first", "last")
    fitting = fitting.filter(~is_among(found["row"], misfits(found, cased, lower, rules)))
    concepts = pl.Series([term.concept for term in rules.terms])
    return (
        found.filter(is_among(found["row"], without_overlaps(fitting).drop_nulls("term")["row"]))
        .with_columns(
            concept=pl.lit(concepts.cast(pl.Enum(concepts.unique(maintain_order=True)))).gather("term"),
            value=pl.lit(pl.Series([term.value for term in rules.terms], dtype=pl.String)).gather("term"),
        )
        .drop("row", "rivals")
        .pipe(absorb_abbreviations, lower)
        .pipe(name_kinds, lower, rules)
    )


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


def misfits(found: pl.DataFrame, cased: pl.Series, lower: pl.Series, rules: Rules) -> pl.Series:
    """The rows whose term means something else where it stands. Each test is spared the rows that are settled."""

    def without(rows: pl.DataFrame, settled: pl.Series) -> pl.DataFrame:
        return rows.filter(~is_among(rows["row"], settled))

    found = found.select("row", "term", *PLACE).drop_nulls("term")
    in_capitals = found.filter(pl.Series([term.capitals for term in rules.terms]).gather(found["term"]))
    written = cut(cased, pl.col("start"), pl.col("end"))
    wrong = in_capitals.filter(~written.str.contains("[A-Z].*[A-Z]|^[A-Z]$"))["row"]
    before, after = rules.demands
    unmet = without(found.filter((before.applies | after.applies).gather(found["term"])), wrong)
    for demand in rules.demands:
        unmet = without(unmet, demand.fitting(unmet, lower))
    wrong = wrong.append(unmet["row"])
    found = without(found, wrong)
    return pl.concat([wrong, *(bar.fitting(found, lower) for bar in rules.bars)])
