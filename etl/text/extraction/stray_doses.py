"""A dose that stands apart from its drug: `Her apixaban was too much. She goes home on 2.5 mg twice daily.`

A DOAC comes in few strengths and has one usual frequency. So such a dose in its passage is very likely its own. The
capital letters in the patterns are those of dose_words.py.
"""

import polars as pl

from etl.text.extraction.dose_words import strengths_in_figures, symbols, times_a_day
from etl.text.extraction.doses import NUMBER, TIMES_A_DAY, is_marketed
from etl.text.extraction.drug_lines import says, words_in
from etl.text.extraction.passages import NAME, OTHER_DRUG, passages, sentence, text, without_other_drugs
from etl.text.folding import across_lines, for_folded_text
from etl.text.frames import is_among, skipped_if_empty
from etl.text.names import WordList
from etl.text.rules import Rules

A_STRENGTH = r"(?:2[.,]5|5|15|20|30|60|75|110|150) ?(?:mg|milli)"
LAST_DOSE = r"((?:(?:F\d|D|\b2 +U)[ DUGRO']*)*S[^S]*)$"
OLD_DOSE = r"(S[^S]*)R[ FD0-9]+S[^S]*$"  # `to 15 mg from 20 mg`
SET_ASIDE: tuple[WordList, ...] = ("another_time", "if")
HALVES = {5.0: 2.5, 60.0: 30.0}  # Of any other strength, `halved` says why it is as low as it is.
DOUBLES = {half: whole for whole, half in HALVES.items()}

line, strength, times = pl.col("line"), pl.col("new_strength"), pl.col("new_times")
old_strength, usual = pl.col("strength"), pl.col("drug").replace_strict(TIMES_A_DAY)
unknown = pl.col("daily_mg").is_null()
in_doubt = unknown | (pl.col("daily_mg") < old_strength * usual)  # Too few doses are often named to be put right.


@skipped_if_empty
def stray_doses(
    taken: pl.DataFrame, drugs: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series, rules: Rules
) -> pl.DataFrame:
    """`stray_mg` for each `note` whose last word on the dose is not beside the name."""
    found = passages(drugs.filter(is_among(drugs["note"], taken["note"])), sentences, cased)
    found = found.join(taken, on="note", maintain_order="left").with_columns(strengths_in_figures(text, rules))
    doses = text.str.to_lowercase().str.count_matches(
        for_folded_text(f"{A_STRENGTH}|{rules.words('halved', 'doubled')}")
    )
    further = (sentence.cast(pl.Int64) - pl.col("dosed_in")).fill_null(1)
    found = found.with_columns(doses=doses)
    found = found.with_columns(is_later=(further >= 0) & (pl.col("doses") > (further == 0).cast(pl.UInt32)))
    wanted = pl.col("is_later") | (in_doubt & (old_strength.is_not_null() | (pl.col("doses") > 0).any().over("note")))
    found = found.with_columns(wanted=wanted).filter(pl.col("wanted").cum_max(reverse=True).over("passage"))
    return last_dose(without_other_drugs(found, rules).filter("wanted"), rules)


@skipped_if_empty
def last_dose(passages: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """A new strength keeps the old frequency, and a frequency alone goes with the strength that was given before."""
    found = with_stated_doses(passages, rules)
    fills_in = unknown & (strength == old_strength).fill_null(True)
    replaces = pl.col("is_later") & pl.col("is_decided") & old_strength.is_not_null()
    is_a_dose = is_marketed(pl.col("drug"), strength) & (times == usual).fill_null(True) & (fills_in | replaces)
    corrects = in_doubt & (line.str.contains("^ *C[ O]*F") | (pl.col("of_taking") & pl.col("is_decided")))
    is_a_frequency = strength.is_null() & (times == usual) & ((unknown & pl.col("of_taking")) | corrects)
    last = pl.coalesce(strength.drop_nulls().last(), old_strength.first())
    is_new = last != old_strength.first()
    often = pl.coalesce(times.drop_nulls().last(), pl.when(is_new).then(pl.col("times").first()))
    doses = found.filter(is_a_dose | is_a_frequency).group_by("note")
    return doses.agg(stray_mg=pl.when(is_new | in_doubt.first()).then(last * often))


def with_stated_doses(passages: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Adds each sentence's last strength and its frequency, and whether the author `is_decided` on it."""
    word, is_alone = words_in(rules), ~text.str.ends_with(OTHER_DRUG)
    rather_than = rf"{word('negators')} (?:[a-z']+ ){{0,2}}|{word('formerly')} (?:[a-z]{{2,3}} )?"
    instead = rf"(?:{rather_than})(?:\d ?(?:x|dd) ?)?[\d.,]+ ?mg[^,;:]*"
    not_now, if_only = (
        text.str.replace_all(across_lines(rf"{instead}|(?s){word(cue)}.*?(?:{word('however')}|;|$)"), " ")
        for cue in SET_ASIDE
    )
    # The only dose in a note holds, also after a word such as `afterwards`.
    stated = (
        pl.when(old_strength.is_null() & (pl.col("doses").sum().over("note") == 1)).then(if_only).otherwise(not_now)
    )
    # `Reduce it to 2.5 mg if she loses weight`, `back to 20 mg when the clopidogrel ends`
    waits = says(rf"(?:mg|milli|{rules.words('halved', 'doubled')})[^,;:]*{word('if')}", "text")
    waits |= says(rf"mg.*mg[^,;:]*{word('as_soon_as')}", "text")
    found = passages.with_columns(text=stated, waits=waits).with_columns(
        line=symbols(text, rules).str.replace(OLD_DOSE, "$1")
    )
    clause = text.str.replace_all(across_lines(rf"[,;:] |\b{rules.conjunctions}\b"), ";").str.extract(
        for_folded_text(rf"(?s)^(?:.*;)?([^;]*(?:{A_STRENGTH}|{rules.words('halved', 'doubled')})[^;]*)")
    )
    found = found.with_columns(
        clause=clause,
        dose=line.str.extract(for_folded_text(LAST_DOSE)),
        of_taking=(line.str.contains(f"[U{NAME}]") | says(word("taking_it"), "text")) & is_alone,
    )
    dose, only_one = pl.col("dose"), line.str.count_matches("S") < 2
    two_a_day = dose.str.contains("^(?:2 +U[^F]*|[^F]* 2 +(?:U +)?)D[^F]*$")
    decides = line.str.contains("[CK]") | says(word("taking_it", "deciding", "at_discharge", "from_now"), "text")
    halved = pl.when(says(word("halved"), "text") & is_alone).then(old_strength.replace_strict(HALVES, default=None))
    is_doubled = says(word("doubled"), "text") & is_alone & (line.str.contains(NAME) | says(word("taking_it"), "text"))
    doubled = pl.when(is_doubled).then(old_strength.replace_strict(DOUBLES, default=None))
    return found.with_columns(
        new_strength=pl.coalesce(dose.str.extract(for_folded_text(f"S({NUMBER})")).cast(pl.Float64), halved, doubled),
        new_times=pl.coalesce(pl.when(two_a_day).then(2), times_a_day(dose), pl.when(only_one).then(times_a_day(line))),
        is_decided=decides & ~pl.col("waits") & ~says(word("negators", "not_chosen"), "clause"),
    )
