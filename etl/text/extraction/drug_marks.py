"""Marks on a drug's line that take it off: a last word or cell, a label, a cross, an arrow, a no."""

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.extraction.drug_lines import REACH, LineRule, end, opens, says, start, words_in
from etl.text.extraction.drug_stops import ends_later, has_a_verdict
from etl.text.extraction.drugs import dosed, is_closing_item, listed, said, taken
from etl.text.folding import RING, TICKED, UNTICKED, cut, for_folded_text
from etl.text.rules import Rules

STRUCK = r"~~[^~]*@[^~]*~~|@.*\d.*[a-z)]\x20{1,2}x ?$"  # As Markdown strikes text through, or by a last cross.
NO_DOSE_LEFT = r"mg.*(?:> ?0 ?$|[ |]0-0-0(?:-0)?(?:$|[^-]))"
# A cross is a tick beside empty marks, and takes a drug off beside other signs or none.
NOT_CROSSED = rf"\n[-* ]*(?:[{TICKED}+=]|[a-z]{{4}}[^\n]*[0-9] ?mg)"
EMPTY_MARK = rf"\n[-* ]*(?:o[ \t]|[{UNTICKED}{RING}])"


def mark_rules(rules: Rules, lower: pl.Series) -> tuple[LineRule, ...]:
    word = words_in(rules)
    nearby = cut(lower, (start - REACH).clip(0), end + REACH)
    own_verdict = (pl.col("closes") >= pl.col("sentence_end")) | ~says(rf"{word('stopped')}[\s:]*$", "line")
    asks = opens(rf"^[^a-z]*(?:{word('asks_use')}[ '-]*)*(?:[a-z]+ ?\([a-z, ]*)?$", lower)
    no = rf"^(?: {word('asks_use')})*(?:[a-z, (]*\))? ?[?:] *(?:n|{word('answer_no')})[ \t]*(?:$|[\r\n.,;])"
    answered_no = cut(lower, end, end + REACH // 2).str.contains(for_folded_text(no))
    struck = rf"(?:{word('heading_stopped', 'ending', 'struck')}|(?:\w+ )?{word('negators')} (?:\w+ )?{word('using')})"
    is_labelled = says(rf"^(?:[^:\d]*{struck}[^:\d]*:[a-z ,]*|\W*{struck}\W*)$", "lead")
    is_labelled &= ~says(word("heading_continued", "heading_new"), "lead")
    cell = rf"(?:[;:|\t(\[>-]|\s\s|\.\.) ?(?:{word('may')} )*{struck}"
    last_cell = says(rf"@.*{cell}(?:[\s.)\]|]*$| {word('stop_tails')} D)")
    last_cell &= ~says(rf"{word('other_treatments')} D")
    crossed = opens(r"^(?:[-*] )?x[ \t|]+$", lower)
    crossed &= nearby.str.contains(NOT_CROSSED) & ~nearby.str.contains(EMPTY_MARK)
    # fmt: off
    return (
        LineRule("asked_and_denied", "not_given", [taken, answered_no, asks], "en: Taking an [antiplatelet]? No"),
        LineRule("struck_out", "stopped",
                 [taken, has_a_verdict(rules), own_verdict, ~ends_later(rules) | says(word("ago")),
                  ~says(rf"{word('will_stop')} {word('provided')}", "line")],
                 "en: [Warfarin] 5 mg daily, stopped."),
        LineRule("marked_as_stopped", "stopped",
                 [taken & (listed | is_closing_item | (dosed & (word_number() == 1))), is_labelled | last_cell],
                 "en: Discharge medications:\n[Aspirin] 75 mg daily - removed"),
        LineRule("under_a_denial", "not_given",
                 [said.is_null() & ~dosed,
                  opens(rf"^\W*{word('negators')} {word('using', 'stop_tails')} ?:[^:;]*$", lower)],
                 "en: Not on: a statin (myalgia), [aspirin]"),
        LineRule("crossed_out", "stopped", [taken & (word_number() <= 4), crossed | says(STRUCK)],
                 "en: ✗ [Aspirin] 75 mg\n✓ Ramipril 5 mg"),
        LineRule("no_dose_left", "stopped", [taken & dosed, says(NO_DOSE_LEFT)], "en: [Aspirin] 75 mg 0-0-0"),
        LineRule("excepted", "stopped",
                 [taken & ~dosed, says(rf"{word('except')}[ '](?:{word('articles')}[ '])?@"),
                  ~opens(word("denials", "negators", "ending"), lower) & ~says(word("changed", "goes_on"), "line")],
                 "en: Her usual tablets, except [clopidogrel]."),
        LineRule("handed_back", "stopped", [taken, says(word("handed_back"))],
                 "en: She will hand her [Eliquis] back to the pharmacy."),
        LineRule("replaced", "stopped", [taken, says(r"@(?: [\d.,]+ ?mg)? ?[-=]*> ?D")], "en: [Aspirin] -> apixaban"),
    )
    # fmt: on
