"""Signs that a drug is prescribed, beside its cues: a dose near its name, its place, and a word of time."""

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.extraction.drug_lines import says, spans, words_in
from etl.text.extraction.drug_series import inherit_along_list
from etl.text.extraction.drugs import (
    dosed,
    group,
    is_closing_item,
    oral,
    said,
    section,
    taken,
    whole_class,
)
from etl.text.extraction.votes import DRUG, last_place
from etl.text.folding import across_lines, cut, for_folded_text, with_common_openings
from etl.text.frames import only_where
from etl.text.grouped import anywhere
from etl.text.rules import Rules
from etl.text.sifting import meets

# Beside the name, a few words on, or before it: `200 mg of amiodarone`.
A_DOSE = r"@[\s(:|]*\d|@[\s(:|,/]*(?:[a-z]+[),/ ]+){0,4}[\d.,]+ ?(?:mg|dd|x)|\d ?mg (?:[a-z]+ )?(?:of |de |d')@"
ONLY_A_STRENGTH = r"^(?: [\d.,]+ ?mg(?: [a-z]{3,4}\.)?\s*$|\.?\s*$|,[a-z ,-]*$)"
SHORTEST_LETTER, CLOSING = 600, 0.6  # Characters, and the share of them after which a letter draws to its close.
LONG_LETTER = 1500  # One of this length gives the dose of what it prescribes.

concept, start, end = pl.col("concept"), pl.col("start"), pl.col("end")


def is_late(texts: pl.Series) -> pl.Expr:
    """Whether a mention stands where its letter draws to a close. A short note has no such part."""
    return start > (CLOSING * pl.lit(texts.str.len_bytes()).gather("note")).clip(SHORTEST_LETTER)


def with_neighbours(drugs: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    """Adds what a mention's place and the note's other mentions show. A class word `is_named` if a name follows."""
    length = pl.lit(lower.str.len_bytes()).gather("note")
    drugs = drugs.with_columns(
        is_named=oral & whole_class & (oral & ~whole_class & (pl.col("first").diff() <= 5)).shift(-1, fill_value=False),
        beside=pl.when(pl.col("sentence").diff() == 0).then(concept.shift()),
        next_class=pl.when(pl.col("note").diff(-1) == 0).then(concept.shift(-1)),
        is_near_the_end=start > CLOSING * length,
        early=(length > LONG_LETTER) & (start < length // 2),
        late=is_late(lower),
        dosed=(
            cut(lower, (start - 20).clip(0), start) + "@" + cut(lower, end, pl.col("closes").clip(upper_bound=end + 40))
        ).str.contains(with_common_openings(for_folded_text(A_DOSE))),
    ).pipe(inherit_along_list)
    in_a_group = group.is_in(["new", "changed", "continued"])
    on_list = pl.when(group.is_null()).then((section == "discharge_drugs") | is_closing_item).otherwise(in_a_group)
    return drugs.with_columns(
        also_listed=anywhere(on_list & said.is_null(), DRUG),
        names_an_oral=anywhere(oral & taken & ~(whole_class & said.is_null())),
        oral_follows=(last_place(oral & taken) > start).fill_null(False),
        gives_doses=anywhere(dosed) | (length > LONG_LETTER),
    )


def with_distant_doses(lines: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """A dose with no name before it is that of the drug named last: `He begins 200 mg daily`."""
    leads = words_in(rules)("dose_to", "dose_from", "dose_fillers", "using", "small_words")
    no_dose = r"(?:[^m]|m[^g]|mg ?/ ?d?l)*"
    dose = rf"^{no_dose}{leads} (?:\d ?[xd]+ ?)?[\d.,]+ ?mg(?:$|[^/]|/ ?(?:[^dl]|d[^l]))"  # Not the mg/dL of a test.
    follows = cut(lower, end, pl.col("closes")).str.contains
    lines = lines.with_columns(
        dose_follows=meets(lines, ~dosed & ~whole_class, follows("mg"), follows(across_lines(dose)))
    )
    has_dose = anywhere(dosed | pl.col("dose_follows"), DRUG)
    return lines.with_columns(never_dosed=pl.col("gives_doses") & ~has_dose)


def with_times(lines: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds whether a line speaks of the discharge, of a later step in a schedule, or of one drug alone from now on."""
    word, sentence_start = words_in(rules), pl.col("sentence_start")
    sentence = cut(lower, sentence_start, pl.col("sentence_end")).str
    from_now = sentence.contains(across_lines(word("from_now")))
    from_now &= ~sentence.contains(across_lines(word("then", "until", "after_what")))
    opening = cut(lower, (sentence_start - 12).clip(0), start).str  # `Then` may have a line of its own.
    is_a_course = meets(
        lines, oral & dosed, says(rf"{word('goes_on')}.*{spans(rules).long}"), ~says(word("was", "ago"))
    )
    is_prose = says(rf"^(?:(?: [a-z]+){{5}}| {word('small_words')} [a-z]+,)", "line")
    alone = says(rf"@(?: [^ ,;]+){{0,5}} {word('alone')}|{word('alone')} {word('by_means_of')} @")
    later = opening.contains(for_folded_text(rf"(?:^|[.\n])\W*{word('then')}[^.]*$"))
    lines = lines.with_columns(
        is_later=meets(lines, said.is_null() & pl.col("strength").is_not_null(), later),
        at_discharge=says(word("at_discharge")) | is_a_course,
        ends_now=meets(lines, said == "stopped", says(word("today", "now")), ~says(word("pause"))),
        is_item=meets(lines, ~whole_class & (word_number() == 1), ~is_prose),
        is_alone=meets(lines, says(word("alone")), alone, from_now),
    )
    return only_where(lines, said.is_null(), is_only_a_strength=says(ONLY_A_STRENGTH, "line"))
