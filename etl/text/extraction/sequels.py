"""What is said of a drug further on, where its name is not repeated: `... had no effect and was withdrawn`.

Such a verb has no subject or object of its own, so only small words stand around it. Those are few in any language,
which lets a verb's stem do where the cues need a whole phrase. As for a dose, the words first become capital letters.
"""

import polars as pl

from etl.text.extraction.drug_lines import NEAR, LineRule, end, says, words_in
from etl.text.extraction.drugs import (
    ANTIARRHYTHMICS,
    ORAL_ANTICOAGULANTS,
    dosed,
    listed,
    said,
    taken,
    value,
    whole_class,
)
from etl.text.folding import across_lines, cut, with_common_openings
from etl.text.frames import only_where
from etl.text.names import WordList
from etl.text.rules import Rules
from etl.text.sifting import and_then, meets

SYMBOLS: dict[WordList, str] = {
    "other_treatments": "Z",
    "ending": "E",
    "will_restart": "R",
    "again": "A",
    "negators": "N",
    "when": "D",
    "using": "U",
    "pronouns": "P",
    "subjects": "W",
    "small_words": " ",
    "joiners": "J",
    "because": "B",
    "stop_tails": "T",
}
REACH = 400  # Characters.
IN_SENTENCE = r"(?:[^.;]|\.\d)*"
SMALL = r"[\s'PWDA-]*"
LEAD_IN = rf"{SMALL}(?:B(?:[\s'-]+\w+){{1,4}}{SMALL})?"  # `because of the long QT`
NO_OBJECT = rf"{SMALL}(?:$|[.,;)DTBJ]|: [a-zA-Z ]{{12}})"
RESUMED = rf"(?:R|A{SMALL}U|U{SMALL}A)"
UNUSED = rf"N{SMALL}[UR]"
NOT_ENDED = rf"^(?:[^N]*[^NE\s])?\s*R|^{IN_SENTENCE}N{SMALL}E|P\s+E[^.,;J]*N"
ENDS_IN_SENTENCE = rf"^[^.;Z]*E{NO_OBJECT}"
NO_STOP_WEIGHED = (
    "single_dose",
    "takes",
    "restart",
    "is_taken",
    "chose",
    "on_it",
    "harmed_on",
    "therapy_with",
    "named_in_passing",
)

RHYTHM_DRUGS = (*ANTIARRHYTHMICS, "beta_blocker", "rate_calcium_blocker", "digoxin")

rule, next_class = pl.col("rule"), pl.col("next_class")
is_subject = said.is_null() | rule.is_in(NO_STOP_WEIGHED).fill_null(False)
is_unprescribed, is_back = rule.is_in(["never_prescribed", "beneath_the_list"]), said.is_in(["paused", "resumed"])
has_a_rival = (
    pl.when(pl.col("concept").is_in(ANTIARRHYTHMICS))
    .then(next_class.is_in(RHYTHM_DRUGS))
    .otherwise(next_class.is_in([*ORAL_ANTICOAGULANTS, "antiplatelet"]))
)


def with_sequels(drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds the `sequel` up to the next drug, and its `shape`, in which Z is that drug or another treatment."""
    word = words_in(rules)
    closes = pl.min_horizontal("next_drug", end + REACH, pl.when(listed & (dosed | taken)).then("sentence_end"))
    is_cut = (closes == pl.col("next_drug")) | (closes == end + REACH)
    shape = pl.col("sequel") + pl.when(is_cut).then(pl.lit("Z")).otherwise(pl.lit(""))
    for words, symbol in SYMBOLS.items():
        shape = shape.str.replace_all(across_lines(word(words)), symbol)
    using, again = word("using"), word("again")
    verbs = rf"{word('ending', 'will_restart')}|{word('again', 'negators')}[^.,]*{using}|{using}[^.,]*{again}"
    has_a_verb = pl.col("sequel").str.contains(with_common_openings(across_lines(verbs)))
    takes_over = taken & (value != value.shift()) & and_then(says(word("in_its_place")), ~says(word("formerly")))
    takes_over &= (pl.col("note").diff() == 0) & (pl.col("start") == pl.col("next_drug").shift())
    is_replaced = takes_over.shift(-1) & (closes == pl.col("next_drug"))
    drugs = drugs.with_columns(sequel=cut(lower, end, closes), is_replaced=is_replaced)
    # Of any other drug, all that can be new is that it is resumed.
    may_end = (is_subject | is_unprescribed | is_back).fill_null(False)
    may_resume = meets(drugs, ~may_end, says(word("will_restart", "again"), "sequel"))
    return only_where(drugs, pl.lit(meets(drugs, may_end | may_resume, has_a_verb)), shape=shape)


def said_of_it(verb: str) -> pl.Expr:
    """The verb is joined to the drug's clause, or has a pronoun in the next sentence."""
    joined = rf"(?:\. +P {IN_SENTENCE})?[,;(JU]{LEAD_IN}{verb}"
    opening = rf"(?:[.;] (?:B{IN_SENTENCE}[\s,])?|(?:[.;]{IN_SENTENCE})?[WJ]){SMALL}"
    referred = rf"(?:{opening}P{LEAD_IN}{verb}|(?:{opening}|\. [^.Z]*){verb}\s+P)"
    past_an_aside = rf",\s*[JP][^.;Z]*,[^.,;ZJN]*{verb}"  # `, which he took for years, is with his consent stopped`
    return says(rf"^(?:{SMALL}{verb}|{past_an_aside}|{IN_SENTENCE}(?:{joined}|{referred})){NO_OBJECT}", "shape")


def said_later(verb: str) -> pl.Expr:
    """Sentences on, a clause has nothing but the verb and small words: `I have therefore asked her to stop`."""
    clause = rf"(?:(?:[.;]\s(?:[^.Z]*[\s,])?|J){SMALL}W|\.\s+(?:B[^.Z]*[\s,])?P|, J\s+P){SMALL}"
    return says(rf"^[^Z]*(?:{clause}{verb}{NO_OBJECT}|\. {verb}\.)", "shape")


def sequel_rules(rules: Rules) -> tuple[LineRule, ...]:
    word = words_in(rules)
    ending, restart, months = word("ending"), word("will_restart", "again"), word("months")
    unsure = word("provided", "suppose", "days_ahead", "other_treatments")
    ahead = rf"(?:{unsure}|{months}(?:[^.]*{word('then')}| \w\w?\b)|{word('after_what')}[^.]*{word('months', 'then')})"
    still_open = says(rf"{ahead}[^.]*{ending}|{ending}[^.]*(?:{unsure}|{months})", "sequel")
    still_open |= says(rf"{word('until', 'days')}.*{word('will_stop')}", "sequel")
    still_open |= says(rf"{word('will_be')}[^.]*{ending}[^.]*{word('after_what')}", "sequel")
    still_open |= says(rf"{months}[^.]* {rules.conjunctions} {word('will_stop')}", "sequel")
    still_open &= ~says(rf"{ending} (?:\w+ )?{word('soon')}|^[^.]*{word('was')} {ending}", "sequel")
    still_open &= ~says(
        rf"{word('from_now')} {ending}|{word('had_to')}|{word('ago', 'times')} (?:[a-z]+ )?{months}", "sequel"
    )
    still_open |= says(rf"{word('will_stop')}{NEAR}@")  # What follows is about that stop.
    still_open |= (rule == "restart") & says(rf"{word('had')}{NEAR}{ending}", "sequel")
    still_open |= says(rf"{word('no_need', 'unwise')}[ '](?:\w+[ ']){{0,2}}{word('will_stop')}", "sequel")
    doubt = word("provided", "open_ended")
    resumes = says(rf"^[^Z]*(?:[.,;\nJPW]|^){SMALL}{RESUMED}(?:{NO_OBJECT}|{SMALL}(?:[a-z]+ )?[\d.,x ]+mg)", "shape")
    stays_off = says(rf"{word('unwise', 'heading_stopped')}[ '](?:{word('articles')}[ '])?{restart}", "sequel")
    stays_off |= says(rf"N[^.;]*{RESUMED}|{RESUMED}{SMALL}N", "shape")
    for_a_day = says(rf"@{NEAR}{word('days_ahead', 'days')}|{word('soon')}")
    is_off = (said == "stopped") | and_then(rule == "no_drug", for_a_day)
    switched = says(rf"{word('switched_to')}[ '](?:{word('articles')}[ '])?$", "sequel")
    switched = and_then(switched, ~says(word("provided", "suppose", "will_be", "negators", "then", "months"), "sequel"))
    # `The aspirin that was given on the ward is stopped`, but not `the aspirin was given, and the drip is stopped`.
    has_had_its_day = says(rf"^[^Z.]*\.[^Z.]*(?:P{SMALL}N|N{SMALL}P){SMALL}U{NO_OBJECT}", "shape")
    has_had_its_day = and_then(has_had_its_day, says(word("no_more"), "sequel"))  # `Now it is no longer needed`
    has_an_aside = says(rf"(?:{word('articles')}|{rules.conjunctions})[ ']@")
    has_an_aside &= ~says(rf"@(?: [\d.,]+ ?mg)? {word('small_words')}")
    article = rf"{word('articles')}[ ']"
    is_the_topic = says(rf"(?:^|:)\W*(?:{article})?(?:\w+ {rules.conjunctions} (?:{article})?)?@")
    is_the_topic &= ~says(rf"@.*(?:{word('but')} {article}[a-z]{{3}}.*{ending}|{word('goes_on', 'drug_stems')})")
    dosed_anew = rf"[.;][^.;]*{word('will_be', 'from_now', 'deciding', 'will_restart')}[^.;]*"
    a_dose = rf"{word('dose_leads', 'using', 'dose_to')} [\d.,]+ ?mg(?:$|[^/]|/ ?[^dl])"
    dosed_anew += rf"(?:{a_dose}|{word('using')}{NEAR}{word('twice_daily', 'every')})"
    kept = rf"^[^.]*\. {word('pronouns')} (?:{word('small_words', 'using', 'may')} )*{word('goes_on')}"
    # fmt: off
    return (
        LineRule("gave_way", "stopped", [is_subject & ~whole_class & has_a_rival, pl.col("is_replaced") | switched],
                 "en: He was on [aspirin] 75 mg. He now has apixaban 5 mg instead."),
        LineRule("stopped_once_more", "stopped",
                 [is_back, says(r"^[^Z]*R[^Z.]*(?:A\s*E|E\s*A)", "shape"),
                  ~says(r"(?:A\s*E|E\s*A)[^Z]*R", "shape")],
                 "en: [Apixaban] was held, resumed on day 3, and stopped again after a second bleed."),
        LineRule("resumed_further_on", "paused",
                 [is_off & ~(listed & dosed), resumes, ~stays_off,
                  ~says(rf"{doubt}[^.]*{restart}|{restart}[^.]*{doubt}", "sequel")],
                 "en: We stopped [warfarin]. All went well. It was resumed."),
        LineRule("dosed_further_on", "active",
                 [rule.is_in(["formerly", "avoid", "named_in_passing"]), says(dosed_anew, "sequel"),
                  ~says(rf"{doubt}|{word('ending', 'negators', 'drug_stems', 'other_treatments')}", "sequel")],
                 "en: She took her [Eliquis] at random. She will now take 5 mg twice daily."),
        LineRule("kept_further_on", "active",
                 [rule.is_in(["single_dose", "named_in_passing"]), says(kept, "sequel"),
                  ~says(word("negators", "ending", "other_treatments", "was"), "sequel")],
                 "en: The flutter settled with [sotalol]. It is to be kept for six weeks."),
        LineRule("ended_further_on", "stopped",
                 [is_subject, said_of_it("E") | said_later("E"), ~says(NOT_ENDED, "shape"), ~still_open],
                 "en: [Aspirin] 75 mg made no sense, and is now cancelled."),
        LineRule("subject_is_ended", "stopped",
                 [(is_subject | is_unprescribed) & ~dosed,
                  says(ENDS_IN_SENTENCE, "shape"), is_the_topic,
                  ~says(rf"{NOT_ENDED}|N[^.,;J]*E", "shape"), ~says(word("will_be", "provided")) & ~still_open],
                 "en: The [aspirin] he bought himself is of no use to him and he was happy to stop it."),
        LineRule("ended_past_an_aside", "stopped",
                 [rule == "is_taken", has_an_aside, says(rf"^[^,;:.(JZN]*(?:E|{UNUSED}){NO_OBJECT}", "shape"),
                  ~says(word("will_be", "provided", "months", "will_restart"))],
                 "en: The [aspirin] 75 mg prescribed for her sore left knee is discontinued."),
        LineRule("left_off_further_on", "stopped",
                 [is_subject & ~(listed & dosed), said_of_it(UNUSED) | said_later(rf"N{SMALL}R") | has_had_its_day,
                  ~says(rf"{word('provided', 'suppose', 'other_treatments')}|{word('negators')}.*{unsure}", "sequel")],
                 "en: He bought [aspirin], and I told him not to start."),
    )
    # fmt: on
