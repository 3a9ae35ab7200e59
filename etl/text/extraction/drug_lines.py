"""What a drug's line says of its route and time, and what its place in the letter says. These overrule its cues."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.extraction.dose_words import DATE
from etl.text.folding import across_lines, cut, for_folded_text
from etl.text.names import WordList
from etl.text.rules import Rules, any_of

REACH = 160  # Characters on each side of the name.
said, section, start, end = pl.col("said"), pl.col("section"), pl.col("start"), pl.col("end")
listed = section.is_in(["discharge_drugs", "home_drugs", "drugs"]) | pl.col("group").is_not_null()


class LineRule(NamedTuple):
    """A mention is `label` when all the conditions hold. Each is tried only where those before it held."""

    name: str
    label: str
    when: Sequence[pl.Expr]
    example: str


def with_bounds(drugs: pl.DataFrame) -> pl.DataFrame:
    """Adds where the text about each drug `opens` and `closes`: at another drug, if not before."""
    same_note = pl.col("note") == pl.col("note").shift()
    is_new = pl.col("value").ne_missing(pl.col("value").shift()) | ~same_note
    next_drug = pl.when(is_new).then(pl.when(same_note).then(start).otherwise(2**31 - 1)).shift(-1).backward_fill()
    # In `loaded with aspirin and clopidogrel`, both have the same lead.
    apart = (pl.col("sentence") == pl.col("sentence").shift()) & (pl.col("first") - pl.col("last").shift() > 3)
    return drugs.with_columns(
        opens=pl.max_horizontal("sentence_start", start - REACH, pl.when(apart).then(end.shift())),
        closes=pl.min_horizontal(end + REACH, next_drug),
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


def words_in(rules: Rules) -> Callable[..., str]:
    def word(*names: WordList) -> str:
        return rf"\b{rules.words(*names)}\b"

    return word


def overrule(drugs: pl.DataFrame, rules: Sequence[LineRule]) -> pl.DataFrame:
    """The first rule that holds sets `said` and `rule`."""
    labels, names = drugs["said"].clone(), drugs["rule"].clone()
    used = {name for rule in rules for condition in rule.when for name in condition.meta.root_names()}
    numbered = drugs.select(*used).with_row_index("row")
    for rule in reversed(rules):
        found = numbered
        for condition in rule.when:
            found = found.filter(condition) if found.height else found
        labels.scatter(found["row"], rule.label)
        names.scatter(found["row"], rule.name)
    return drugs.with_columns(labels, names)


taken = said.is_null() | said.is_in(["active", "described", "harmed"])
not_in_use = pl.col("group").is_in(["stopped", "paused"]) & said.is_null()
is_a_remark = (pl.col("value") == "anticoagulant") & (word_number() > 3)  # `Clopidogrel - now anticoagulated`
is_prescription = (section == "discharge_drugs") & (word_number() <= 2) & pl.col("dosed")
# fmt: off
BY_PLACE = (
    LineRule("someone_elses", "not_given", [pl.col("subject") == "other"], "en: Her son takes [warfarin]."),
    LineRule("under_allergies", "allergy", [section == "allergies"], "en: Allergies: latex, [aspirin]"),
    LineRule("absent_drug", "not_given", [said.is_null(), pl.col("presence") == "absent"], "en: [Warfarin]: none."),
    LineRule("printed_text", "considered", [section.is_in(["leaflet", "letterhead", "signature"])],
             "en: AF.\n\nPatient information leaflet\nTake [warfarin] at the same time each day."),
    LineRule("old_strength", "earlier", [not_in_use, pl.col("also_listed")],
             "en: New medicines: apixaban 2.5 mg\nStopped medicines: [apixaban] 5 mg"),
    LineRule("prescribed", "active", [pl.col("rule").is_in(["was_considered", "before_a_condition"]), is_prescription],
             "en: Discharge medications:\n[Flecainide] 200 mg if palpitations last"),
    LineRule("in_stopped_group", "stopped", [not_in_use, ~is_a_remark],
             "en: STOP taking these medications\n[aspirin] 81 mg"),
)
# fmt: on


def line_rules(rules: Rules, lower: pl.Series, oral: pl.Expr) -> tuple[LineRule, ...]:
    word = words_in(rules)
    amount = rf"\b(?:\d+|{any_of(rules.counted('digits', 0))}|{rules.words('amounts')})[ -]?(?:[a-z]+ )?"
    duration = rf"{amount}{rules.words('periods')}\b"
    short = rf"{amount}(?:{rules.words('days')}|{rules.words('hours')})\b"
    long = rf"(?:{amount}{rules.words('months')}|\b[2-9]\d {rules.words('days')})\b"
    date = rf"(?:{DATE}|\b\d\d?\.\d\d\b|\[(?:dat|fecha)|{word('days_ahead')})"
    near = r"[\s(:@-]*(?:[\w.,/]*\w[\s(:@'-]+){0,3}"
    stop, later = word("will_stop"), rf"(?:{duration}|{short} {word('for_a_while')}|{word('as_of')} (?:\w+ )?{date})"

    stopped, ago, goes_on = said == "stopped", says(word("ago")), says(word("goes_on"))
    ends_later = says(rf"{stop}{near}{later}|{later}[^;.]{{0,50}}{stop}") & ~says(rf"{stop} @ {rules.conjunctions} ")
    ends_later |= says(rf"; ?{stop}{near}{later}", "line")
    verdict = says(rf"(?:[,;:|(>-]|\s\s) ?{word('stopped')} ?(?:$|[.,;()|:-]|\d|{word('stop_tails')})", "line")
    own_verdict = (pl.col("closes") >= pl.col("sentence_end")) | ~says(rf"{word('stopped')}[\s:]*$", "line")
    an_end = rf"{short}|{word('until')} (?:\w+ ){{0,2}}{date}|{word('for_a_while')}"
    has_an_end, follows = says(an_end), cut(lower, end, pl.col("closes")).str
    pause_ends = follows.contains(across_lines(an_end)) & ~follows.contains(across_lines(word("open_ended")))
    opening = cut(lower, pl.col("sentence_start"), start).str
    added_to = opening.contains(across_lines(rf"{word('adding')} (?:[\w']+ ){{1,3}}{word('onto')} (?:\w+[ '])?$"))
    asks = opening.contains(across_lines(rf"^[^a-z]*(?:{word('asks_use')}[ '-]*)*(?:[a-z]+ ?\([a-z, ]*)?$"))
    no = rf"^(?:[a-z, (]*\))? ?[?:] *(?:n|{word('answer_no')})[ \t]*(?:$|[\r\n.,;])"
    answered_no = cut(lower, end, end + REACH // 2).str.contains(for_folded_text(no))
    restart, provided = word("will_restart"), word("provided")
    restarts = follows.contains(across_lines(rf"{restart}{near}(?:{date}|{short})|(?:{date}|{short}){near}{restart}"))
    proviso = rf"(?:{word('open_ended')}|{provided})"
    undecided = follows.contains(across_lines(rf"{restart}[^.]*{proviso}|{proviso}[^.]*{restart}"))
    waits = says(rf"{restart} @ {word('until')} (?:[^ ]+ ){{0,2}}\(?(?:{date}|{short})")
    stops_if = says(rf"(?:{stop}{near}@|@{near}{stop}){near}{provided}")
    stops_if |= opening.contains(across_lines(rf"^\W*{word('suppose')}[^;]*$"))
    open_ended, repeats = says(word("open_ended")), says(rf"(?:/|{word('every')}) ?{short}")
    once_given = says(rf"@ {word('after_what')} {short}")  # `After two days` is not how long a pause lasts.
    in_hospital = says(rf"{word('in_hospital')}[^,.;]{{0,40}}@|@[^,;]{{0,45}}{word('in_hospital')}")
    regular = says(rf"@.*(?:{word('by_mouth')}|{word('twice_daily')}|\d.*{word('daily')}(?:$|[^ ]| \D))")
    after_a_course = says(rf"{long}[^@]{{0,20}}{word('then')}[^,.]{{0,40}}@")
    after_a_year = cut(lower, (start - 80).clip(0), start).str.contains(across_lines(r"(?:^|[\s(])(?:19|20)\d\d\b"))
    # `Anticoagulated` says that it is so. `Anticoagulation` only names the subject.
    is_a_noun = ~cut(lower, start, end).str.contains(across_lines(word("treated")))
    kind_of_drug = pl.col("value").is_in(["anticoagulant", "antiplatelet", "doac", "vka"]) & ~pl.col("is_named")
    in_prose = says(r"(?:[a-z]+ ){4}@|@(?: [a-z]+){4}")
    in_passing = in_prose & ~pl.col("dosed") & ~goes_on & ~regular & ~says(rf"@ {word('until')}|{later}")
    in_passing &= ~says(f"{word('heading_drugs')}|{word('tablets')}")
    # fmt: off
    return (
        LineRule("vascular_dose", "vascular_dose", [pl.col("strength") == 2.5, pl.col("value") == "rivaroxaban"],
                 "en: [Rivaroxaban] 2.5 mg twice daily"),
        LineRule("asked_and_denied", "not_given", [taken, answered_no, asks],
                 "en: Taking an [antiplatelet]? No"),
        LineRule("nothing_added", "active", [said == "not_given", added_to], "en: Do not add aspirin to [apixaban]."),
        LineRule("stopped_for_good", "stopped", [said == "paused", says(word("for_good"))],
                 "en: [Sotalol] was stopped for good. The diuretic was resumed."),
        LineRule("restart_is_set", "paused", [stopped | (taken & verdict), (restarts & ~undecided & ~ago) | waits],
                 "en: Do not restart [apixaban] until Friday."),
        LineRule("struck_out", "stopped", [taken, verdict, own_verdict, ~ends_later | ago],
                 "en: [Warfarin] 5 mg daily, stopped."),
        LineRule("replaced", "stopped", [taken, says(r"@(?: [\d.,]+ ?mg)? ?[-=]*> ?D")], "en: [Aspirin] -> apixaban"),
        LineRule("stops_later", "active", [stopped, says(stop), ends_later, ~(ago | open_ended | says(word("had_to")))],
                 "en: Stop [amiodarone] in 3 months."),
        LineRule("stops_in_time", "active", [stopped, pl.col("rule") == "stop",
                 opening.contains(across_lines(rf"^\W*{word('as_of_later')}[^.]{{0,30}}{stop}"))],
                 "en: From June: stop [clopidogrel]."),
        LineRule("new_strength", "active", [stopped, says(rf"@.*{word('changed')} {word('dose_to')} [\d.,x ]+mg[^D]*$")],
                 "en: [Apixaban] 5 mg changed to 2.5 mg."),
        LineRule("stops_if", "active", [stopped, stops_if, ~says(restart)], "en: Stop [apixaban] if you bleed."),
        LineRule("short_pause", "paused",
                 [stopped, says(word("pause")), has_an_end, ~(ago | open_ended | repeats | once_given)],
                 "en: Two doses of [warfarin] were held."),
        LineRule("paused_until", "paused", [stopped & (pl.col("group") == "paused"), pause_ends],
                 "en: PAUSE taking these medications\n[apixaban] 5 mg. Wait to take this until Friday."),
        LineRule("single_dose", "dropped", [taken & ~oral & ~listed, in_hospital, ~regular & ~goes_on],
                 "en: She converted after [flecainide] 150 mg IV."),
        LineRule("days_of_the_stay", "dropped", [taken & ~oral & ~listed, says(rf"@[^,;]{{0,50}}{word('stay_days')}"),
                 ~goes_on], "en: [Aspirin] 300 mg daily from day 1 to day 5."),
        LineRule("starts_later", "considered", [taken & ~oral, says(word("then"), "lead"), after_a_course],
                 "en: Apixaban for 3 months, then [aspirin]."),
        LineRule("finished_course", "earlier", [taken & (section == "history"), after_a_year, ~goes_on,
                 says(rf"@{near}{duration}|{duration}{near}@")], "en: PMH: 2011 DVT. [Warfarin] for 6 months."),
        LineRule("named_in_passing", "considered", [said.is_null() & ~listed & ~oral, in_passing],
                 "en: One of the things left is [sotalol]."),
        LineRule("never_prescribed", "considered",
                 [said.is_null() & ~listed & pl.col("never_dosed") & (section != "history"), ~goes_on & ~regular,
                  says(r"(?:[a-z]+,? ){5}@|@(?:,? [a-z]+){6}") & ~says("[0-9]")],
                 "en: Ramipril 5 mg. His wife asked why he does not get the same [Eliquis] as she does."),
        LineRule("means_heparin", "dropped", [said.is_null() & kind_of_drug, pl.col("after_heparin"),
                 ~says(word("then", "until"), "lead")], "en: Dalteparin 5000 units, our choice of [anticoagulant]."),
        LineRule("only_named", "considered", [said.is_null() & ~listed & kind_of_drug, is_a_noun, ~goes_on, in_prose],
                 "en: [Anticoagulation] is a matter for her own doctor."),
    )
    # fmt: on
