"""Whether a stop is one: it may lie ahead, hang on a condition, or be a pause with an end."""

import polars as pl

from etl.text.extraction.drug_lines import NEAR, REACH, LineRule, end, says, spans, start, words_in
from etl.text.extraction.drugs import group, is_closing_item, listed, said, section, taken
from etl.text.folding import across_lines, cut, for_folded_text
from etl.text.rules import Rules

stopped = said == "stopped"


def stop_rules(rules: Rules, lower: pl.Series) -> tuple[LineRule, ...]:
    word, (_, short, _, date, later) = words_in(rules), spans(rules)
    stop, restart, provided = word("will_stop"), word("will_restart"), word("provided")

    def opens(pattern: str) -> pl.Expr:
        return cut(lower, pl.col("sentence_start"), start).str.contains(across_lines(pattern))

    def follows(pattern: str) -> pl.Expr:
        return cut(lower, end, pl.col("closes")).str.contains(across_lines(pattern))

    ago, open_ended = says(word("ago")), says(word("open_ended"))
    ends_later = says(rf"{stop}{NEAR}{later}|{later}[^;.]{{0,50}}{stop}") & ~says(rf"{stop} @ {rules.conjunctions} ")
    ends_later |= says(rf"; ?{stop}{NEAR}{later}", "line")
    is_stopped = rf"(?:{word('may')} ){{0,2}}{word('stopped')}(?: {word('may')})?"
    verdict = says(rf"(?:[,;:|(>-]|\s\s) ?{is_stopped} ?(?:$|[.,;()|:-]|\d|{word('stop_tails')})", "line")
    own_verdict = (pl.col("closes") >= pl.col("sentence_end")) | ~says(rf"{word('stopped')}[\s:]*$", "line")
    an_end = rf"{short}|{word('until')} (?:\w+ ){{0,2}}{date}|{word('for_a_while')}"
    added_to = opens(rf"{word('adding')} (?:[\w']+ ){{1,3}}{word('onto')} (?:\w+[ '])?$")
    asks = opens(rf"^[^a-z]*(?:{word('asks_use')}[ '-]*)*(?:[a-z]+ ?\([a-z, ]*)?$")
    no = rf"^(?:[a-z, (]*\))? ?[?:] *(?:n|{word('answer_no')})[ \t]*(?:$|[\r\n.,;])"
    answered_no = cut(lower, end, end + REACH // 2).str.contains(for_folded_text(no))
    proviso = word("open_ended", "provided")
    restarts = follows(rf"{restart}{NEAR}(?:{date}|{short})|(?:{date}|{short}){NEAR}{restart}")
    restarts &= ~follows(rf"{restart}[^.]*{proviso}|{proviso}[^.]*{restart}") & ~ago
    waits = says(rf"{restart} @ {word('until')} (?:[^ ]+ ){{0,2}}\(?(?:{date}|{short})")
    stops_if = says(rf"(?:{stop}{NEAR}@|@{NEAR}{stop}){NEAR}{provided}") | opens(rf"^\W*{word('suppose')}[^;]*$")
    struck = rf"(?:{word('heading_stopped', 'ending', 'struck')}|(?:\w+ )?{word('negators')} (?:\w+ )?{word('using')})"
    is_labelled = says(rf"^(?:[^:\d]*{struck}[^:\d]*:[a-z ,]*|\W*{struck}\W*)$", "lead")
    is_labelled &= ~says(word("heading_continued", "heading_new"), "lead")
    cell = rf"(?:[;:|(\[>-]|\s\s|\.\.) ?(?:{word('may')} )*{struck}"
    last_cell = says(rf"@.*{cell}(?:[\s.)\]|]*$| {word('stop_tails')} D)")
    repeats = says(rf"(?:/|{word('every')}) ?{short}")
    once_given = says(rf"@ {word('after_what')} {short}")  # `After two days` is not how long a pause lasts.
    # fmt: off
    return (
        LineRule("asked_and_denied", "not_given", [taken, answered_no, asks], "en: Taking an [antiplatelet]? No"),
        LineRule("nothing_added", "active", [said == "not_given", added_to], "en: Do not add aspirin to [apixaban]."),
        LineRule("stopped_for_good", "stopped", [said == "paused", says(word("for_good"))],
                 "en: [Sotalol] was stopped for good. The diuretic was resumed."),
        LineRule("restart_is_set", "paused", [stopped | (taken & verdict), restarts | waits],
                 "en: Do not restart [apixaban] until Friday."),
        LineRule("struck_out", "stopped",
                 [taken, verdict, own_verdict, ~ends_later | ago, ~says(rf"{stop} {provided}", "line")],
                 "en: [Warfarin] 5 mg daily, stopped."),
        LineRule("marked_as_stopped", "stopped",
                 [taken & (listed | is_closing_item), is_labelled | last_cell],
                 "en: Discharge medications:\n[Aspirin] 75 mg daily - removed"),
        LineRule("replaced", "stopped", [taken, says(r"@(?: [\d.,]+ ?mg)? ?[-=]*> ?D")], "en: [Aspirin] -> apixaban"),
        LineRule("stops_later", "active", [stopped, says(stop), ends_later, ~(ago | open_ended | says(word("had_to")))],
                 "en: Stop [amiodarone] in 3 months."),
        LineRule("stops_in_time", "active", [stopped, opens(rf"^\W*{word('as_of_later')}[^.]{{0,30}}{stop}")],
                 "en: From June: stop [clopidogrel]."),
        LineRule("new_strength", "active", [stopped, says(rf"@.*{word('changed')} {word('dose_to')} [\d.,x ]+mg[^D]*$")
                 ], "en: [Apixaban] 5 mg changed to 2.5 mg."),
        LineRule("when_it_has_stopped", "considered",
                 [pl.col("rule") == "was_stopped", says(rf"{word('once_it')}[ '](?:\w+[ '])?@ {word('is_now')}")],
                 "en: A Holter after [amiodarone] is finished."),
        LineRule("as_at_home", "active",
                 [(said == "earlier") & (section == "discharge_drugs"), opens(rf"^\W*(?:\w+ )?{word('goes_on')}")],
                 "en: Discharge medications:\nContinue what she took ([Xarelto] 15 mg)"),
        LineRule("stops_if", "active", [stopped, stops_if, ~says(restart)], "en: Stop [apixaban] if you bleed."),
        LineRule("short_pause", "paused",
                 [stopped, says(word("pause")), says(an_end), ~(ago | open_ended | repeats | once_given)],
                 "en: Two doses of [warfarin] were held."),
        LineRule("paused_until", "paused",
                 [stopped & (group == "paused"), follows(an_end), ~follows(word("open_ended"))],
                 "en: PAUSE taking these medications\n[apixaban] 5 mg. Wait to take this until Friday."),
    )
    # fmt: on
