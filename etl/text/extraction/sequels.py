"""What is said of a drug further on, where its name is not repeated: `... had no effect and was withdrawn`.

Such a verb has no subject or object of its own, so only small words stand around it. Those are few in any language,
which lets a verb's stem do where the cues need a whole phrase. As for a dose, the words first become capital letters.
"""

import polars as pl

from etl.text.extraction.drug_lines import REACH, LineRule, end, says, words_in
from etl.text.extraction.drugs import dosed, listed, said
from etl.text.folding import across_lines, cut
from etl.text.frames import only_where
from etl.text.names import WordList
from etl.text.rules import Rules

SYMBOLS: dict[WordList, str] = {
    "ending": "E",
    "will_restart": "R",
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
IN_SENTENCE = r"(?:[^.;]|\.\d)*"
SMALL = r"[\s'PWD-]*"
LEAD_IN = rf"{SMALL}(?:B(?:[\s'-]+\w+){{1,4}}{SMALL})?"  # `because of the long QT`
NO_OBJECT = rf"{SMALL}(?:$|[.,;)DTBJ]|: [a-zA-Z ]{{12}})"
UNUSED = rf"N{SMALL}[UR]"
NO_STOP_WEIGHED = ("takes", "restart", "is_taken", "chose", "on_it", "harmed_on", "therapy_with", "named_in_passing")

rule = pl.col("rule")


def with_sequels(drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds the `sequel` up to the next drug, and its `shape`. That name's first letters show a verb's object."""
    word, closes = words_in(rules), pl.col("closes").clip(upper_bound=end + REACH) + 3
    closes = pl.when(listed).then(pl.min_horizontal(closes, "sentence_end")).otherwise(closes)
    shape = pl.col("sequel")
    for words, symbol in SYMBOLS.items():
        shape = shape.str.replace_all(across_lines(word(words)), symbol)
    has_a_verb = says(word("ending", "will_restart", "negators"), "sequel")
    return only_where(drugs.with_columns(sequel=cut(lower, end, closes)), has_a_verb, shape=shape)


def said_of_it(verb: str) -> pl.Expr:
    """The verb is joined to the drug's clause, or has a pronoun in the next sentence."""
    joined = rf"(?:\. +P {IN_SENTENCE})?[,;(JU]{LEAD_IN}{verb}"
    opening = rf"(?:[.;] (?:B{IN_SENTENCE}[\s,])?|(?:[.;]{IN_SENTENCE})?W|J){SMALL}"
    referred = rf"{opening}(?:P{LEAD_IN}{verb}|{verb}\s+P)"
    return says(rf"^(?:{SMALL}{verb}|{IN_SENTENCE}(?:{joined}|{referred})){NO_OBJECT}", "shape")


def sequel_rules(rules: Rules) -> tuple[LineRule, ...]:
    word = words_in(rules)
    ending, restart, months = word("ending"), word("will_restart"), word("months")
    unsure = word("provided", "suppose", "days_ahead", "other_treatments")
    ahead = rf"(?:{unsure}|{months}(?:[^.]*{word('then')}| \w\w?\b)|{word('after_what')}[^.]*{months})"
    still_open = says(rf"{ahead}[^.]*{ending}|{ending}[^.]*(?:{unsure}|{months})", "sequel")
    still_open |= says(rf"{word('until', 'days')}.*{word('will_stop')}", "sequel")
    doubt = word("negators", "provided", "open_ended", "other_treatments")
    is_subject = said.is_null() | rule.is_in(NO_STOP_WEIGHED).fill_null(False)
    # fmt: off
    return (
        LineRule("resumed_further_on", "paused",
                 [(said == "stopped") & ~listed, says(rf"[.,;J]{SMALL}R{NO_OBJECT}", "shape"),
                  ~says(rf"{doubt}[^.]*{restart}|{restart}[^.]*{doubt}", "sequel")],
                 "en: We stopped [warfarin]. All went well. It was resumed."),
        LineRule("ended_further_on", "stopped",
                 [is_subject, said_of_it("E"), ~says(rf"R|^{IN_SENTENCE}N{SMALL}E", "shape"), ~still_open],
                 "en: [Aspirin] 75 mg made no sense, and is now cancelled."),
        LineRule("left_off_further_on", "stopped",
                 [is_subject & ~(listed & dosed), said_of_it(UNUSED), ~says(rf"{unsure}|{months}", "sequel")],
                 "en: He bought [aspirin], and I told him not to start."),
    )
    # fmt: on
