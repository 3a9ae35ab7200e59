"""Marks on a drug's line that take it off: a last word or cell, a label, a cross, an arrow, a no."""

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.assertion.forms import BOX, EMPTY, FULL
from etl.text.extraction.drug_lines import REACH, LineRule, end, opens, says, start, words_in
from etl.text.extraction.drug_stops import ends_later, has_a_verdict
from etl.text.extraction.drugs import dosed, is_closing_item, listed, said, taken
from etl.text.folding import BOXES, RING, TICKED, UNTICKED, cut, for_folded_text
from etl.text.rules import Rules
from etl.text.sifting import and_then

LAST_CROSS = r"@.*\d.*[a-z)]\x20{1,2}x ?$"
# As plain text shows that words are struck through.
STROKES = {"~~": "~~", r"^\W*~": r"~\W*$", "<(?:s|del|strike)>": "</", r"^\W*--": r"--\W*$"}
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
    is_labelled = and_then(is_labelled, ~says(word("heading_continued", "heading_new"), "lead"))
    cell = rf"(?:[;:|\t(\[>*-]|\s\s|\.\.) ?(?:{word('may')} )*{struck}"
    last_cell = says(rf"@.*{cell}(?:[\s.)\]|*!]*$| {word('stop_tails')} D)")
    last_cell = and_then(last_cell, ~says(rf"{word('other_treatments')} D"))
    crossed = opens(r"^(?:[-*] )?x[ \t|]+$", lower)
    crossed &= nearby.str.contains(NOT_CROSSED) & ~nearby.str.contains(EMPTY_MARK)
    before = cut(lower, (start - REACH).clip(0), start).str.split("\n").list.last()
    after = cut(lower, end, end + REACH).str.split_exact("\n", 1).struct[0]
    strokes = (rf"{opening}(?:[a-z][^~<]*)?@[^~<]*{closing}" for opening, closing in STROKES.items())
    is_struck = (before + "@" + after).str.contains(for_folded_text("|".join(strokes)))
    verdict_closes = for_folded_text(rf"\. (?:{word('may')} ){{0,2}}{word('stopped')}\.?\s*$")
    status_beneath = for_folded_text(rf"^(?:[^\n]*\n){{1,3}}\W*(?:statu[st]|estado|etat) ?: *{word('stopped')}")
    is_last_on_line = (pl.col("next_drug") > end + after.str.len_bytes()).fill_null(True)
    a_choice = for_folded_text(rf"{FULL}.*{EMPTY}|{EMPTY}.*{FULL}")
    has_a_choice = listed | dosed, cut(lower, end, end + REACH).str.contains(EMPTY), after.str.contains(a_choice)
    verdict = word(
        "heading_stopped", "heading_paused", "heading_continued", "heading_new", "heading_changed", "goes_on"
    )

    def ticked(label: str) -> pl.Expr:
        """The labels stand before their boxes if the first one does."""
        labels_lead = after.str.contains(for_folded_text(rf"^[^\[({BOXES}]*{verdict}\W*{BOX}"))
        leading, following = (for_folded_text(each) for each in (rf"{label}\s*{FULL}", rf"{FULL}\s*{label}"))
        return pl.when(labels_lead).then(after.str.contains(leading)).otherwise(after.str.contains(following))

    # fmt: off
    return (
        LineRule("stop_is_ticked", "stopped", [*has_a_choice, ticked(word("heading_stopped"))],
                 "en: [Aspirin] 75 mg ☐ continue ☒ discontinue"),
        LineRule("use_is_ticked", "active",
                 [*has_a_choice, ticked(word("heading_continued", "heading_new", "goes_on"))],
                 "en: [Apixaban] 5 mg ☐ stopped ☒ continued"),
        LineRule("asked_and_denied", "not_given", [taken, answered_no, asks], "en: Taking an [antiplatelet]? No"),
        LineRule("struck_out", "stopped",
                 [taken, has_a_verdict(rules), own_verdict, ~ends_later(rules) | says(word("ago")),
                  ~says(rf"{word('will_stop')} {word('provided')}", "line")],
                 "en: [Warfarin] 5 mg daily, stopped."),
        LineRule("marked_as_stopped", "stopped",
                 [taken & (listed | is_closing_item | (dosed & (word_number() == 1))), is_labelled | last_cell],
                 "en: Discharge medications:\n[Aspirin] 75 mg daily - removed"),
        LineRule("closed_by_a_verdict", "stopped",
                 [taken & (word_number() == 1), after.str.contains(verdict_closes), is_last_on_line],
                 "en: [Dipyridamole]: left over from his TIA. Gives him headaches. Stop."),
        LineRule("status_beneath", "stopped",
                 [said.is_null() & listed, cut(lower, end, pl.col("closes")).str.contains(status_beneath)],
                 "en: Medication: [aspirin] 81 mg\nStatus: discontinued"),
        LineRule("under_a_denial", "not_given",
                 [said.is_null() & ~dosed,
                  opens(rf"^\W*{word('negators')} {word('using', 'stop_tails')} ?:[^:;]*$", lower)],
                 "en: Not on: a statin (myalgia), [aspirin]"),
        LineRule("crossed_out", "stopped",
                 [taken & (word_number() <= 4), says(r"\bx\b"), crossed | says(LAST_CROSS)],
                 "en: ✗ [Aspirin] 75 mg\n✓ Ramipril 5 mg"),
        LineRule("struck_through", "stopped", [taken, cut(lower, (start - 40).clip(0), start).str.contains("~|<|--"),
                 is_struck], "en: ~~Clopidogrel 75 mg and [aspirin] 75 mg~~"),
        LineRule("taken_until_today", "stopped",
                 [taken, says(rf"@[^,;]{{0,25}}[ (]{word('until_today')}"),
                  ~says(rf"{word('until_today')}.*(?:{word('then', 'goes_on')}|mg)")],
                 "en: [Apixaban] until today."),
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
