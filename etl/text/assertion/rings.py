"""Forms without boxes: an O or a ring for no, and an X or a dot for yes."""

import polars as pl

from etl.text.folding import RING, TICKED, for_folded_text
from etl.text.rules import Rules

OPENS_ITEM = r"(?:^|[:\t\n]|  ) *"
EMPTY, FULL = f"[o{RING}]", f"[x*{TICKED}]"
MARKS = rf"{RING}|(?:^|[:\t] ?|  )[ox] | x\s*$"  # One of these stands in the sentence of such a form.


def read_rings(before: pl.Expr, after: pl.Expr, nearby: pl.Expr, rules: Rules) -> pl.Expr:
    """`ticked`, `ticked_no` or `unticked`. A ring is also a bullet, so it says no only beside a mark that says yes."""

    def has(text: pl.Expr, pattern: str) -> pl.Expr:
        return text.str.contains(for_folded_text(pattern))

    def chosen(answer: str, other: str) -> pl.Expr:
        either = rf"{FULL} ?{answer}[ \t/,]+{EMPTY} ?{other}|{EMPTY} ?{other}[ \t/,]+{FULL} ?{answer}"
        return has(after, rf"^[^,;.]{{0,50}}?[ \t:](?:{either})\b")

    yes, no = rules.words("answer_yes"), rules.words("answer_no")
    # Under a dot, rings are the next level of a list. A list that opens with a ring has no such levels.
    dotted = has(nearby, rf"^[^*]*{RING} [^\n*]+(?:\n|\t|  )\* ")
    ringed = has(before, rf"{OPENS_ITEM}{EMPTY} +$") & (has(nearby, rf"{OPENS_ITEM}[x{TICKED}] +[a-z]") | dotted)
    crossed_out = has(before, r"^x +$") & has(nearby, rf"(?m)^{TICKED} ") & ~has(nearby, rf"(?m)^{EMPTY} ")
    crossed_out |= has(after, r"^:? x\s*$") & has(nearby, rf"(?m)[a-z]:? {TICKED}\s*$")
    names = {"ticked_no": chosen(no, yes), "ticked": chosen(yes, no), "unticked": ringed | crossed_out}
    return pl.coalesce(pl.when(holds).then(pl.lit(name)) for name, holds in names.items())
