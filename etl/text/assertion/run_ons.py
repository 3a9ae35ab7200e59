"""Where a line break was lost, a capital still shows the new item: `No fever  Paroxysmal AF`."""

import polars as pl

from etl.text.assertion.support import CONDITIONS
from etl.text.folding import cut, for_folded_text
from etl.text.frames import only_where
from etl.text.rules import Rules

REACH = 60  # Characters before the mention.
FLAT_LINE = 400


def without_run_ons(decided: pl.DataFrame, cased: pl.Series, rules: Rules) -> pl.DataFrame:
    """Takes back a denial that began in the line before. One blank shows a break only in a text without any."""
    start, is_denied = pl.col("start"), (pl.col("presence") == "absent") & (pl.col("presence_cue") > 0)
    before = cut(cased, pl.max_horizontal("sentence_start", start - REACH), start + 2)
    is_flat = (start > FLAT_LINE) & ~cut(cased, (start - FLAT_LINE).clip(0), start).str.contains("\n", literal=True)

    def opens(gap: str, capital: str) -> pl.Expr:
        item = rf"{gap}(?:{capital}|[A-Z][a-z]+ (?:[a-z]+ )?..)$"
        leads_on = rf"(?i-u:\b{rules.words('unfinished', 'answer_no')}){item}"
        return before.str.contains(rf" [A-Za-z]*[A-Za-z0-9]{item}") & ~before.str.contains(for_folded_text(leads_on))

    is_denied &= pl.col("first") - pl.col("presence_cue") > 1  # `Denies MI` is itself the new item.
    asked = is_denied & pl.col("concept").is_in(CONDITIONS)
    runs_on = only_where(decided, asked, new=opens("  +", "[A-Z].") | (is_flat & opens(" ", "[A-Z][a-z]")))["new"]
    verdict = pl.col("presence", "presence_rule", "presence_cue")
    return decided.with_columns(pl.when(~runs_on.fill_null(False)).then(verdict).name.keep())
