"""What a drug's line says of its route and time, and what its place in the letter says. These overrule its cues."""

from typing import NamedTuple

import polars as pl

from etl.text.extraction.doses import DATE
from etl.text.folding import across_lines, cut
from etl.text.names import WordList
from etl.text.rules import Rules, any_of

REACH = 200  # Characters on each side of the name.
said, section = pl.col("said"), pl.col("section")


class LineRule(NamedTuple):
    name: str
    label: str
    when: pl.Expr
    example: str


def with_lines(drugs: pl.DataFrame, lower: pl.Series, wanted: pl.Expr) -> pl.DataFrame:
    """Adds the `lead` and `line` around a name, within its sentence, and what `follows` it, also beyond.

    All end at another drug.
    """
    start, end, note = pl.col("start"), pl.col("end"), pl.col("note")
    is_new = pl.col("value").ne_missing(pl.col("value").shift()) | (note != note.shift())
    next_drug = pl.when(is_new).then(pl.when(note == note.shift()).then(start).otherwise(2**31 - 1)).shift(-1)
    # In `loaded with aspirin and clopidogrel`, both have the same lead.
    apart = (pl.col("sentence") == pl.col("sentence").shift()) & (pl.col("first") - pl.col("last").shift() > 3)
    last_drug = pl.when(apart).then(end.shift())
    drugs = drugs.with_columns(
        opens=pl.when(wanted).then(pl.max_horizontal("sentence_start", start - REACH, last_drug)),
        closes=pl.when(wanted).then(pl.min_horizontal(end + REACH, next_drug.backward_fill())),
    )
    line_end = pl.col("closes").clip(upper_bound="sentence_end")
    line = cut(lower, end, line_end).str.replace_all(r"[\r\n]+([^ \r\n])", " $1")
    cut_short = pl.when(pl.col("closes") < pl.col("sentence_end")).then(pl.lit("D")).otherwise(pl.lit(""))
    return drugs.with_columns(lead=cut(lower, pl.col("opens"), start), line=line).with_columns(
        follows=pl.col("line") + cut(lower, line_end, pl.col("closes")),
        around=pl.col("lead").str.replace("(?s).*;", "")
        + "@"
        + (pl.col("line") + cut_short).str.replace("(?s);.*", ""),
        before=cut(lower, pl.when(wanted & (section == "history")).then((start - 80).clip(0)), start),
        name=cut(lower, pl.when(wanted).then(start), end),
    )


def says(pattern: str) -> pl.Expr:
    """In the pattern, @ stands for the drug's name, and D for the next drug's."""
    return pl.col("around").str.contains(across_lines(pattern))


def line_rules(rules: Rules, oral: pl.Expr) -> tuple[LineRule, ...]:
    """The first that holds decides."""

    def word(name: WordList) -> str:
        return rf"\b{rules.words(name)}\b"

    amount = rf"\b(?:\d+|{any_of(rules.counted('digits', 0))}|{rules.words('amounts')})[ -]?(?:[a-z]+ )?"
    duration = rf"{amount}{rules.words('periods')}\b"
    short = rf"{amount}(?:{rules.words('days')}|{rules.words('hours')})\b"
    date = rf"(?:{DATE}|\b\d\d?\.\d\d\b|\[dat|\[fecha|{word('days_ahead')})"
    near = r"[\s(:@-]*(?:[\w.,/]*\w[\s(:@-]+){0,3}"
    stop, later = word("will_stop"), rf"(?:{duration}|{word('as_of')} (?:\w+ )?{date})"
    ends_later = says(rf"{stop}{near}{later}|{later}[^;.]{{0,50}}{stop}") & ~says(
        rf"{word('ago')}|{stop} @ {rules.conjunctions} "
    )
    verdict = says(rf"@.*(?:[,:|(>-]|\s\s) ?{word('stopped')} ?(?:$|[.,()|:-]|\d|{word('stop_tails')})")
    has_an_end = says(rf"{short}|{word('until')} (?:\w+ ){{0,2}}{date}|{word('for_a_procedure')}")
    open_ended = says(word("open_ended"))
    once = says(rf"{word('in_hospital')}[^,.;]{{0,40}}@|@[^,;]{{0,45}}{word('in_hospital')}")
    goes_on = says(
        rf"@.*(?:{word('by_mouth')}|{word('twice_daily')}|{word('daily')}|{word('goes_on')})|{word('goes_on')}[^,]*@"
    )
    weeks = rf"(?:{amount}{rules.words('months')}|\b[2-9]\d {rules.words('days')})\b"
    after_a_course = says(rf"{weeks}[^@]{{0,20}}{word('then')}[^,.]{{0,40}}@")
    has_a_length = says(rf"@{near}{duration}|{duration}{near}@")
    years_ago, kept = pl.col("before").str.contains(across_lines(r"(?:^|[\s(])(?:19|20)\d\d\b")), says(word("goes_on"))
    # `Anticoagulated` says that it is so. `Anticoagulation` only names the subject.
    kind_of_drug = pl.col("value").is_in(["anticoagulant", "antiplatelet", "doac", "vka"]) & ~pl.col("is_named")
    kind_of_drug &= ~pl.col("name").str.contains(across_lines(word("treated")))
    in_prose = says(r"(?:[a-z]+ ){4}@|@(?: [a-z]+){4}") & ~kept
    listed = section.is_in(["discharge_drugs", "home_drugs", "drugs"])
    taken = said.is_null() | said.is_in(["active", "described", "harmed"])
    # fmt: off
    return (
        LineRule("someone_elses", "not_given", pl.col("subject") == "other", "en: Her son takes [warfarin]."),
        LineRule("under_allergies", "allergy", section == "allergies", "en: Allergies: latex, [aspirin]"),
        LineRule("vascular_dose", "vascular_dose", (pl.col("value") == "rivaroxaban") & (pl.col("strength") == 2.5),
                 "en: [Rivaroxaban] 2.5 mg twice daily"),
        LineRule("absent_drug", "not_given", said.is_null() & (pl.col("presence") == "absent"),
                 "en: [Warfarin]: none."),
        LineRule("struck_out", "stopped", taken & verdict & ~ends_later, "en: [Warfarin] 5 mg daily, stopped."),
        LineRule("stops_later", "active", (said == "stopped") & ends_later & ~open_ended,
                 "en: Stop [amiodarone] in 3 months."),
        LineRule("short_pause", "paused", (said == "stopped") & says(word("pause")) & has_an_end & ~open_ended,
                 "en: Two doses of [warfarin] were held."),
        LineRule("single_dose", "dropped", taken & ~oral & ~listed & once & ~goes_on,
                 "en: She converted after [flecainide] 150 mg IV."),
        LineRule("starts_later", "considered", taken & ~oral & after_a_course,
                 "en: Apixaban for 3 months, then [aspirin]."),
        LineRule("finished_course", "earlier", taken & years_ago & has_a_length & ~kept,
                 "en: PMH: 2011 DVT. [Warfarin] for 6 months."),
        LineRule("only_named", "considered", said.is_null() & ~listed & kind_of_drug & in_prose,
                 "en: [Anticoagulation] is a matter for her own doctor."),
    )
    # fmt: on
