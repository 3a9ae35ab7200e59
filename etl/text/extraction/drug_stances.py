"""What the author thinks of a step: `no need to stop` keeps a drug, and `unwise to continue` ends it.

Any such opening goes with any verb, so the two are listed apart.
"""

import polars as pl

from etl.text.extraction.drug_lines import NEAR, LineRule, says, words_in
from etl.text.extraction.drugs import ANTIARRHYTHMICS, dosed, listed, said, whole_class
from etl.text.rules import Rules

WORD = r"[\w-]+[ ']"
GIVING = ("takes", "is_taken", "restart", "was_restarted", "therapy_with", "on_it")
WITHHOLDING = ("refuses", "avoid", "was_avoided", "no_drug", "not_needed", "was_not_needed")

rule = pl.col("rule")


def stance_rules(rules: Rules) -> tuple[LineRule, ...]:
    word = words_in(rules)
    stop, give = word("will_stop", "halting"), rf"{word('will_give')}(?: {word('by_means_of', 'amounts')})?"
    object_follows = rf"[ '](?:(?:{word('articles', 'dose_from')}|d|une?)[ ']){{0,2}}@"

    def opened_by(opening: str, verb: str) -> pl.Expr:
        """In Dutch the verb follows the drug."""
        step = rf"(?:{verb}{object_follows}|@(?: [\d.,]+ ?mg)? (?:\w+ )?(?:te|moet) {verb})"
        return says(rf"{opening}[ '](?:{WORD}){{0,4}}{step}") & ~says(rf"{opening}.* {word('but')} .*@")

    holds_back = (said == "stopped") | rule.is_in(WITHHOLDING)
    is_given = (said.is_null() | rule.is_in(GIVING)) & ~(listed & dosed)
    against_a_stop = opened_by(word("no_need", "unwise", "unwilling"), stop)
    against_a_stop |= says(rf"{stop}{object_follows} (?:{WORD}){{0,3}}{word('no_need', 'unwise')}")
    against_a_stop |= says(rf"@ (?:{WORD})?{word('no_need')} (?:{word('may')} )*{word('stopped')}")
    is_an_idea = opened_by(word("musing"), stop) | says(rf"{stop}{object_follows} {word('some_day')}")
    is_an_idea |= says(rf"{word('musing')}[ '](?:{WORD}){{0,2}}@ (?:{WORD}){{1,3}}{word('stopped')}")
    is_an_idea &= ~says(word("agreeing", "had_to", "today"))
    # `Starting anticoagulation does not, in so frail a woman, seem wise`
    topic = (
        rf"(?:^|:)\W*(?:{word('articles')}[ '])?(?:{word('heading_new', 'will_give', 'using')} (?:{WORD}){{0,3}})?@:?"
    )
    verdict = rf"{word('no_need', 'unwise', 'no_more')}(?:\W*$|,)"
    is_turned_down = says(rf"{topic}[^;:]*{verdict}") & ~says(
        rf"{word('but', 'changed', 'at_first')}|{stop}|@{NEAR}{word('troubles')}"
    )
    # fmt: off
    return (
        LineRule("stop_is_dismissed", "active",
                 [holds_back, says(word("no_need", "unwise", "unwilling")), against_a_stop],
                 "en: It is unwise to interrupt [apixaban]."),
        LineRule("stop_is_an_idea", "active", [said == "stopped", says(word("musing", "some_day")), is_an_idea],
                 "en: The aim is to stop [amiodarone]."),
        LineRule("giving_is_needless", "needless", [is_given, says(give), opened_by(word("no_need"), give)],
                 "en: There is no justification for continuing [anticoagulation]."),
        LineRule("giving_is_unwise", "not_given", [is_given, says(give), opened_by(word("unwise"), give)],
                 "en: It would be unwise to continue [apixaban]."),
        LineRule("giving_is_an_idea", "considered", [is_given, says(word("musing")), opened_by(word("musing"), give)],
                 "es: Podríamos añadir [flecainida]."),
        LineRule("verdict_follows", "not_given",
                 [is_given & whole_class & ~dosed, says(verdict), is_turned_down],
                 "nl: Het opstarten van [antistolling] lijkt ons bij deze oude, erg zwakke vrouw niet opportuun."),
        LineRule("not_for_long", "considered",
                 [(said == "not_given") & pl.col("concept").is_in(ANTIARRHYTHMICS),
                  says(rf"{word('for_long')}{NEAR}@|@ {word('for_long')}")],
                 "en: We hope to avoid long-term [amiodarone]."),
    )
    # fmt: on
