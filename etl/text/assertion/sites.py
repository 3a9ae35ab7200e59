"""An infarct or a stent without a site is the heart's, unless the letter speaks of another organ that may have one."""

import polars as pl

from etl.text.extraction.af import affirmed
from etl.text.extraction.moments import has
from etl.text.frames import is_among
from etl.text.names import WordList
from etl.text.rules import Rules

OTHER_SITES: dict[str, WordList] = {"infarct": "other_infarcts", "repair": "other_repairs"}


def settle_sites(mentions: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """An `unsited` mention becomes coronary disease where nothing else explains it, and is otherwise dropped."""
    is_unsited = pl.col("concept") == "unsited"
    sited = mentions.filter(pl.col("concept").is_in(["vascular_disease", "stroke"]))
    unsited, others = mentions.filter(is_unsited, affirmed), mentions.remove(is_unsited)
    explained = is_among(unsited["sentence"], sited["sentence"])
    unsited = unsited.filter(~explained & ~is_among(unsited["note"], sited.filter(affirmed)["note"]))
    if unsited.is_empty():
        return others
    text, concept = pl.lit(lower).gather("note"), pl.lit("vascular_disease", mentions["concept"].dtype)
    coronary = pl.concat(
        unsited.filter(value=kind).remove(has(text, rules.words(sites))) for kind, sites in OTHER_SITES.items()
    )
    coronary = coronary.with_columns(concept=concept, value=pl.lit("coronary"))
    return pl.concat([others, coronary]).sort("first", maintain_order=True)
