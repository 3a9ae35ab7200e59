"""A drug's record: what its sentence, its line and the words after it say of it, and its dose."""

import polars as pl

from etl.text.assertion.drugs import STATUS
from etl.text.assertion.scopes import answer, decide
from etl.text.extraction.doses import with_doses
from etl.text.extraction.drug_lines import BY_PLACE, LineRule, overrule, with_bounds, with_lines
from etl.text.extraction.drug_marks import mark_rules
from etl.text.extraction.drug_reaches import too_far, too_short
from etl.text.extraction.drug_series import inherit_from_class, inherit_from_next
from etl.text.extraction.drug_signs import with_distant_doses, with_neighbours, with_times
from etl.text.extraction.drug_stances import stance_rules
from etl.text.extraction.drug_stops import stop_rules
from etl.text.extraction.drug_uses import is_a_noun, use_rules
from etl.text.extraction.drugs import (
    ANTIARRHYTHMICS,
    ORAL_ANTICOAGULANTS,
    dosed,
    listed,
    said,
    section,
    value,
    weight,
    whole_class,
)
from etl.text.extraction.sequels import sequel_rules, with_sequels
from etl.text.extraction.votes import CLASS, DRUG, with_groups
from etl.text.frames import as_text, is_among, only_where, skipped_if_empty
from etl.text.matching.cues import Cues
from etl.text.rules import Rules
from etl.text.sifting import meets

RECORD = (
    CLASS,
    DRUG,
    "whole_class",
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

concept = pl.col("concept")
# No field rests on the line of another drug, so only its cues are read.
decides_a_field = concept.is_in([*ORAL_ANTICOAGULANTS, *ANTIARRHYTHMICS, "antiarrhythmic", "antiplatelet"])


@skipped_if_empty
def read_records(drugs: pl.DataFrame, harms: pl.DataFrame, cues: Cues, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds the columns of RECORD."""
    given, cues = drugs.columns, cues_for_drugs(cues, drugs, harms)
    of_class = as_text(drugs["concept"])
    drugs = drugs.with_columns(value.fill_null(of_class), whole_class=(value == of_class).fill_null(True))
    drugs = decide(with_groups(drugs), cues, said=STATUS)
    is_far = pl.col("first") - pl.col("cue_at") > 4
    # A box outweighs the words beside it.
    unticked = (pl.col("rule") == "unticked") | ((pl.col("rule") == "ticked_no") & said.is_in(["active", "described"]))
    unticked = unticked.fill_null(False)
    drugs = drugs.with_columns(pl.when(~unticked).then(pl.col("said", "said_rule", "said_cue")), is_far=is_far)
    drugs = drugs.with_columns(has_a_harm=pl.lit(is_among(drugs["note"], harms["note"])))
    drugs = drugs.with_columns(rule=pl.coalesce("said_rule", "rule"), cue_at=pl.coalesce("said_cue", "cue_at"))
    # A relative who is only present at the talk about `an anticoagulant` does not take it.
    talked_of = (
        pl.lit(meets(drugs, whole_class & said.is_null() & pl.col("is_far"), is_a_noun(rules, lower)))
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
    lines = only_where(lines, value == "antiplatelet", is_treated=~is_a_noun(rules, lower))
    drugs = pl.concat([lines, drugs.remove(decides_a_field)], how="diagonal")
    return drugs.with_columns(
        weight=weight(),
        # A firm statement is more than a bare name, as in `the risks of warfarin`.
        firm=said.is_not_null()
        | (listed & ~whole_class)
        | dosed
        | pl.col("is_treated").fill_null(False)
        | (pl.col("is_item") | pl.col("dose_follows") | (pl.col("strength") > 0)).fill_null(False),
    ).select(*given, *RECORD)


def line_rules(rules: Rules, lower: pl.Series) -> tuple[LineRule, ...]:
    low_dose = [pl.col("strength") == 2.5, value == "rivaroxaban"]
    vascular = LineRule("vascular_dose", "vascular_dose", low_dose, "en: [Rivaroxaban] 2.5 mg twice daily")
    kinds = (stop_rules, mark_rules, too_far, too_short, use_rules)
    return vascular, *stance_rules(rules), *(rule for kind in kinds for rule in kind(rules, lower))


def cues_for_drugs(cues: Cues, drugs: pl.DataFrame, harms: pl.DataFrame) -> Cues:
    # An adverb does not part a drug from its verb: `warfarin is for this reason therefore unsafe`.
    clauses, adverbs = (cues.by_role.get(role, cues.found.clear()) for role in ("clause", "adverb"))
    cues = cues.plus(clauses.join(adverbs, on="first", how="anti", maintain_order="left"), "new_clause")
    # A verb after the next drug is that drug's. Heparin only bridges a pause.
    return cues.plus(drugs.filter(pl.col("concept") != "heparin"), "drug").plus(harms, "harm")
