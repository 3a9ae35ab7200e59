"""A drug's record: what its sentence and its line say of it, its dose, and how much that statement weighs."""

import polars as pl

from etl.concepts.library import shipped_library
from etl.text.assertion.distances import word_number
from etl.text.assertion.drugs import STATUS
from etl.text.assertion.scopes import answer, decide
from etl.text.extraction.doses import with_doses
from etl.text.extraction.drug_lines import (
    BY_PLACE,
    line_rules,
    listed,
    overrule,
    says,
    taken,
    with_bounds,
    with_lines,
    words_in,
)
from etl.text.extraction.sequels import sequel_rules, with_sequels
from etl.text.folding import cut, for_folded_text
from etl.text.layout.labels import SECTION
from etl.text.matching.cues import Cues
from etl.text.rules import Rules

ORAL_ANTICOAGULANTS = ("vka", "doac", "anticoagulant")
ANTIARRHYTHMICS = ("class_ia", "class_ic", "class_iii")
A_DOSE = r"^(?:[\s(:|]*\d|[\s(:|,]*(?:[a-z]+[), ]+){0,2}[\d.,]+ ?(?:mg|dd|x))"  # Also after a brand or a form: `retard 150 mg`.

SHORTEST_LETTER, CLOSING = 600, 0.6  # Characters, and the share of them after which a letter draws to its close.

# The nearer a section is to the discharge, the more its word weighs.
BEFORE_STAY, ON_ADMISSION, DURING_STAY, AT_DISCHARGE, ON_LIST = range(5)
BEFORE = ("history", "home_drugs", "drugs", "allergies")
WEIGHTS = {
    **dict.fromkeys(BEFORE, BEFORE_STAY),
    "complaint": ON_ADMISSION,
    **dict.fromkeys(("conclusion", "plan", "instructions"), AT_DISCHARGE),
    "discharge_drugs": ON_LIST,
}

said, section, value, group = pl.col("said"), pl.col("section"), pl.col("value"), pl.col("group")
oral = pl.col("concept").is_in(ORAL_ANTICOAGULANTS)
whole_class = value == pl.col("concept").cast(pl.String)
# A line near the end that opens with a drug and its dose is a prescription, under whatever heading.
is_closing_item = pl.col("late") & pl.col("dosed") & (word_number() <= 3) & ~section.is_in(BEFORE)
# No field rests on the line of another drug, so only its cues are read.
decides_a_field = pl.col("concept").is_in([*ORAL_ANTICOAGULANTS, *ANTIARRHYTHMICS, "antiplatelet"])


def drug_classes() -> list[str]:
    return shipped_library().drug_classes


def read_records(drugs: pl.DataFrame, harms: pl.DataFrame, cues: Cues, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds `said`, `strength`, `daily_mg`, `weight`, `firm`, and `is_named` for a class word that a name follows."""
    columns = [
        *drugs.columns,
        "said",
        "strength",
        "daily_mg",
        "is_named",
        "weight",
        "firm",
        "is_alone",
        "is_later",
        "dosed",
        "in_passing",
    ]
    cues = cues_for_drugs(cues, drugs, harms)
    drugs = drugs.with_columns(value.fill_null(pl.col("concept").cast(pl.String)))
    drugs = decide(drugs, cues, said=STATUS).with_columns(
        rule=pl.coalesce("said_rule", "rule"),
        cue_at=pl.coalesce("said_cue", "cue_at"),
        is_named=oral & whole_class & (oral & ~whole_class & (pl.col("first").diff() <= 5)).shift(-1, fill_value=False),
        after_heparin=(pl.col("concept") == "heparin").shift() & (pl.col("sentence").diff() == 0),
        once_it_stops=pl.col("said_rule") == "once_it_stops",
        late=pl.col("start") > (CLOSING * pl.lit(lower.str.len_bytes()).gather("note")).clip(SHORTEST_LETTER),
        dosed=cut(lower, pl.col("end"), pl.col("end") + 32).str.contains(for_folded_text(A_DOSE)),
    )
    drugs = with_bounds(inherit_along_list(drugs))
    on_list = group.is_in(["new", "changed", "continued"]) | (group.is_null() & (section == "discharge_drugs"))
    on_list |= group.is_null() & is_closing_item
    dosed = pl.col("dosed").any()
    drugs = drugs.with_columns(
        never_dosed=~dosed.over("note", "value") & dosed.over("note") & ~whole_class & (pl.col("concept") != "vka")
    )
    drugs = drugs.with_columns(also_listed=(on_list & said.is_null()).any().over("note", "value")).pipe(
        overrule, BY_PLACE
    )
    lines = with_lines(drugs.filter(decides_a_field), lower).pipe(inherit_from_class, rules)
    lines = with_doses(lines, lower, rules).pipe(overrule, line_rules(rules, lower, oral))
    lines = with_sequels(lines, lower).pipe(overrule, sequel_rules(rules))
    lines = lines.with_columns(
        at_discharge=says(rf"\b{rules.words('at_discharge')}\b"),
        is_alone=is_alone(lower, rules),
        is_later=said.is_null() & opens_with(rules.words("then"), lower),
        is_item=~whole_class & (word_number() == 1) & ~says("^(?: [a-z]+){5}", "line"),
    )
    drugs = pl.concat([lines, drugs.remove(decides_a_field)], how="diagonal")
    # A firm statement is more than a bare name, as in `the risks of warfarin`.
    firm = said.is_not_null() | (listed & ~whole_class) | pl.col("dosed") | pl.col("is_item").fill_null(False)
    in_passing = ~pl.col("dosed") & (said.is_in(["not_given", "refused"]) | pl.col("once_it_stops"))
    return drugs.with_columns(weight=weight(), firm=firm, in_passing=in_passing.fill_null(False)).select(columns)


def is_alone(lower: pl.Series, rules: Rules) -> pl.Expr:
    """`From today apixaban alone`. Most letters that speak of one drug alone mean a later time."""
    word, sentence = words_in(rules), cut(lower, pl.col("sentence_start"), pl.col("sentence_end")).str
    alone = says(rf"@(?: [^ ,;]+){{0,5}} {word('alone')}|{word('alone')} {word('by_means_of')} @")
    return alone & sentence.contains(word("from_now")) & ~sentence.contains(word("then", "until", "after_what"))


def opens_with(words: str, lower: pl.Series) -> pl.Expr:
    """The sentence opens with one, or the line above holds nothing else."""
    opening = cut(lower, (pl.col("sentence_start") - 12).clip(0), pl.col("start"))
    return opening.str.contains(for_folded_text(rf"(?:^|[.\n])\W*{words}\b[^.]*$"))


def cues_for_drugs(cues: Cues, drugs: pl.DataFrame, harms: pl.DataFrame) -> Cues:
    # An adverb does not part a drug from its verb: `warfarin is for this reason therefore unsafe`.
    clauses, adverbs = (cues.by_role.get(role, cues.found.clear()) for role in ("clause", "adverb"))
    cues = cues.plus(clauses.join(adverbs, on="first", how="anti", maintain_order="left"), "new_clause")
    # A verb after the next drug is that drug's. Heparin only bridges a pause.
    return cues.plus(drugs.filter(pl.col("concept") != "heparin"), "drug").plus(harms, "harm")


def inherit_along_list(drugs: pl.DataFrame) -> pl.DataFrame:
    """What is said of the first serves all: `has tried sotalol, flecainide`, `bleeds on warfarin and on apixaban`."""
    gap = pl.col("first") - pl.col("last").shift()
    follows = (said.is_null() & (gap <= 2)) | (said.eq_missing("described") & (gap <= 5))
    joined = (follows & ~pl.col("dosed")).fill_null(False)
    first = pl.when(~joined).then(said.fill_null(answer("active"))).forward_fill()
    shared = first.eq_missing("harmed") | (said.is_null() & first.is_in(["earlier", "considered", "allergy"]))
    return drugs.with_columns(said=pl.when(joined & shared).then(first).otherwise(said))


def inherit_from_class(drugs: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """In `no anticoagulation with warfarin`, what is said of the class is said of the drug."""
    joins = says(rf"^ ?(?:[(:]|(?:\w+ )?{rules.words('by_means_of')}) ?$", "line") & pl.col("is_named")
    inherited = pl.when(joins).then(said.fill_null(answer("active"))).shift()
    return drugs.with_columns(said.fill_null(inherited))


def weight() -> pl.Expr:
    by_section = pl.lit(pl.Series([WEIGHTS.get(name, DURING_STAY) for name in SECTION.categories]))
    by_section = by_section.gather(section.to_physical())
    by_section = pl.when(pl.col("late") & (section == "complaint")).then(DURING_STAY).otherwise(by_section)
    goes_on = taken | said.is_in(["paused", "resumed"])
    prescribed = (word_number() <= 2) & pl.col("dosed") & section.is_in(["other", "conclusion"])
    prescribed |= is_closing_item & said.is_null()
    return (
        pl.when(said == "harmed")
        .then(BEFORE_STAY)
        .when((by_section == ON_LIST) & (said == "not_given") & ~pl.col("dosed") & (word_number() > 3))
        .then(AT_DISCHARGE)  # `Do not crush the Pradaxa`, beneath the list, does not take it off.
        .when(group.is_not_null() & (by_section >= DURING_STAY))
        .then(ON_LIST)
        .when(section.is_in(["home_drugs", "drugs"]) & (said == "stopped"))
        .then(DURING_STAY)  # `Xarelto (stopped)` among the home drugs was written at the end of the stay.
        .when(by_section.is_between(DURING_STAY, AT_DISCHARGE) & (prescribed | pl.col("at_discharge")) & goes_on)
        .then(AT_DISCHARGE)
        .when((section == "conclusion") & (said.is_null() | (said == "described")))
        .then(DURING_STAY)  # `AF on warfarin` among the diagnoses tells how the patient came in.
        .otherwise(by_section)
    )
