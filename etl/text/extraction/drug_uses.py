"""Whether a drug that nothing stops is taken: it may be given only in hospital, come later, or merely be named.

There are endless ways to say that a drug is not taken, and few to prescribe it. So prose that has no known cue and no
dose is no prescription.
"""

import polars as pl

from etl.text.extraction.drug_lines import NEAR, REACH, LineRule, end, opens, says, spans, start, words_in
from etl.text.extraction.drugs import dosed, listed, oral, said, section, taken, value, whole_class
from etl.text.folding import across_lines, cut
from etl.text.rules import Rules

LOAD = "(?:300|324|450|500|600|900) ?mg"
LOADING_DOSE = rf"@[ (]*{LOAD}|\b{LOAD} [a-z' ]{{0,9}}@"
SEVERAL_AT_FIRST = r"\b(?:triple|trith|dual|dobl|doubl|dubbel|dapt)"  # What follows such a course was part of it.
TWO_YEARS = r"@[ (,]+(?:[a-z]+ )?20[0-2]\d ?(?:-|[a-z]{1,5}) ?20[0-2]\d"

beside = pl.col("beside")  # The class of the drug before it in its sentence.
dose_follows = pl.col("dose_follows")
bare = said.is_null() & ~listed
kind_of_drug = value.is_in(["anticoagulant", "antiplatelet", "p2y12_inhibitor", "doac", "vka"]) & ~pl.col("is_named")
# Letters leave out the dose of a vitamin K antagonist, and that of any drug in the history.
is_undosed = pl.col("never_dosed") & (section != "history")
lacks_its_dose = is_undosed & ~whole_class & (pl.col("concept") != "vka")


def is_kept(rules: Rules) -> pl.Expr:
    word = words_in(rules)
    return says(word("goes_on")) & ~says(rf"{word('negators')} (?:\w+ ){{0,2}}{word('goes_on')}")


def is_a_noun(rules: Rules, lower: pl.Series) -> pl.Expr:
    """`Anticoagulated` says that it is so. `Anticoagulation` only names the subject."""
    return ~cut(lower, start, end).str.contains(across_lines(words_in(rules)("treated")))


def use_rules(rules: Rules, lower: pl.Series) -> tuple[LineRule, ...]:
    word, (duration, _, long, _, later) = words_in(rules), spans(rules)
    goes_on = is_kept(rules)
    in_prose = says(r"(?:[a-z]+[ ']){4}@|@(?:[ '][a-z]+){4}")
    in_hospital = says(rf"{word('in_hospital')}[^,.;]{{0,40}}@|@[^,;]{{0,45}}{word('in_hospital')}")
    regular = says(
        rf"@.*(?:{word('by_mouth', 'twice_daily')}|\d.*{word('daily')}(?:$|[^ ]| \D)|[a-z] {word('daily')} \d+ ?mg)"
        rf"|@.*(?:{word('swallows', 'will_be')}{NEAR}{long}|{long} {word('swallows')})"
        rf"|@.*{word('then')}.*\b[12]00\b"
    )
    repeats = says(
        word("times", "every", "daily", "twice_daily", "morning", "noon", "evening", "then", "provided")
        + r"|\d-\d|/|t\.?[id]\.?[ds]"
    )
    dose_stays = dose_follows & cut(lower, end, pl.col("closes")).str.contains(
        across_lines(rf"mg ?{word('daily', 'twice_daily', 'every')}|{word('goes_on')}{NEAR}[\d.,]+ ?mg")
    )
    in_its_clause = rf"{word('goes_on')}[^,]*@|@[^,]*(?:, {word('joiners')}[^,]*)?{word('goes_on')}"
    rest = cut(lower, end, pl.col("sentence_end")).str
    both_go_on = says(rf"@ {rules.conjunctions} D") & rest.contains(across_lines(word("goes_on")))
    both_go_on &= ~rest.contains(across_lines(word("negators", "was")))
    no_more = word("no_more")
    prescribes = says(rf"{word('heading_drugs', 'tablets', 'swallows')}|@ {word('alone')}|@ {word('until')}|{later}")
    is_denied = says(rf"{word('negators')}.*@|@{NEAR}{word('negators')}|{word('against')}")
    is_prescribed = ((goes_on | regular | prescribes) & ~is_denied) | dose_follows
    is_prescribed |= says(rf"{word('onto')} (?:{word('articles')}[ '])?@") & opens(word("adding"), lower)
    # Where no anticoagulant is taken, an antiplatelet that is named at all is usually taken.
    is_the_only_cover = ~pl.col("names_an_oral") & (pl.col("concept") == "antiplatelet") & ~whole_class
    is_the_only_cover &= ~says(word("negators", "denials", "was", "provided", "against"))
    after_a_course = says(rf"{long}[^@]{{0,20}}{word('then')}[^,.]{{0,40}}@")
    above = cut(lower, (start - REACH).clip(0), start).str
    after_a_course |= (
        (pl.col("concept") == "antiplatelet")
        & ~says(word("was"))
        & above.contains(across_lines(rf"(?:{long}[^.]*mg|mg[^.]*{long})[^.]*[.,] {word('then')}[^.;]*$"))
    )
    is_specified = says(rf"\d|{duration} (?:\w\w )?@|@ (?:\w+ )?{word('alone')}|{word('in_its_place')}")
    after_a_year = cut(lower, (start - 80).clip(0), start).str.contains(across_lines(r"(?:^|[\s(])(?:19|20)\d\d\b"))
    # fmt: off
    return (
        LineRule("may_be_a_beta_blocker", "considered", [taken & (value == "antiarrhythmic")],
                 "en: She takes an [antiarrhythmic]."),
        LineRule("single_dose", "dropped",
                 [taken & ~oral & ~listed & pl.col("rule").ne_missing("chose") & (value != "dofetilide"), in_hospital,
                  ~regular & ~goes_on & ~dose_stays & ~both_go_on],
                 "en: She converted after [flecainide] 150 mg IV."),
        LineRule("loading_dose", "dropped", [taken & ~oral & ~listed & dosed, says(LOADING_DOSE), ~repeats & ~goes_on],
                 "en: We gave fluids and [flecainide] 300 mg."),
        LineRule("days_of_the_stay", "dropped",
                 [taken & ~oral & ~listed & (section != "plan"),
                  says(rf"@[^,;]{{0,50}}{word('stay_days')}"), ~goes_on],
                 "en: [Aspirin] 300 mg daily from day 1 to day 5."),
        LineRule("first_days_only", "dropped",
                 [said.is_null() & listed & ~oral & ~dosed, says(rf"@ {word('was')} .*{word('at_first')}"), ~goes_on],
                 "en: Discharge medications:\nRamipril 5 mg\n[Aspirin] was for the first two days."),
        LineRule("until_anticoagulated", "dropped",
                 [taken & ~listed & (pl.col("concept") == "antiplatelet") & pl.col("oral_follows"),
                  says(rf"{word('at_first')}|@.*{word('until')} D"), ~goes_on & ~says(word("will_be"))],
                 "en: [Aspirin] 300 mg daily was the initial treatment. She now takes edoxaban."),
        LineRule("last_dose_taken", "stopped",
                 [taken & ~oral, says(rf"{word('last_dose')}{NEAR}@|@.*{word('last_dose')} {word('days')}"),
                  says(word("today"))],
                 "en: This morning's was her last tablet of [clopidogrel] 75 mg."),
        LineRule("starts_later", "considered", [taken & ~oral, says(word("then"), "lead"), after_a_course,
                 ~opens(SEVERAL_AT_FIRST, lower)],
                 "en: Apixaban for 3 months, then [aspirin]."),
        LineRule("starts_in_weeks", "considered",
                 [taken & ~oral & ~listed, says(word("will_be")), says(rf"{word('within')}[ ']{long}"),
                  says(rf"{word('will_be')}{NEAR}{word('heading_new', 'using')}"),
                  ~says(word("will_stop", "ending", "goes_on"))],
                 "en: [Amiodarone] will be started in three weeks."),
        LineRule("finished_course", "earlier", [taken & ((section == "history") | (is_undosed & ~listed)),
                 after_a_year, ~goes_on,
                 says(rf"@{NEAR}{duration}|{duration}{NEAR}@")], "en: PMH: 2011 DVT. [Warfarin] for 6 months."),
        LineRule("between_two_years", "earlier", [bare & (pl.col("time") == "past"), says(TWO_YEARS), ~goes_on],
                 "en: [Amiodarone] (2019-2021)."),
        LineRule("labelled_as_past", "earlier",
                 [bare & ~oral, opens(rf"^[^:.]{{0,30}}{word('tried')}[^:.]{{0,30}}:[^:]*$", lower), ~goes_on],
                 "en: Failed so far: [flecainide] 100 mg."),
        LineRule("no_more_use", "stopped",
                 [bare & ~oral & ~dosed, says(rf"@[^,;:]*{no_more}|{no_more}[^,;:]*@"), ~says(word("goes_on"))],
                 "en: [Amiodarone] is pointless now."),
        LineRule("named_in_passing", "considered",
                 [bare & ~oral & ~dosed, in_prose | says(rf"@{NEAR}{word('negators')}|{word('against')}"),
                  ~is_prescribed & ~is_the_only_cover],
                 "en: One of the things left is [sotalol]."),
        LineRule("never_prescribed", "considered",
                 [bare & lacks_its_dose & ~(oral & beside.eq_missing("vka")),
                  says(r"(?:[a-z]+[ ']){3}@|@(?:,?[ '][a-z]+){5}"),
                  ~(goes_on | regular | is_specified)],
                 "en: Ramipril 5 mg. We went through the list and struck the [Eliquis] from it."),
        LineRule("beneath_the_list", "considered",
                 [said.is_null() & (section == "discharge_drugs") & is_undosed, says(r"(?:[a-z]+[ '-]){4}@"),
                  ~(goes_on | says(word("heading_drugs", "heading_continued")))],
                 "en: Discharge medications:\nRamipril 5 mg\nMetal valves are the ones needing [warfarin]."),
        LineRule("failed_before", "earlier",
                 [taken & ~oral & lacks_its_dose, says(rf"{word('despite')}{NEAR}@"), ~goes_on],
                 "en: Ramipril 5 mg. The flutter came back despite [dronedarone]."),
        LineRule("means_heparin", "dropped",
                 [said.is_null() & kind_of_drug & (beside == "heparin"),
                  ~says(rf"{word('then', 'until')}|^-$", "lead")],
                 "en: Dalteparin 5000 units, our choice of [anticoagulant]."),
        LineRule("only_named", "considered",
                 [bare & kind_of_drug, is_a_noun(rules, lower), ~(goes_on & says(in_its_clause)),
                  ~says(rf"(?:^|:)\W*(?:{word('possessives')} @|@ {duration})"),
                  in_prose | is_undosed | says(r"(?:[a-z]+[ ']){3}@")],
                 "en: [Anticoagulation] is a matter for her own doctor."),
    )
    # fmt: on
