"""A drug's line, the rules that read it, and those that go by its place in the letter. They overrule its cues."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.extraction.dose_words import DATE
from etl.text.extraction.drugs import said, section, whole_class
from etl.text.folding import across_lines, cut
from etl.text.names import WordList
from etl.text.rules import Rules, any_of
from etl.text.sifting import sift

REACH, ONWARDS = 160, 260  # Characters before a name, and after it.
NEAR = r"[\s(:@-]*(?:[\w.,/]*\w[\s(:@'-]+){0,3}"  # Up to three words.
start, end = pl.col("start"), pl.col("end")


class LineRule(NamedTuple):
    """A mention is `label` when all the conditions hold. Each is tried only where those before it held."""

    name: str
    label: str
    when: Sequence[pl.Expr]
    example: str


class Spans(NamedTuple):
    """Patterns for a length of time, a short and a long one, a date, and any time that lies ahead."""

    duration: str
    short: str
    long: str
    date: str
    later: str


def spans(rules: Rules) -> Spans:
    word = words_in(rules)
    amount = rf"\b(?:\d+|{any_of(rules.counted('digits', 0))}|{rules.words('amounts')})[ -]?(?:[a-z]+ )?"
    duration = rf"{amount}{rules.words('periods')}\b"
    short = rf"{amount}{rules.words('days', 'hours')}\b"
    long = rf"(?:{amount}{rules.words('months')}|\b[2-9]\d {rules.words('days')})\b"
    date = rf"(?:{DATE}|\b\d\d?\.\d\d\b|\[(?:dat|fecha)|{word('days_ahead')})"
    later = rf"(?:{duration}|{short} {word('for_a_while')}|{word('as_of')} (?:[\w-]+[ ']){{0,3}}{date})"
    return Spans(duration, short, long, date, later)


def with_bounds(drugs: pl.DataFrame) -> pl.DataFrame:
    """Adds where the text about each drug `opens` and `closes`: at another drug, if not before."""
    same_note = pl.col("note") == pl.col("note").shift()
    is_new = pl.col("value").ne_missing(pl.col("value").shift()) | ~same_note
    next_drug = pl.when(is_new).then(pl.when(same_note).then(start).otherwise(2**31 - 1)).shift(-1).backward_fill()
    # In `loaded with aspirin and clopidogrel`, both have the same lead.
    apart = (pl.col("sentence") == pl.col("sentence").shift()) & (pl.col("first") - pl.col("last").shift() > 3)
    return drugs.with_columns(
        opens=pl.max_horizontal("sentence_start", start - REACH, pl.when(apart).then(end.shift())),
        closes=pl.min_horizontal(end + ONWARDS, next_drug),
        next_drug=next_drug,
    )


def with_lines(drugs: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    """Adds the `lead` and the `line` of a name within its sentence, and both as the text `around` it."""
    closes, sentence_end = pl.col("closes"), pl.col("sentence_end")
    cut_short = pl.when(closes < sentence_end).then(pl.lit("D")).otherwise(pl.lit(""))
    return drugs.with_columns(
        lead=cut(lower, pl.col("opens"), start), line=cut(lower, end, pl.min_horizontal(closes, sentence_end))
    ).with_columns(
        around=pl.col("lead").str.split(";").list.last()
        + "@"
        + (pl.col("line") + cut_short).str.splitn(";", 2).struct[0]
    )


def says(pattern: str, text: str = "around") -> pl.Expr:
    """In the pattern, @ stands for the drug's name, and D for the next drug's."""
    return pl.col(text).str.contains(across_lines(pattern))


def opens(pattern: str, lower: pl.Series) -> pl.Expr:
    """Whether the sentence up to the name fits, other drugs and all."""
    return cut(lower, pl.col("sentence_start"), start).str.contains(across_lines(pattern))


def words_in(rules: Rules) -> Callable[..., str]:
    def word(*names: WordList) -> str:
        return rf"\b{rules.words(*names)}\b"

    return word


def overrule(drugs: pl.DataFrame, rules: Sequence[LineRule]) -> pl.DataFrame:
    """The first rule that holds sets `said` and `rule`."""
    drugs = drugs.rechunk()
    labels, names = drugs["said"].clone(), drugs["rule"].clone()
    for rule in reversed(rules):
        if (rows := sift(drugs, *rule.when)).len():
            labels.scatter(rows, rule.label)
            names.scatter(rows, rule.name)
    return drugs.with_columns(labels, names)


not_in_use = pl.col("group").is_in(["stopped", "paused"]) & said.is_null()
is_a_remark = (pl.col("value") == "anticoagulant") & (word_number() > 3)  # `Clopidogrel - now anticoagulated`
ends_a_schedule = pl.col("dosed") & (-pl.col("cue_at") - pl.col("last") > 0).fill_null(False)  # `0-1-0`, `0,5`
is_an_item = pl.col("group").is_not_null() & pl.col("dosed")
# In a short note, the story may follow the allergies on their line.
is_in_use = (said.is_in(["active", "described"]) & (pl.col("dosed") | whole_class)).fill_null(False)
is_prescription = (section == "discharge_drugs") & (word_number() <= 2) & pl.col("dosed")
# fmt: off
BY_PLACE = (
    LineRule("someone_elses", "not_given", [pl.col("subject") == "other"], "en: Her son takes [warfarin]."),
    LineRule("under_allergies", "allergy", [section == "allergies", ~is_in_use], "en: Allergies: latex, [aspirin]"),
    LineRule("absent_drug", "not_given", [said.is_null() & ~ends_a_schedule, pl.col("presence") == "absent"],
             "en: [Warfarin]: none."),
    LineRule("printed_text", "considered", [section.is_in(["leaflet", "letterhead", "signature"]), ~is_an_item],
             "en: AF.\n\nPatient information leaflet\nTake [warfarin] at the same time each day."),
    LineRule("old_strength", "earlier", [not_in_use, pl.col("also_listed")],
             "en: New medicines: apixaban 2.5 mg\nStopped medicines: [apixaban] 5 mg"),
    LineRule("prescribed", "active", [pl.col("rule").is_in(["was_considered", "before_a_condition"]), is_prescription],
             "en: Discharge medications:\n[Flecainide] 200 mg if palpitations last"),
    LineRule("in_stopped_group", "stopped", [not_in_use, ~is_a_remark],
             "en: STOP taking these medications\n[aspirin] 81 mg"),
)
# fmt: on
