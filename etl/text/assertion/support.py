"""A condition that a letter names only in passing, in talk of what is feared or looked for, is not a diagnosis.

A real one also stands in a list, or has a time, a type or an owner. So words count here that are too loose for a rule.
"""

import polars as pl

from etl.text.extraction.af import FLUTTERS
from etl.text.extraction.moments import has
from etl.text.folding import cut
from etl.text.frames import is_among
from etl.text.rules import Rules

CONDITIONS = ("af", "stroke", "heart_failure", "hypertension", "diabetes", "vascular_disease", "mechanical_valve")
REACH = 120  # Characters on each side of a mention, within its sentence.
NOUGHT = r"^[^,;0-9]{0,40}(?:0(?:[.,]0)? ?(?:%|h)|< ?0[.,]1 ?%)"  # As the burden that a pacemaker reports.

before, after = pl.col("before"), pl.col("after")


def doubt_unsupported(mentions: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Makes a condition's mentions hypothetical if all that are affirmed are in passing."""
    start, end = pl.col("start"), pl.col("end")
    affirmed = mentions.with_row_index("row").filter(
        pl.col("concept").is_in(CONDITIONS), presence="present", subject="patient"
    )
    firm = (pl.col("time") == "past") | pl.col("rule").is_in(["ticked", "measured"]).fill_null(False)
    is_af, value = pl.col("concept") == "af", pl.col("value")
    firm |= is_af & value.is_not_null()
    # Flutter does not vouch for fibrillation.
    kind = pl.when(is_af, value.is_in(FLUTTERS)).then(0).otherwise(pl.col("concept").rank("dense"))
    affirmed = affirmed.with_columns(topic=pl.col("note") * (len(CONDITIONS) + 1) + kind)
    loose = affirmed.filter(~is_among(affirmed["topic"], affirmed.filter(firm)["topic"])).select(
        *("row", "topic", "concept"),
        before=cut(lower, pl.max_horizontal("sentence_start", start - REACH), start),
        after=cut(lower, end, pl.min_horizontal("sentence_end", end + REACH)),
    )
    rows = loose.filter(~is_among(loose["topic"], loose.filter(~in_passing(rules))["topic"]))["row"]
    return mentions.with_columns(
        mentions["presence"].clone().scatter(rows, "hypothetical"), mentions["rule"].clone().scatter(rows, "in_passing")
    )


def in_passing(rules: Rules) -> pl.Expr:
    words = rules.words
    sought = has(before, rf"\b{words('seeking')}(?:[ (']+[a-z-]+){{0,3}}[ (']+$")
    sought &= ~has(before, rf"\b{words('seeking')} [a-z ]+ {words('showing')} (?:[a-z]+ )?$")
    dismissed = has(after, rf"^[^;(]*\b{words('dismissing')}\b") | ((pl.col("concept") == "af") & has(after, NOUGHT))
    # Most letters about AF speak of the stroke that may come.
    feared = (pl.col("concept") == "stroke") & has(before + " " + after, rf"\b{words('foreboding')}\b")
    befallen = has(before, rf"\b{words('befallen')} (?:[a-z'-]+ ){{0,2}}$|\([^)]*$|^$")
    owned = has(before, rf"\b{words('owned')} $")
    return ((sought | dismissed) & ~owned) | (feared & ~befallen)
