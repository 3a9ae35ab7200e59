"""Several names and then their values, in the same order. Each name gets its own value as its `window`."""

import polars as pl

from etl.text.extraction.numbers import NUMBER
from etl.text.folding import cut, for_folded_text
from etl.text.rules import Rules
from etl.text.sifting import sift

LONGEST_PANEL = 120

start, end, window = pl.col("start"), pl.col("end"), pl.col("window")


def share_values(labs: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """In `BUN and creatinine were 32 and 1.2`, each name takes its own value."""
    joined = for_folded_text(rf"\s*(?:[/&]|,\s|(?:,\s*)?\b{rules.conjunctions}\b)\s*")
    labs = labs.with_columns(leads=pl.col("more") & window.str.contains(f"^{joined}$"))
    labs = labs.with_columns(follows=pl.col("leads").shift(fill_value=False)).with_row_index("row")
    runs = labs.filter(pl.col("leads") | pl.col("follows")).with_columns(run=(~pl.col("follows")).cum_sum())
    value = for_folded_text(rf"{NUMBER}(?:\s?%|\s?[a-z]+/[a-z]+)?")
    series = window.last().over("run").str.extract(rf"^[^0-9]{{0,30}}({value}(?:{joined}{value})+)")
    runs = runs.with_columns(values=series.str.extract_all(value), at=pl.int_range(pl.len()).over("run"))
    is_a_list = (pl.col("leads") & ~window.str.contains("^, $")).any().over("run") | (pl.len().over("run") > 2)
    runs = runs.filter(pl.col("values").list.len() == pl.len().over("run"), is_a_list)
    # Two names may have more pairs: `BUN/Cr 58/1.4 on arrival, 14/0.9 today`.
    pair, text = f"({value}){joined}({value})", window.last().over("run")
    of_two = (
        pl.when(pl.col("at") == 0).then(text.str.replace_all(pair, "$1")).otherwise(text.str.replace_all(pair, "$2"))
    )
    has_more = (pl.len().over("run") == 2) & (text.str.count_matches(pair) > 1)
    shared = runs.select(pl.when(has_more).then(of_two).otherwise(pl.col("values").list.get("at"))).to_series()
    return labs.with_columns(labs["window"].clone().scatter(runs["row"], shared)).drop("row", "leads", "follows")


def share_panels(labs: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    """So too in `Na/K/Cl/Cr: 138/4.1/102/1.8`, where not every name is a test on our list."""
    rows = labs.with_row_index("row")[sift(labs, cut(lower, (start - 1).clip(0), end + 1).str.contains("^/|/$"))]
    names = r"((?:/[a-z][a-z0-9]*)*)[ :=]+([0-9.,]+(?:/(?:[0-9.]|,[0-9])+)+)"
    panel = cut(lower, end, end + LONGEST_PANEL).str.extract_groups(f"^{names}")
    to_the_right = panel.struct[0].str.count_matches("/", literal=True).cast(pl.Int32)
    own = panel.struct[1].str.split("/").list.get(-1 - to_the_right, null_on_oob=True)
    rows = rows.with_columns(own=own).filter(~window.str.strip_chars_start(" :=").str.starts_with(pl.col("own") + " "))
    return labs.with_columns(labs["window"].clone().scatter(rows["row"], rows["own"]))
