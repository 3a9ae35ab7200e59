"""A drug's record: what its sentence, its line and the words after it say of it, and its dose."""

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.assertion.drugs import STATUS
from etl.text.assertion.scopes import answer, decide
from etl.text.extraction.doses import with_doses
from etl.text.extraction.drug_lines import BY_PLACE, LineRule, overrule, says, with_bounds, with_lines, words_in
from etl.text.extraction.drug_stops import stop_rules
from etl.text.extraction.drug_uses import use_rules
from etl.text.extraction.drugs import (
    ANTIARRHYTHMICS,
    ORAL_ANTICOAGULANTS,
    dosed,
    group,
    is_closing_item,
    listed,
    oral,
    said,
    section,
    value,
    weight,
    whole_class,
)
from etl.text.extraction.sequels import sequel_rules, with_sequels
from etl.text.folding import across_lines, cut, for_folded_text
from etl.text.frames import only_where, skipped_if_empty
from etl.text.matching.cues import Cues
from etl.text.rules import Rules

# Beside the name, a few words on, or before it: `200 mg of amiodarone`.
A_DOSE = r"@[\s(:|]*\d|@[\s(:|,/]*(?:[a-z]+[),/ ]+){0,4}[\d.,]+ ?(?:mg|dd|x)|\d ?mg (?:[a-z]+ )?(?:of |de |d')@"
ONLY_A_STRENGTH = r"^(?: [\d.,]+ ?mg(?: [a-z]{3,4}\.)?\s*$|\.?\s*$|,[a-z ,-]*$)"
SHORTEST_LETTER, CLOSING = 600, 0.6  # Characters, and the share of them after which a letter draws to its close.
LONG_LETTER = 1500  # One of this length gives the dose of what it prescribes.
RECORD = (
    "said",
    "strength",
    "daily_mg",
    "dosed",
    "weight",
    "firm",
    "is_named",
    "is_item",
    "is_alone",
    "is_later",
    "is_only_a_strength",
    "never_dosed",
    "dose_follows",
    "late",
)

concept, start, end = pl.col("concept"), pl.col("start"), pl.col("end")
# No field rests on the line of another drug, so only its cues are read.
decides_a_field = concept.is_in([*ORAL_ANTICOAGULANTS, *ANTIARRHYTHMICS, "antiplatelet"])


@skipped_if_empty
def read_records(drugs: pl.DataFrame, harms: pl.DataFrame, cues: Cues, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds the columns of RECORD."""
    given, cues = drugs.columns, cues_for_drugs(cues, drugs, harms)
    drugs = decide(drugs.with_columns(value.fill_null(concept.cast(pl.String))), cues, said=STATUS)
    is_far = pl.col("first") - pl.col("cue_at") > 4
    unticked = pl.col("rule").eq_missing("unticked")  # The empty box outweighs the words beside it.
    drugs = drugs.with_columns(pl.when(~unticked).then(pl.col("said", "said_rule", "said_cue")), is_far=is_far)
    drugs = drugs.with_columns(rule=pl.coalesce("said_rule", "rule"), cue_at=pl.coalesce("said_cue", "cue_at"))
    # A relative who is only present at the talk about `an anticoagulant` does not take it.
    talked_of = (
        (whole_class & said.is_null() & pl.col("is_far"))
        | (said == "considered")
        | (pl.col("rule") == "no_need_to_stop")
    )
    talked_of &= section != "family"
    drugs = drugs.with_columns(subject=pl.when(talked_of).then(answer("patient")).otherwise("subject"))
    drugs = with_bounds(drugs).pipe(with_neighbours, lower).pipe(overrule, BY_PLACE)
    lines = (
        with_lines(drugs.filter(decides_a_field), lower)
        .pipe(inherit_from_class, rules)
        .pipe(with_distant_doses, lower, rules)
    )
    lines = with_doses(lines, lower, rules).pipe(overrule, line_rules(rules, lower))
    lines = (
        with_sequels(lines, lower, rules)
        .pipe(overrule, sequel_rules(rules))
        .pipe(inherit_from_next)
        .pipe(with_times, lower, rules)
    )
    drugs = pl.concat([lines, drugs.remove(decides_a_field)], how="diagonal")
    return drugs.with_columns(
        weight=weight(),
        # A firm statement is more than a bare name, as in `the risks of warfarin`.
        firm=said.is_not_null()
        | (listed & ~whole_class)
        | dosed
        | (pl.col("is_item") | pl.col("dose_follows") | (pl.col("strength") > 0)).fill_null(False),
    ).select(*given, *RECORD)


def line_rules(rules: Rules, lower: pl.Series) -> tuple[LineRule, ...]:
    low_dose = [pl.col("strength") == 2.5, value == "rivaroxaban"]
    vascular = LineRule("vascular_dose", "vascular_dose", low_dose, "en: [Rivaroxaban] 2.5 mg twice daily")
    return vascular, *stop_rules(rules, lower), *use_rules(rules, lower)


def cues_for_drugs(cues: Cues, drugs: pl.DataFrame, harms: pl.DataFrame) -> Cues:
    # An adverb does not part a drug from its verb: `warfarin is for this reason therefore unsafe`.
    clauses, adverbs = (cues.by_role.get(role, cues.found.clear()) for role in ("clause", "adverb"))
    cues = cues.plus(clauses.join(adverbs, on="first", how="anti", maintain_order="left"), "new_clause")
    # A verb after the next drug is that drug's. Heparin only bridges a pause.
    return cues.plus(drugs.filter(pl.col("concept") != "heparin"), "drug").plus(harms, "harm")


def with_neighbours(drugs: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    """Adds what a mention's place and the note's other mentions show. A class word `is_named` if a name follows."""
    length = pl.lit(lower.str.len_bytes()).gather("note")
    drugs = drugs.with_columns(
        is_named=oral & whole_class & (oral & ~whole_class & (pl.col("first").diff() <= 5)).shift(-1, fill_value=False),
        beside=pl.when(pl.col("sentence").diff() == 0).then(concept.shift()),
        early=(length > LONG_LETTER) & (start < length // 2),
        late=start > (CLOSING * length).clip(SHORTEST_LETTER),
        dosed=(
            cut(lower, (start - 20).clip(0), start) + "@" + cut(lower, end, pl.col("closes").clip(upper_bound=end + 40))
        ).str.contains(for_folded_text(A_DOSE)),
    ).pipe(inherit_along_list)
    in_a_group = group.is_in(["new", "changed", "continued"])
    on_list = pl.when(group.is_null()).then((section == "discharge_drugs") | is_closing_item).otherwise(in_a_group)
    return drugs.with_columns(
        also_listed=(on_list & said.is_null()).any().over("note", "value"),
        gives_doses=dosed.any().over("note") | (length > LONG_LETTER),
    )


def with_distant_doses(lines: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """A dose with no name before it is that of the drug named last: `He begins 200 mg daily`."""
    leads = words_in(rules)("dose_to", "dose_from", "dose_fillers", "using", "small_words")
    no_dose = r"(?:[^m]|m[^g]|mg ?/ ?d?l)*"
    dose = rf"^{no_dose}{leads} (?:\d ?[xd]+ ?)?[\d.,]+ ?mg(?:$|[^/]|/ ?(?:[^dl]|d[^l]))"  # Not the mg/dL of a test.
    follows = cut(lower, end, pl.col("closes")).str.contains(across_lines(dose))
    lines = only_where(lines, ~dosed & ~whole_class, dose_follows=follows)
    lines = lines.with_columns(pl.col("dose_follows").fill_null(False))
    has_dose = (dosed | pl.col("dose_follows")).any().over("note", "value")
    return lines.with_columns(never_dosed=pl.col("gives_doses") & ~has_dose)


def with_times(lines: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds whether a line speaks of the discharge, of a later step in a schedule, or of one drug alone from now on."""
    word, sentence_start = words_in(rules), pl.col("sentence_start")
    sentence = cut(lower, sentence_start, pl.col("sentence_end")).str
    from_now = sentence.contains(across_lines(word("from_now")))
    from_now &= ~sentence.contains(across_lines(word("then", "until", "after_what")))
    opening = cut(lower, (sentence_start - 12).clip(0), start).str  # `Then` may have a line of its own.
    lines = lines.with_columns(
        at_discharge=says(word("at_discharge")),
        is_item=~whole_class
        & (word_number() == 1)
        & ~says(rf"^(?:(?: [a-z]+){{5}}| {word('small_words')} [a-z]+,)", "line"),
    )
    alone = says(rf"@(?: [^ ,;]+){{0,5}} {word('alone')}|{word('alone')} {word('by_means_of')} @")
    later = opening.contains(for_folded_text(rf"(?:^|[.\n])\W*{word('then')}[^.]*$"))
    lines = only_where(lines, said.is_null(), is_only_a_strength=says(ONLY_A_STRENGTH, "line"))
    lines = only_where(lines, alone, is_alone=from_now)
    lines = only_where(lines, said.is_null() & pl.col("strength").is_not_null(), is_later=later)
    return lines.with_columns(pl.col("is_alone", "is_later").fill_null(False))


def inherit_along_list(drugs: pl.DataFrame) -> pl.DataFrame:
    """What is said of the first serves all: `has tried sotalol, flecainide`, `bleeds on warfarin and on apixaban`."""
    gap = pl.col("first") - pl.col("last").shift()
    follows = (said.is_null() & (gap <= 2)) | (said.eq_missing("described") & (gap <= 5))
    joined = (follows & ~dosed).fill_null(False)
    first = pl.when(~joined).then(said.fill_null(answer("active"))).forward_fill()
    shared = first.is_in(["harmed", "earlier", "considered"]) | (said.is_null() & (first == "allergy"))
    shared |= said.is_null() & (pl.col("rule").shift() == "stop") & (pl.col("rule").shift(-1) == "stop_list")
    return drugs.with_columns(said=pl.when(joined & shared).then(first).otherwise(said))


def inherit_from_next(drugs: pl.DataFrame) -> pl.DataFrame:
    """In `aspirin and ticagrelor, given in the ambulance, were not continued`, the end of the sentence serves both."""
    is_paired = said.is_null() & ~dosed & ~listed & (pl.col("first").shift(-1) - pl.col("last") <= 3)
    by_line = pl.col("rule").is_in(["single_dose", "named_in_passing", "ended_further_on", "left_off_further_on"])
    return drugs.with_columns(
        pl.when(is_paired & by_line.shift(-1)).then(pl.col("said", "rule").shift(-1)).otherwise(pl.col("said", "rule"))
    )


def inherit_from_class(drugs: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """In `no anticoagulation with warfarin`, what is said of the class is said of the drug."""
    joins = says(rf"^ ?(?:[(:]|(?:\w+ )?{rules.words('by_means_of')}) ?$", "line") & pl.col("is_named")
    inherited = pl.when(joins).then(said.fill_null(answer("active"))).shift()
    return drugs.with_columns(said.fill_null(inherited))
