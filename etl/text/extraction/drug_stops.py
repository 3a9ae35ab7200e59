"""Whether a stop is one: it may lie ahead, hang on a condition, or be a pause with an end."""

import polars as pl

from etl.text.extraction.drug_lines import NEAR, LineRule, end, opens, says, spans, words_in
from etl.text.extraction.drugs import group, listed, oral, said, section, taken, whole_class
from etl.text.folding import across_lines, cut
from etl.text.rules import Rules
from etl.text.sifting import and_then

stopped = said == "stopped"


def has_a_verdict(rules: Rules) -> pl.Expr:
    """The line ends in a word such as `stopped`, set apart by a mark."""
    word = words_in(rules)
    is_stopped = rf"(?:{word('may')} ){{0,2}}{word('stopped')}(?: {word('may')})?"
    set_apart = rf"(?:[,;:|(>-]|\s\s) ?{is_stopped} ?(?:$|[.,;()|:-]|\d|{word('stop_tails')})"
    return and_then(says(word("stopped"), "line"), says(set_apart, "line"))


def ends_later(rules: Rules) -> pl.Expr:
    stop, later = words_in(rules)("will_stop"), spans(rules).later
    trails = and_then(says(rf"{stop}{NEAR}{later}"), ~says(rf"{stop} @ {rules.conjunctions} "))
    # In `apixaban for two months, and stop the aspirin`, the time is the other drug's.
    is_anothers = pl.col("beside").is_not_null() & says(rf"{later},? {rules.conjunctions} (?:\w\w )?{stop}.*@")
    is_anothers |= says(rf"{later} (?:of |de |d')@") & ~says(words_in(rules)("then"))  # A course that has been had.
    leads = and_then(says(rf"{later}[^;.]{{0,50}}{stop}"), ~is_anothers)
    return trails | leads | and_then(says(rf"; ?{stop}", "line"), says(rf"; ?{stop}{NEAR}{later}", "line"))


def stop_rules(rules: Rules, lower: pl.Series) -> tuple[LineRule, ...]:
    word, (duration, short, long, date, _) = words_in(rules), spans(rules)
    stop, restart, provided = word("will_stop"), word("will_restart"), word("provided")
    activity = word("activities")
    an_activity_resumes = rf"{restart}[ '](?:\w{{1,6}}[ ']){{0,2}}{activity}|{activity} (?:te )?{restart}"

    def follows(pattern: str) -> pl.Expr:
        """To resume cycling is not to resume the drug."""
        text = cut(lower, end, pl.col("closes")).str.replace_all(across_lines(an_activity_resumes), " ")
        return text.str.contains(across_lines(pattern))

    ago, today, open_ended = says(word("ago")), says(word("today")), says(word("open_ended"))
    an_end = rf"{short}|{word('until')}:? (?:\w+ ){{0,2}}{date}|{word('for_a_while')}"
    proviso = word("open_ended", "provided")
    restarts = follows(rf"{restart}{NEAR}(?:{date}|{short})|(?:{date}|{short}){NEAR}{restart}")
    restarts &= ~follows(rf"{restart}[^.]*{proviso}|{proviso}[^.]*{restart}") & ~ago
    restarts |= follows(rf"{restart}{NEAR}(?:{short}|{word('soon')})") & ~follows(word("open_ended")) & ~ago
    waits = says(rf"{restart} @ {word('until')} (?:[^ ]+ ){{0,2}}\(?(?:{date}|{short})")
    waits |= follows(rf"{restart} (?:\w+ )?{word('until')} ___\s*(?:$|\n|\.)")  # A blanked date.
    stops_ahead = says(rf"{word('within')} (?:\w+ )?{duration}") & ~says(word("was", "had_to"))
    stops_ahead &= ~says(rf"{duration} (?:\w\w )?@")  # `After three months of rivaroxaban`
    stops_if = says(rf"(?:{stop}{NEAR}@|@{NEAR}{stop}){NEAR}{provided}") | opens(
        rf"(?:^|:)\W*{word('suppose')}[^;]*$", lower
    )
    rest = cut(lower, end, pl.col("sentence_end")).str
    switches_ahead = rest.contains(across_lines(rf"^[^;,]* {word('within')} {long}")) & ~says(word("was", "had_to"))
    a_day = rf"(?:{word('soon')}|{word('days')} \d\b)"
    stops_if |= says(word("will_be")) & opens(rf"{word('suppose')}[^;]*$", lower)
    changed_to = rf"{word('changed')} {word('dose_to')} "
    exchanged_for = rf" (?:\w\w )?[\d.,]+ ?mg {word('stop_tails', 'onto')} (?:{word('articles', 'dose_from')} )*"
    keeps_it = opens(rf"^\W*(?:\w+ )?{word('goes_on')}", lower)
    repeats = says(rf"(?:/|{word('every')}) ?{short}")
    # `After two days` is not how long a pause lasts.
    once_given = says(rf"{word('within', 'after_what')} {short}|{short} {word('after_what')}{NEAR}@")
    skips, soon, as_usual = word("skips"), word("soon"), word("as_usual")
    is_skipped = says(rf"{skips}(?:[ ']+[\w-]+){{0,6}} @|@[ :]+(?:[\w.]+ ){{0,6}}{skips}")
    is_skipped &= ~says(rf"{word('negators')}{NEAR}{skips}|{word('only_from')}")
    goes_back = follows(rf"{soon},?{NEAR}{as_usual}|{as_usual}{NEAR}{soon}")
    goes_back &= ~whole_class & (says(word("pause")) | ~says(word("ending")))
    goes_back &= ~follows(word("activities", "heading_others", "other_treatments"))
    is_off = stopped | said.is_null() | (said == "not_given")
    a_while_on = opens(rf"{word('within')} (?:\w+ )?{long}[^;]*{word('will_be')}{NEAR}{word('ending')}", lower)
    # fmt: off
    return (
        LineRule("dose_is_skipped", "paused",
                 [oral & is_off, says(word("one_day")), is_skipped | (said.is_not_null() & goes_back),
                  ~says(word("for_good", "provided")) & ~follows(word("open_ended", "ending"))],
                 "en: Miss tonight's [warfarin] only."),
        LineRule("none_is_resumed", "not_given",
                 [pl.col("rule") == "none_until_resumed", says(rf"@(?:[ ']\w+){{0,5}} {restart}"),
                  ~says(rf"{word('until', 'then', 'one_day', 'but')}|{date}|{short}")],
                 "en: No [anticoagulant] is to be restarted."),
        LineRule("stopped_for_good", "stopped", [said == "paused", says(word("for_good"))],
                 "en: [Sotalol] was stopped for good. The diuretic was resumed."),
        LineRule("restart_is_set", "paused",
                 [stopped | (taken & has_a_verdict(rules)) | and_then(oral & (said == "not_given"), today),
                  follows(restart) | says(restart), restarts | waits],
                 "en: Do not restart [apixaban] until Friday."),
        LineRule("restart_is_near", "paused",
                 [pl.col("rule").is_in(["restart_if", "restarted_if"]), says(rf"{short}|{word('soon', 'today')}"),
                  ~open_ended],
                 "en: Restart [apixaban] in 48 hours if the wound is dry."),
        LineRule("stops_later", "active",
                 [stopped | (said == "earlier"), says(stop), ends_later(rules),
                  ~(ago | open_ended | says(rf"{word('had_to')}|{word('now')} {stop}"))],
                 "en: Stop [amiodarone] in 3 months."),
        LineRule("stops_in_a_while", "active", [stopped, says(word("will_be")), stops_ahead | switches_ahead,
                 ~ago & ~open_ended],
                 "nl: Over zes weken wordt de [Cordarone] gestaakt."),
        LineRule("takes_over_later", "considered",
                 [taken & pl.col("beside").is_not_null(), says(rf"@ {word('within')} {long}"), switches_ahead,
                  opens(rf"{word('will_be')}{NEAR}{word('ending')}", lower)],
                 "en: Warfarin will be replaced with [apixaban] after three months."),
        LineRule("follows_on_later", "considered",
                 [(pl.col("rule") == "takes") & ~oral & pl.col("beside").is_not_null(), a_while_on,
                  opens(rf"{word('changed', 'ending')} \w+ (?:[\w.,]+[ ']){{0,4}}$", lower)],
                 "en: After three months, warfarin will be stopped and replaced by [aspirin]."),
        LineRule("stops_in_time", "active", [stopped, opens(rf"^\W*{word('as_of_later')}[^.]{{0,30}}{stop}", lower)],
                 "en: From June: stop [clopidogrel]."),
        LineRule("new_strength", "active", [stopped, says(rf"@(?:.*{changed_to}|{exchanged_for})[\d.,x ]+mg[^D]*$")],
                 "en: [Apixaban] 5 mg changed to 2.5 mg."),
        LineRule("when_it_has_stopped", "considered",
                 [pl.col("rule") == "was_stopped", says(rf"{word('once_it')}[ '](?:\w+[ '])?@ {word('is_now')}")],
                 "en: A Holter after [amiodarone] is finished."),
        LineRule("as_at_home", "active",
                 [(said == "earlier") & (section == "discharge_drugs"), keeps_it],
                 "en: Discharge medications:\nContinue what she took ([Xarelto] 15 mg)"),
        LineRule("stops_if", "active",
                 [stopped, says(provided) | opens(word("suppose"), lower), stops_if, ~says(restart),
                  ~opens(word("no_condition"), lower)],
                 "en: Stop [apixaban] if you bleed."),
        LineRule("short_pause", "paused",
                 [stopped, says(word("pause")), says(an_end), ~(ago | open_ended | repeats | once_given)],
                 "en: Two doses of [warfarin] were held."),
        LineRule("paused_for_no_harm", "paused",
                 [stopped & oral & ~listed & ~pl.col("has_a_harm"), says(word("was_paused")),
                  ~ago & ~open_ended & ~follows(word("open_ended", "ending", "negators", "months"))],
                 "en: [Apixaban] was interrupted and the hip was pinned."),
        LineRule("withheld_for_days", "paused",
                 [oral & said.is_in(["stopped", "not_given"]), says(rf"@.*{word('until')} (?:\w+ ){{0,3}}{a_day}"),
                  ~stopped | says(word("negators")), ~ago & ~open_ended],
                 "en: No [warfarin] until Tuesday."),
        LineRule("paused_until", "paused",
                 [stopped & (group == "paused"), follows(rf"{an_end}|{restart}[^.]*{date}"),
                  ~follows(word("open_ended"))],
                 "en: PAUSE taking these medications\n[apixaban] 5 mg. Wait to take this until Friday."),
    )
    # fmt: on
