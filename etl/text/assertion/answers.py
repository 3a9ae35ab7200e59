"""Items that carry their own answer, often several to a line: `CHF N, HTN Y`, `(-) CHF (+) HTN`, `Diabetes: n/a`."""

import polars as pl

from etl.text.assertion.support import CONDITIONS
from etl.text.extraction.moments import has
from etl.text.folding import cut, for_folded_text
from etl.text.frames import spread
from etl.text.rules import Rules

REACH = 90  # Characters on each side of a mention, within its line.
# As in `Stroke/TIA (2 points)`.
NAME_ENDS = r"^(?:(?: ?/ ?[a-z]+(?:-[a-z]+| [a-z]{4,})?){1,3}\b| type [12])?\)?(?: ?\(\+?[12] [a-z]+\))?"
ITEM_ENDS = r" ?(?:$|[,;|/]|\.(?:$| [a-z]))|\s\s"
NUMBER_SIGN = r"^ n  \d"  # `n° 25`, once folded.
OTHER_NAMES, LEADER = r"^(?:(?:,| ?/| o[ruf]?) [a-z /]+)?", r" ?(?::|\.{3,}) ?"
FEWEST_ITEMS = 3

before, after = pl.col("before"), pl.col("after")


def read_answers(mentions: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.Series:
    """For each mention of a condition: `ticked` for a yes, and `answered_no`."""
    words, start, end = rules.words, pl.col("start"), pl.col("end")
    points = rf"(?:/[12]| {words('points')})?"
    yes = rf"(?:{words('answer_yes')}|\+|\+?[12]{points})"
    no_in_words = rf"(?:{words('answer_no')}|n|\+?0{points})"
    no = f"(?:{no_in_words}|-)"
    asked = mentions.select("note", "sentence", "concept", "start", "end").with_row_index("row")
    asked = asked.filter(pl.col("concept").is_in(CONDITIONS)).with_columns(after=cut(lower, end, end + REACH))
    marked = after.str.contains(for_folded_text(rf"{NAME_ENDS}(?: ?[:=?(]| - | ?(?:{yes}|{no})\W| ?(?:{yes}|{no})$)"))
    marked |= has(after, rf"^[a-z ,/()-]*{LEADER}(?:{yes}|{no_in_words})\b")
    asked = asked.filter(marked | cut(lower, (start - 2).clip(0), start).str.contains(r"[)\]0] ?$"))
    asked = asked.with_columns(before=cut(lower, (start - REACH).clip(0), start))
    asked = asked.with_columns(before.str.extract(r"[^\n]*$", 0), after.str.extract(r"^[^\n]*", 0))

    def follows(answer: str, ending: str) -> pl.Expr:
        return has(after, rf"{NAME_ENDS}(?: ?[:=?]| -)? ?\(?{answer}\)?(?:{ending})")

    def leads(answer: str) -> pl.Expr:
        return has(before, rf"[(\[]{answer}[)\]] ?$")

    # Between two items, an answer belongs to the same side as the line's first.
    answers_lead = has(before, rf"^[^a-z]*(?:[a-z ]+: )?[(\[](?:{yes}|{no})[)\]]")
    # With only blanks between them, it takes several answers to tell a form from `FA no valvular`.
    said_yes, said_no = (follows(each, r"[ ,;.|]|$") for each in (yes, no))
    in_a_form = ((said_yes | said_no).sum() >= FEWEST_ITEMS) & said_yes.any() & said_no.any()
    in_a_form = in_a_form.over("sentence")
    # One answer for a line of names, as in `Stroke, TIA: no`; or one that the next question follows at once.
    closes_line = has(before, r"^\W*(?:[a-z][a-z ,/(-]*)?$") & has(after, rf"^[a-z ,/()-]*: ?{words('answer_no')}\W*$")

    def precedes_a_question(answer: str) -> pl.Expr:
        reply = rf"{LEADER}(?:{words('answer_yes', 'answer_no')}|n)\b"
        return has(after, rf"{OTHER_NAMES}{LEADER}{answer}(?: \([0-2]\))? [a-z][^:.;]{{0,45}}{reply}")

    denied = (
        (follows(no_in_words, ITEM_ENDS) & ~has(after, NUMBER_SIGN))
        | closes_line
        | precedes_a_question(rf"(?:{words('answer_no')}|n)")
        | (in_a_form & said_no)
        | has(after, rf"{NAME_ENDS} ?: {words('answer_unknown')}(?:\W*$|\. )")
    )
    affirmed = (said_yes & (in_a_form | has(after, r"^ ?\?"))) | precedes_a_question(words("answer_yes"))
    answer = (
        pl.when(answers_lead)
        .then(pl.when(leads(no)).then(pl.lit("answered_no")).when(leads(yes)).then(pl.lit("ticked")))
        .when(affirmed)
        .then(pl.lit("ticked"))
        .when(denied | has(before, r"[,;] 0 $"))
        .then(pl.lit("answered_no"))
    )
    return spread(asked.select(answer=answer), asked["row"], mentions.height)["answer"]
