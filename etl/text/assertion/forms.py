"""What a form says of a mention: a tick box, a yes or no in the next cell, nought points, a minus sign."""

import numpy as np
import polars as pl

from etl.text.assertion import rings
from etl.text.folding import BOXES, TICKED, UNTICKED, any_of, cut, for_folded_text
from etl.text.frames import is_among, only_where, spread
from etl.text.layout.headings import DRUG_LISTS
from etl.text.layout.lines import GAP
from etl.text.layout.tables import cell_under, column_named
from etl.text.rules import SCALES, Rules, lab_tests

EMPTY = rf"(?:\[[ _]*\]|\( ?\)|{UNTICKED})"
FULL = rf"(?:\[ ?[xv{TICKED}] ?\]|\( ?x ?\)|{TICKED})"
BOX = f"(?:{EMPTY}|{FULL})"
WORDS = rf"[^\[\n{BOXES}]"
REACH = 90  # Characters on each side of a mention, within its line.
NEARBY, LONGEST_FORM = 300, 1000
CROSSED = rf"{GAP}x[ \t|\r]*$"
# Each form leaves one of these marks in its sentence, or a `boxed_no`.
MARKS = (
    rf"{BOX}|[\t|?]|\([ xn-]?\)|   |\.\.\.| \.\.? ",
    r"[ (:=]0(?:[;)\r\n]| *$|[.,] |\.$| +p)|^0\t",
    r"(?:^|[ ,:])-[a-z]|[,:] ?- |[a-z:] *- ?(?:[,;./\r\n]|  |$)|^- .*\+",
    rings.MARKS,
)

before, after, is_drug = pl.col("before"), pl.col("after"), pl.col("is_drug")


def read_forms(mentions: pl.DataFrame, sentences: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.Series:
    """For each mention, the name of the rule by which its form answers: `ticked` is a yes, and any other a no."""
    start, end = pl.col("start"), pl.col("end")
    asked = mentions.select("note", "sentence", "start", "end", "concept", "section", "group").with_row_index("row")
    asked = asked.filter(~pl.col("concept").is_in([*lab_tests(), *SCALES]))
    own = pl.Series(np.flatnonzero(np.bincount(asked["sentence"].to_numpy())))
    marks = any_of([*MARKS, boxed_no(rules)])
    marked = is_among(asked["sentence"], own.filter(sentences["text"].gather(own).str.contains(marks)))
    answer_follows = pl.lit(sentences["text"]).gather(pl.col("sentence") + 1, null_on_oob=True)
    asked = asked.with_columns(
        next=pl.when(
            pl.lit(sentences["start"]).gather(pl.col("sentence") + 1, null_on_oob=True) > 0,
            answer_follows.str.len_bytes() < len("absent  \r\n"),
        ).then(answer_follows)
    )
    asked = asked.filter(pl.col("next").is_not_null() | pl.lit(marked) | (pl.col("group") == "stopped")).with_columns(
        is_drug=pl.col("concept").is_in(rules.library.drug_classes),
        before=cut(lower, (start - REACH).clip(0), start).str.split("\n").list.last(),
        after=cut(lower, end, end + REACH).str.split_exact("\n", 1).struct[0],
    )
    in_list = pl.col("section").is_in(DRUG_LISTS)
    nought = pl.when(has_nought(rules), ~(is_drug & (in_list | has(after, r"\d")))).then(pl.lit("nought"))
    minus = pl.when(has_minus(), ~is_drug, ~in_list).then(pl.lit("minus_sign"))
    nearby = cut(lower, (start - NEARBY).clip(0), end + NEARBY)
    asked = only_where(asked, has(before, BOX) | has(after, BOX), box=read_boxes(nearby, rules))
    asked = only_where(
        asked, has(before + after, rings.MARKS) & ~is_drug, ring=rings.read_rings(before, after, nearby, rules)
    )
    asked = only_where(asked, has(after, CROSSED), crossed=crossed_no(lower, rules))
    asked = only_where(asked, has(after, r"^[^,;.]{0,20}$") & pl.col("next").is_not_null(), below=answer_below(rules))
    answers = asked.select(
        pl.coalesce("ring", "box", pl.when("crossed").then(pl.lit("ticked_no")), "below", nought, minus)
    )
    return spread(answers, asked["row"], mentions.height).to_series()


def has(side: pl.Expr, pattern: str) -> pl.Expr:
    return side.str.contains(for_folded_text(pattern))


def read_boxes(nearby: pl.Expr, rules: Rules) -> pl.Expr:
    """A box stands before or after its item, or before or after a yes and a no."""
    yes, no = (rf"{rules.words(answer)}\b" for answer in ("answer_yes", "answer_no"))
    question = rf"^{WORDS}{{0,70}}?"

    def chosen(answer: str) -> pl.Expr:
        box_follows = has(after, rf"{question}(?:\w+\s*{EMPTY}[\s/,-]*)?\b{answer}\s*{FULL}")
        box_leads = has(after, rf"{question}(?:{EMPTY}\s*\w+(?:/\w+)?[\s/,-]*){{0,2}}{FULL}\s*{answer}")
        follows = has(after, rf"{question}\b(?:{yes}|{no})\s*{BOX}") & ~has(after, rf"{BOX}\s*{yes}\s*{BOX}\s*{no}")
        return pl.when(follows).then(box_follows).otherwise(box_leads)

    box_last = has(after, rf"{BOX}[^a-z]*$") & (after.str.len_bytes() < REACH)
    box_first = has(before, rf"(?:^|:)[\s*|-]*{BOX}") | (has(before, BOX) & ~box_last)
    ticked = chosen(yes) & has(after, rf"^(?:/\w+)*\W*(?:{BOX}|{yes}|{no})")
    ticked |= box_first & has(before, rf"{FULL}\s*$") & has(after, rf"^\s*(?:[a-z]+\s+)?{BOX}")
    has_kinds = has(after, rf"^ ?: *{BOX} ?[a-z]") & has(after, rf"{FULL} ?(?:parox|persist|permanen|typ[ei] ?[12])")
    has_kinds |= has(after, rf"^ ?: *[a-z]+ ?{BOX}") & has(after, rf"(?:parox|persist|permanen)[a-z]* ?{FULL}")
    ticked |= has_kinds
    # Among tasks, such as `[ ] Restart apixaban`, a box is still to be ticked.
    among_ticks = has(nearby, FULL) & (pl.col("section") != "plan")
    in_an_empty_box = has(before, rf"{EMPTY}{WORDS}{{0,60}}$") & ~has(before, rf"{FULL}[^(\[{BOXES}]*$")
    unticked = (
        pl.when(box_first)
        .then((has(before, rf"{EMPTY}\s*$") & ~is_drug) | (in_an_empty_box & among_ticks))
        .otherwise(has(after, rf"^[^\[{BOXES},;.]{{0,30}}{EMPTY}") & among_ticks & ~chosen(yes))
    )
    unticked &= ~(is_drug & ~box_first & has(after, rf"^{WORDS}{{0,30}}: *{EMPTY} ?[a-z].*{FULL}"))  # A choice follows.
    # A row of bare boxes in a table of drugs has been read by its header.
    unticked &= ~(is_drug & pl.col("group").is_not_null() & has(after, rf"{BOX}[\s|]*{BOX}"))
    names = {"ticked_no": chosen(no), "ticked": ticked, "unticked": unticked}
    return pl.coalesce(pl.when(holds).then(pl.lit(name)) for name, holds in names.items())


def crossed_no(lower: pl.Series, rules: Rules) -> pl.Expr:
    """Whether a row's cross stands under the `No` of a header above it."""
    above = cut(lower, (pl.col("start") - LONGEST_FORM).clip(0), pl.col("start"))
    no = column_named(rules.words("answer_no"))
    header = above.str.extract_all(
        for_folded_text(rf"[^\n]*\b{rules.words('answer_yes')}{GAP}{rules.words('answer_no')}\b[^\n]*\n")
    )
    header = header.list.last()
    line = before + cut(lower, pl.col("start"), pl.col("end")) + after
    return cell_under(header.str.find(no) + 1, header, line).str.strip_chars() == "x"


def answer_below(rules: Rules) -> pl.Expr:
    """A table that lost its columns has each cell on a line of its own."""
    alone = has(before, r"^\W*(?:[a-z/]+ ){0,2}$")
    yes, no = (has(pl.col("next"), rf"^{rules.words(answer)}\s*$") for answer in ("answer_yes", "answer_no"))
    return pl.when(alone, no).then(pl.lit("answered_no")).when(yes, has(before, r"^\W*$")).then(pl.lit("ticked"))


def boxed_no(rules: Rules) -> str:
    return rf"(?:\[(?:n|{rules.words('answer_no')})\]|\(n\))"


def has_nought(rules: Rules) -> pl.Expr:
    """The last cell of a row counts: an earlier one may hold the points that the item is worth."""
    label = r"^(?:[^:\t|()]{0,50}\))?(?:[^:\t|,;(]|\([^()]*\)|, [a-z]+(?:,| o[ruf]?) ){0,60}?"
    cell = rf"(?:{GAP}|:\s*|\s*\.{{3,}}\s*| \.\.? )"
    before_dots = r"^[^:\t|;.]{0,50}\.{3,}\s*"  # Such a row may name several things.
    nought = (
        rf"(?:0|{rules.words('answer_no')}|n)(?:(?:{GAP}|[,;=>-]+| [=>-]+)?\s*\(?0\)?)?(?: {rules.words('points')})?"
    )
    in_a_sum = r"^(?:/[a-z]+)* ?[:=]? ?(?:\(0\)|0 ?(?:[;)]|, |\r?$))"
    boxed = rf"^[a-z/ \t:]{{0,50}}{boxed_no(rules)}"
    leads = has(before, r"^\s*0(?:\t|  )[a-z ,/]*$")  # The points may also open the row.
    return leads | has(
        after,
        rf"(?:{label}(?:{GAP}\+?[12])?{cell}|{before_dots}){nought}[ \t|\r.]*$|{before_dots}0 |{in_a_sum}|{boxed}",
    )


def has_minus() -> pl.Expr:
    among_pluses = has(after, r"[ ,]\+ ?[a-z]") | has(before, r"\+[a-z].* -$")
    return pl.any_horizontal(
        has(before, r"(?:[,:] ?-|\([ -]\)) ?$"),
        has(after, r"^ ?[:|\t]? *- ?(?:[,;./|\r]|  |$)"),
        has(before, r"(?:^- ?| -)$") & among_pluses,
        has(before, r"^\s*- ?(?:[a-z/]+ ?){0,3}$") & (pl.col("group") == "stopped"),
    )
