"""Values of a test that stand outside the sentence with its name. They join its `window`."""

import polars as pl

from etl.text.extraction.leading_words import VALUES
from etl.text.extraction.moments import MOMENTS, has, says
from etl.text.extraction.numbers import LATER_ON, NUMBER, links
from etl.text.extraction.units import UNIT
from etl.text.folding import across_lines, cut, for_folded_text
from etl.text.frames import only_where
from etl.text.layout.tables import DATE, days_between
from etl.text.rules import Rules
from etl.text.sifting import sift

REACH = 340  # Characters.

window, sentence_end = pl.col("window"), pl.col("sentence_end")


def with_sequels(labs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """The series goes on in `Creatinine 2.3. This improved to 1.1.`, also past one sentence without a number."""
    words, following = rules.words, pl.col("following")
    linked = rf"(?:{links(rules)}|\W*{words('it')} (?:[a-z]+ ){{0,2}}?)"
    onwards = words("changes", "on_leaving", "latest", "it")
    opening = rf"{linked}\b{onwards}\b(?:{linked}{words('it')})?{links(rules)}"
    rest = r"\d(?:[^.]|\.\d)*"
    sequel = following.str.extract(across_lines(rf"^(?:[^.\d]*\. )??({opening}{rest})"))
    # After any opening: `With fluids and rest it fell to 96`, `The MRI puts it at 28%`.
    changed = rf"\b{words('it')} (?:[a-z]+ ){{0,2}}{words('changes')}(?: [a-z]+){{0,3}} {words('to')}"
    changed += rf"|\b{words('it')} {words('arrives')}|\b{words('changes')} {words('it')} {words('to')}(?: [a-z]+)?"
    imaged = rf"\b{words('imaging')}\b[^.\d]*\b{words('it', 'changes')} (?:[a-z]+ )?{words('to', 'value_leads')}"
    loose = following.str.extract(across_lines(rf"^[^.\d]*(?:(?:{changed}) \d|{imaged} \d\d ?%)(?:[^.]|\.\d)*"), 0)
    loose = pl.when(~says(loose, rules, "other_measures", "supposing", "targets", "in_the_past", "will")).then(loose)
    is_last = pl.col("concept").is_in(VALUES) & ~pl.col("more") & window.str.contains(r"[0-9][^0-9]*\. $")
    until = pl.when(pl.col("note") == pl.col("note").shift(-1)).then(pl.col("start").shift(-1))
    labs = labs.with_columns(until=pl.min_horizontal(sentence_end + REACH, until))
    labs = only_where(labs, is_last, following=cut(lower, sentence_end, pl.col("until")))
    sequel = pl.coalesce(sequel, f"{LATER_ON} " + loose.str.extract(for_folded_text(rest), 0))
    has_a_value = following.str.contains("[0-9]") & ((pl.col("concept") != "lvef") | following.str.contains("%"))
    labs = only_where(labs, has_a_value, sequel=window.str.strip_chars_end(". ") + ", " + sequel)
    return labs.with_columns(window=pl.coalesce("sequel", window)).drop("sequel", "following", "until")


def with_rows_beneath(labs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Under a name that heads a row for each day, the newest row's value."""
    end, top, bottom = pl.col("end"), pl.col("top"), pl.col("bottom")
    heading = r"^(?: ?[a-z:]){0,20}(?: \d [a-z:]+)? *(?:\([^()\n]*\))?[ :]*\r?\n"
    value = rf"{NUMBER}(?: ?(?:{UNIT}))?"
    in_other_units = r"(?: \([0-9][^()\n]*\))?"
    row = rf"[^\n]{{1,40}}[ \t:|]{value}{in_other_units} *(?:\r?\n|$)"
    beneath = cut(lower, end, end + REACH)
    is_a_heading = cut(lower, end, end + REACH // 4).str.contains(for_folded_text(heading))
    heads = labs.with_row_index("row")[sift(labs, pl.col("concept").is_in(VALUES), is_a_heading)]
    if heads.is_empty():
        return labs
    lines = beneath.str.extract(for_folded_text(rf"{heading}((?:{row}){{2,}})")).str.strip_chars().str.split("\n")
    timed = rf"\b{rules.words(*MOMENTS, 'after_what', 'day_number')}\d?\b|{DATE}|^\W*(?:19|20)\d\d\b"
    rows = heads.select("row", line=lines, unit=beneath.str.extract(for_folded_text(rf"^[^\n]*\(({UNIT})")))
    rows = rows.explode("line").filter(has(pl.col("line"), timed))
    line = pl.col("line")
    rows = rows.group_by("row", "unit").agg(
        top=line.first(), second=line.head(2).last(), bottom=line.last(), count=pl.len()
    )
    rows = rows.filter(pl.col("count") > 1)
    falling = days_between(rows["top"].str.extract(DATE, 0), rows["second"].str.extract(DATE, 0)) < 0
    newest = pl.when(falling | says(top, rules, "on_leaving")).then(top).otherwise(bottom)
    cell = newest.str.extract(for_folded_text(rf"[ \t:|]({value}){in_other_units}\s*$"))
    cells = rows.select(pl.format(" {} {}", cell, pl.col("unit").fill_null(""))).to_series()
    return labs.with_columns(labs["window"].clone().scatter(rows["row"], cells))
