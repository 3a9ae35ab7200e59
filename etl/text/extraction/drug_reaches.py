"""Where a cue's reach, which is counted in words, goes too far or falls short."""

import polars as pl

from etl.text.assertion.forms import FULL
from etl.text.extraction.drug_lines import NEAR, REACH, LineRule, end, opens, says, spans, words_in
from etl.text.extraction.drug_uses import bare, beside, is_a_noun, is_kept, kind_of_drug
from etl.text.extraction.drugs import dosed, listed, said, section, taken, whole_class
from etl.text.folding import across_lines, cut
from etl.text.names import WordList
from etl.text.rules import Rules
from etl.text.sifting import and_then

# To deny one of these leaves the drug as it is: `anticoagulation has not caused any bleeding`.
UPSETS: tuple[WordList, ...] = ("troubles", "ending", "pause", "will_stop", "changed")
IN_ANOTHERS_BRACKETS = r"mg[^()]*\((?:[a-z]+[ ']){2,}$"
SUPPOSED = ("in_a_condition", "after_a_condition")

rule = pl.col("rule")


def too_far(rules: Rules, lower: pl.Series) -> tuple[LineRule, ...]:
    word = words_in(rules)
    negator = word("negators")
    added_to = opens(rf"{word('adding')} (?:[\w']+ ){{1,3}}{word('onto')} (?:\w+[ '])?$", lower)
    another = word("other_treatments", "drug_stems")
    anothers_verb = and_then(
        says(rf"@.*(?:mg|\().*{another}.*{word('ending', 'pause')}"),
        ~says(rf"{word('ending', 'pause')}.*{another}|{rules.conjunctions} (?:\w+[ '])?{another}", "line"),
    )
    next_line_is_anothers = dosed & says(r"mg[^\n]*\n[^\n]*D$")
    anothers_verb |= and_then(next_line_is_anothers, ~says(word("ending", "pause", "stopped")))
    is_apart = dosed & (pl.col("first") - pl.col("cue_at") > 2)
    is_apart = and_then(is_apart, ~says(rf"{negator}{NEAR}{word('using')}", "lead"))
    untroubled = and_then(
        says(rf"{word('denials')} ?(?:[\w']+ )?{word('troubles')}.*@|{word('missed')}[^:,]*@"),
        ~says(rf"{word('denials', 'negators')} (?:\w\w?[ '])?@|{word('troubles')}.*{negator}.*@"),
    )
    stops_neither = opens(rf"{word('negators', 'denials')} (?:\w+ )?{word(*UPSETS)} (?:[^,;]* )?ni [^,;]*$", lower)
    stops_neither |= opens(rf"{negator} (?:{word('small_words')} )*{word('ending')} [^,;]*$", lower)
    stops_neither |= opens(rf"{word('ending')}.* {word('but')} {negator} (?:{word('articles')}[ '])?$", lower)
    yes_follows = across_lines(rf"^[^?]*\? (?:{FULL} ?)?{word('answer_yes')}")
    is_stated = ~says(r"\?", "line") | cut(lower, end, end + REACH).str.contains(yes_follows)
    stop = word("will_stop")
    never = says(rf"^\W*{stop} [a-z ]*@ {word('never')}")
    # fmt: off
    return (
        LineRule("nothing_added", "active", [said == "not_given", added_to], "en: Do not add aspirin to [apixaban]."),
        LineRule("another_is_stopped", "active", [rule == "was_stopped", anothers_verb],
                 "en: [Apixaban] 5 mg BD (naproxen stopped)."),
        LineRule("never_to_stop", "active", [rule == "stop", never],
                 "nl: Stop uw [bloedverdunner] nooit zelf."),
        LineRule("denies_another_thing", "active", [rule == "no_drug", is_apart | untroubled | stops_neither],
                 "en: No missed [apixaban] doses."),
        LineRule("needs_no_change", "active",
                 [rule == "not_needed",
                  says(rf"{word('changed', 'halting')} (?:\w\w[ ']){{0,2}}(?:{word('articles')}[ '])?@")],
                 "fr: Cela ne nécessite pas d'adaptation de l'[anticoagulant]."),
        LineRule("leaves_on_it", "active",
                 [rule == "before_a_condition", says(word("at_discharge"), "lead"), is_stated],
                 "en: Discharged on [aspirin] pending surgery."),
        LineRule("in_the_pocket", "active",
                 [rule.is_in(["before_a_condition", "consider"]) & (pl.col("concept") == "class_ic") & dosed,
                  says(word("attacks")), (rule != "consider") | says(rf"{word('may')} {word('will_give')} @")],
                 "en: [Flecainide] 200 mg if palpitations last."),
        LineRule("once_it_works", "active",
                 [rule.is_in(["stop", *SUPPOSED]) & (pl.col("concept") == "vka") & beside.eq_missing("heparin"),
                  says(word("once_it", "provided"), "lead")],
                 "en: We stopped the heparin once the [warfarin] was therapeutic."),
        LineRule("once_the_inr_falls", "active",
                 [rule.is_in(["before_a_condition", *SUPPOSED]) & (pl.col("concept") == "doac"),
                  says(rf"{word('once_it')}{NEAR}inr\b")],
                 "nl: Start [Xarelto] zodra de INR onder 2 is."),
        LineRule("course_lies_ahead", "active",
                 [(rule == "formerly") & section.is_in(["conclusion", "plan", "discharge_drugs"]),
                  opens(rf"(?:^|[,:;]|{rules.conjunctions} )\W*{spans(rules).duration} (?:of |de |d')$", lower),
                  ~opens(word("was", "ago", "after_what", "stopped", "ending"), lower)],
                 "en: Plan: six months of [clopidogrel]."),
        LineRule("decided_now", "active",
                 [(rule == "consider") & dosed, says(rf"@.*{word('today')}"),
                  ~says(word("provided", "negators", "was"))],
                 "en: He qualifies for [apixaban] 5 mg BD from today."),
        LineRule("no_condition", "active", [rule.is_in(SUPPOSED), opens(rf"\b{rules.words('no_condition')}", lower)],
                 "nl: Als vervanger kozen wij [apixaban]."),
        LineRule("stop_advised_against", "active",
                 [(said == "stopped") & ~listed,
                  says(rf"{word('against')}(?:{NEAR}{stop}{NEAR}@|{NEAR}@ (?:\w+ )?{stop})")],
                 "nl: Ik raad hem af zijn [Lixiana] te stoppen."),
    )
    # fmt: on


def too_short(rules: Rules, lower: pl.Series) -> tuple[LineRule, ...]:
    word = words_in(rules)
    small, negator = word("small_words"), word("negators")
    an_aside = word("when", "ago", "because", "stop_tails", "small_words", "amounts", "digits")
    stops = rf"(?:^\W*|{word('subjects')} )(?:{small} )*{word('ending')},? {an_aside}.*{word('articles')}[ ']$"
    breaks_off = word("negators", "joiners", "using", "was", "other_treatments", "drug_stems", "provided") + "|[:;(]"
    article, stop = rf"(?:{word('articles')}[ '])?", word("ending", "heading_stopped")
    item = rf"(?:[\w'-]+ ){{0,5}}[\w'-]+(?: \([^()]*\))?(?:,| {rules.conjunctions}|,? {word('likewise')}) "
    verb = rf"(?:(?:^|[;:,]|{word('subjects', 'but')} )\W*(?:{small}[ '])*{stop} (?:{small} )*|{stop} ?: )"
    heads_a_series = opens(rf"{verb}(?:{item})*{article}$", lower)
    its_treatment = rf"(?:{article}{word('heading_drugs')} {word('by_means_of')} )?"
    ends_an_item = says(rf"@(?:\s*$|[.,;]| \(| {rules.conjunctions} )")
    goes_elsewhere = opens(rf"{stop}.*{word('using', 'goes_on', 'dose_to', 'because')}|{negator}{NEAR}{stop}", lower)
    # fmt: off
    return (
        LineRule("in_a_stopped_series", "stopped",
                 [said.is_null() & ~dosed, opens(stop, lower), heads_a_series,
                  ends_an_item & ~goes_elsewhere],
                 "en: We ceased her statin, the metformin (for diabetes) and [Xarelto]."),
        LineRule("object_of_a_stop", "stopped",
                 [said.is_null() | rule.is_in(["on_it", "therapy_with"]), says(word("ending"), "lead"),
                  opens(rf"{verb}(?:{word('when')} )?{its_treatment}{article}$", lower),
                  ~says(rf"{word('onto')}[ ']{article}@|{negator}{NEAR}{stop}|{word('provided', 'will_be')}")],
                 "es: Se interrumpe de forma indefinida el tratamiento con [dabigatrán]."),
        LineRule("only_if", "considered",
                 [taken & (whole_class | (rule == "takes")) & ~dosed,
                  opens(rf"(?:^|[;:])\W*{word('suppose')}[^;]*$", lower),
                  ~is_kept(rules)],
                 "en: Were AF to show, this is exchanged for a [DOAC]."),
        LineRule("remark_on_another", "considered",
                 [taken & ~dosed & (section == "discharge_drugs"),
                  opens(rf"{IN_ANOTHERS_BRACKETS}|\({word('formerly')} $", lower), ~is_kept(rules)],
                 "en: Discharge medications:\nOmeprazole 20 mg (was for [aspirin])"),
        LineRule("class_denied", "not_given",
                 [taken & kind_of_drug & ~dosed & rule.ne_missing("stop_is_unwise"),
                  says(rf"@(?:[ ']{small}){{0,3}} {negator}"), is_a_noun(rules, lower),
                  ~says(rf"@.*{negator}.*{word(*UPSETS)}|{word('halting', 'will_stop')}{NEAR}@")],
                 "en: He is young and [anticoagulation] is not called for."),
        LineRule("stopped_likewise", "stopped",
                 [bare, says(rf"{word('likewise')}[ ']?(?:{word('articles')}[ '])?@"),
                  opens(rf"{stop}[^;:]*{word('likewise')}", lower),
                  ~opens(rf"{word('using', 'goes_on', 'will_be', 'provided')}|{negator}{NEAR}{stop}", lower)],
                 "en: Digoxin was stopped in May, as was the [apixaban]."),
        LineRule("stopped_some_words_before", "stopped",
                 [bare & beside.is_null(), says(word("ending"), "lead"), says(stops, "lead"),
                  ~says(breaks_off, "lead")],
                 "nl: Hij stopte vorige maand op eigen initiatief met [Xarelto] 20 mg."),
    )
    # fmt: on
