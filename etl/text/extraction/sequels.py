"""What is said of a drug further on, where its name is not repeated: `... had no effect and was withdrawn`.

Such a verb has no subject or object of its own, so only small words stand around it. Those are few in any language,
which lets a verb's stem do where the cues need a whole phrase.
"""

import polars as pl

from etl.text.extraction.drug_lines import REACH, LineRule, says, words_in
from etl.text.extraction.drugs import dosed, listed, said, taken
from etl.text.folding import cut
from etl.text.rules import Rules

BLANK = r"[\s'-]+"
IN_SENTENCE = r"(?:[^.;]|\.\d)"
rule = pl.col("rule")


def with_sequels(drugs: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    """Adds the text up to the next drug, with that name's first letters to show that a verb has an object."""
    start, closes = pl.col("end"), pl.col("closes").clip(upper_bound=pl.col("end") + REACH) + 3
    return drugs.with_columns(
        sequel=cut(lower, start, pl.when(listed).then(pl.min_horizontal(closes, "sentence_end")).otherwise(closes))
    )


def sequel_rules(rules: Rules) -> tuple[LineRule, ...]:
    word = words_in(rules)
    small, pronoun, ending = word("small_words", "pronouns"), word("pronouns"), word("ending")
    cause = rf"{word('because')}(?:{BLANK}\w+){{1,4}}"
    filler = rf"(?:{small}{BLANK})*"
    unused = rf"{word('negators')}{BLANK}{filler}{word('using')}"
    no_object = rf"(?:{BLANK}{small})* ?(?:$|[.,;)]|: [a-z]+ [a-z]+ [a-z]|{word('stop_tails', 'because', 'joiners')})"
    about_it = rf"^{IN_SENTENCE}*(?:\. {pronoun} {small}{IN_SENTENCE}*)?"
    joined = rf"{about_it}(?:[,;(]|{word('joiners', 'using')})[\s']*{filler}(?:{cause}{BLANK}{filler})?"
    next_sentence = rf"^{IN_SENTENCE}*[.;] (?:{word('because')}{IN_SENTENCE}{{0,70}}?[\s,])?{filler}"

    def said_of_it(verb: str) -> pl.Expr:
        referred = rf"{pronoun}{BLANK}{filler}(?:{cause}{BLANK}{filler})?{verb}|{verb}{BLANK}{pronoun}"
        anywhere = rf"^{IN_SENTENCE}*(?:[.;]{IN_SENTENCE}*)?{word('subjects')}{BLANK}{filler}"
        return says(rf"(?:{joined}{verb}|(?:{next_sentence}|{anywhere})(?:{referred})){no_object}", "sequel")

    is_open = word("provided", "suppose", "months", "days_ahead", "other_treatments")
    ahead = rf"{word('provided', 'suppose', 'days_ahead', 'other_treatments')}|{word('months')}(?:[^.]*{word('then')}| {word('small_words')})"
    ahead = rf"(?:{ahead}|{word('after_what')}[^.]*{word('months')})"
    settled = ~says(rf"{ahead}[^.]*{ending}|{ending}[^.]*{is_open}|{word('will_restart')}", "sequel")
    settled &= ~says(rf"^{IN_SENTENCE}*{word('negators')}{BLANK}{filler}{ending}", "sequel")
    settled &= ~says(rf"{word('until', 'days')}.*{word('will_stop')}", "sequel")
    is_subject = (taken | (rule == "named_in_passing")) & rule.ne_missing("taken_beside")
    ended = [is_subject, says(ending, "sequel"), said_of_it(ending), settled]
    left_off = [is_subject & ~(listed & dosed), says(unused, "sequel"), said_of_it(unused), ~says(is_open, "sequel")]
    # After a sentence or two on why it was stopped: `It was restarted on day 5`.
    restart = word("will_restart")
    again = says(rf"(?:[.,;] |{word('joiners')} ){filler}{restart}{no_object}", "sequel")
    unsure = says(rf"{word('negators', 'provided', 'open_ended', 'other_treatments')}[^.]*{restart}", "sequel")
    unsure |= says(rf"{restart}[^.]*{word('negators', 'provided', 'open_ended')}", "sequel")
    resumed = [(said == "stopped") & ~listed, says(restart, "sequel"), again, ~unsure]
    return (
        LineRule("resumed_further_on", "paused", resumed, "en: We stopped [warfarin]. All went well. It was resumed."),
        LineRule("ended_further_on", "stopped", ended, "en: [Aspirin] 75 mg made no sense, and is now cancelled."),
        LineRule("left_off_further_on", "stopped", left_off, "en: He bought [aspirin], and I told him not to start."),
    )
