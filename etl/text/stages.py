"""The steps from a batch of texts to its mentions."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import polars as pl

from etl.text.assertion.context import read_context
from etl.text.assertion.events import read_states
from etl.text.assertion.relatives import follow_relatives
from etl.text.assertion.sites import settle_sites
from etl.text.assertion.support import doubt_unsupported
from etl.text.extraction.af import attach_af_types, take_back_af
from etl.text.extraction.discharge import complete_lists, settle
from etl.text.extraction.drug_records import read_records
from etl.text.extraction.drugs import drug_classes
from etl.text.extraction.person import read_ages, read_sexes
from etl.text.extraction.prescriptions import prescriptions
from etl.text.extraction.reasons import reasons_against, refused_afterwards
from etl.text.extraction.scores import read_scores
from etl.text.extraction.surgery import with_postoperative_af
from etl.text.extraction.values import read_labs, read_own_numbers
from etl.text.folding import fold
from etl.text.layout.blocks import lay_out
from etl.text.matching.cues import Cues, pick_cues
from etl.text.matching.terms import pick_terms
from etl.text.rules import SCALES, Rules, lab_tests

READ_APART = ("age", "sex", "contraindication", "refusal", "unchanged_drugs", "all_drugs_stopped")
REDUCED_LVEF = 40


class Parsed(NamedTuple):
    """In each frame, `note` is the row number of the text."""

    lower: pl.Series  # The folded texts.
    sentences: pl.DataFrame
    mentions: pl.DataFrame  # In the order of the text within each concept.
    cues: Cues
    drug_lists: pl.Series  # The notes that list their discharge drugs.
    prescriptions: pl.DataFrame  # The anticoagulant that a `note` ends on, and its dose.
    postoperative_af: pl.Series  # The notes whose AF followed heart surgery.
    unread: pl.DataFrame  # A `structure` that was seen in a `note` and not understood.


def parse(texts: pl.Series, rules: Rules, only: Sequence[str] = ()) -> Parsed:
    """With `only`, other concepts serve as context and are then dropped."""
    cased = fold(texts)
    lower, sentences, unread = lay_out(cased, rules)
    mentions, cues = match_in_context(sentences, cased, lower, rules)
    mentions = mentions.filter(pl.col("concept").is_in(only)) if only else mentions

    @cache
    def about(*concepts: str) -> pl.DataFrame:
        return mentions[mentions["concept"].is_in(concepts).arg_true()]

    harms = about("contraindication", "stroke").filter(presence="present")
    all_stopped = about("all_drugs_stopped").filter(presence="present", subject="patient")
    events = read_own_numbers(about(*rules.library.events), lower, rules)
    events = read_states(events, cues.plus(about(*drug_classes()), "drug"))
    drugs = read_records(about(*drug_classes()), harms, cues, lower, rules)
    drugs = refused_afterwards(drugs, about("refusal"), lower, rules)
    drug_lists = complete_lists(sentences, about("unchanged_drugs"), drugs)
    drugs = drugs.remove(pl.col("concept").is_in(rules.skipped)).pipe(settle, drug_lists, all_stopped, events, harms)
    labs = read_labs(about(*lab_tests()), sentences, lower, rules)
    special = pl.col("concept").is_in([*drug_classes(), *lab_tests(), *SCALES, *READ_APART, *rules.library.events])
    parts = (
        read_own_numbers(mentions.filter(~special), lower, rules)
        .pipe(attach_af_types)
        .pipe(settle_sites, lower, rules),
        events,
        drugs,
        reasons_against(about("contraindication"), drugs, lower, rules),
        read_scores(about(*SCALES), lower, rules),
        read_ages(about("age"), lower, rules),
        read_sexes(about("sex"), sentences, cased, rules),
        labs,
        reduced_ejection_fraction(labs),
    )
    found = pl.concat(parts, how="diagonal", rechunk=True).pipe(follow_relatives, sentences, lower, rules)
    found = doubt_unsupported(found, lower, rules).pipe(take_back_af)
    around_surgery = found.filter(pl.col("concept").is_in(["af", "cardiac_surgery"]), subject="patient")
    postoperative = with_postoperative_af(around_surgery, lower, rules.language)
    prescribed = prescriptions(drugs, about(*drug_classes()), sentences, cased, rules)
    return Parsed(lower, sentences, found, cues, drug_lists, prescribed, postoperative, unread)


def match_in_context(
    sentences: pl.DataFrame, cased: pl.Series, lower: pl.Series, rules: Rules
) -> tuple[pl.DataFrame, Cues]:
    matches = rules.match(sentences.with_row_index("sentence"))
    terms = pick_terms(matches.terms, sentences, cased, lower, rules)
    # Tests and drugs bear on their neighbours, so they are left out later.
    skipped = list(set(rules.skipped) - {*lab_tests(), *drug_classes()})
    needed = terms.remove(pl.col("concept").is_in(skipped)) if skipped else terms
    cues = pick_cues(matches, terms, needed["sentence"], rules.cue_table)
    return read_context(needed, cues, sentences, cased, lower, rules), cues


def reduced_ejection_fraction(labs: pl.DataFrame) -> pl.DataFrame:
    """Such a value is also a mention of heart failure, so that the score's point can be traced to it."""
    low = (pl.col("concept") == "lvef") & (pl.col("lowest") <= REDUCED_LVEF)
    return labs.filter(low).with_columns(concept=pl.lit("heart_failure", labs["concept"].dtype), value=pl.lit("lvef"))
