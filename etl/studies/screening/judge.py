"""Each patient's answer to each criterion: true, false, or null where the records cannot tell."""

import operator
from datetime import date
from functools import reduce
from typing import NamedTuple

import polars as pl

from etl.studies.screening.criteria import Criteria
from etl.studies.screening.criteria_file import Test
from etl.studies.screening.facts import Chart
from etl.studies.screening.targets import Target
from etl.studies.screening.windows import is_within, window_start, with_event_days, with_today
from etl.text.version import LANGUAGES

EVIDENCE = ("concept", "stay_id", "note_id", "start", "end", "code", "number")
EVIDENCE_A_TEST = 3
ORDER = ("happened", "recorded", "position", "note_id", "stay_id", "start", "code", "number")


class Answer(NamedTuple):
    met: pl.Series  # One for each patient.
    evidence: list[pl.DataFrame]


def judge(criteria: Criteria, patients: pl.Series, chart: Chart, as_of: date | None = None) -> pl.DataFrame:
    """One row for each patient and criterion, with `met` and its `evidence` as JSON."""
    judged = Judge(criteria, *with_today(patients, chart, as_of))
    rows = [judged.rows(name) for name in criteria.file.criteria]
    return pl.concat(rows).sort("patient", maintain_order=True).drop("patient")


class Judge:
    def __init__(self, criteria: Criteria, people: pl.DataFrame, chart: Chart) -> None:
        self.criteria, self.people, self.records = criteria, people, chart.records
        self.no_facts = chart.facts.clear()
        self.facts = {name: rows for (name,), rows in chart.facts.partition_by("concept", as_dict=True).items()}
        self.answers: dict[str, Answer] = {}

    def rows(self, name: str) -> pl.DataFrame:
        met, evidence = self.criterion(name)
        concept = pl.col("concept").cast(pl.String).str.replace("^.*:", "")
        item = pl.struct(concept, *EVIDENCE[1:]).struct.json_encode().str.replace_all(r',"[a-z_]+":null', "")
        items = pl.concat(evidence).select("patient", item=item).unique(maintain_order=True)
        lists = items.group_by("patient").agg("item").select("patient", evidence=pl.col("item").list.join(","))
        return self.people.join(lists, on="patient", how="left", maintain_order="left").select(
            "patient", "patient_id", criterion=pl.lit(name), met=met, evidence="[" + pl.col("evidence") + "]"
        )

    def criterion(self, name: str) -> Answer:
        if name not in self.answers:
            self.answers[name] = self.answer(self.criteria.file.criteria[name])
        return self.answers[name]

    def answer(self, test: Test) -> Answer:
        if test.names:
            return self.search(test)
        if test.criterion:
            return self.criterion(test.criterion)
        if test.negated:
            met, evidence = self.answer(test.negated)
            return Answer(~met, evidence)
        parts = [self.answer(part) for part in test.all or test.any or test.of]
        needed = test.at_least or len(test.all) or 1
        sure, possible = (sum(part.met.fill_null(guess).cast(pl.Int32) for part in parts) for guess in (False, True))
        met = pl.select(pl.when(sure >= needed).then(True).when(possible < needed).then(False)).to_series()
        return Answer(met, [rows for part in parts for rows in part.evidence])

    def search(self, test: Test) -> Answer:
        facts = self.candidates(test).with_columns(passes=pl.col("inside") & has_value(test))
        passing = facts.filter("passes")
        if test.different > 1:
            passing = one_for_each_drug(passing)
        found = self.among(passing.filter(pl.len().over("patient") >= test.different))
        met = pl.select(pl.when(found).then(True).when(self.refuted(test, facts)).then(False)).to_series()
        shown = passing.filter(pl.int_range(pl.len()).over("patient") < max(EVIDENCE_A_TEST, test.different))
        return Answer(met, [shown.select("patient", *EVIDENCE)])

    def candidates(self, test: Test) -> pl.DataFrame:
        """The facts that fit the test's context and are or may be `inside` its window, latest first."""
        facts = pl.concat(self.facts_about(target, test) for target in self.criteria.targets([test]))
        facts = facts.filter(fits_context(test))
        facts = with_event_days(facts) if test.within or test.latest else facts.with_columns(happened="recorded")
        facts = facts.with_columns(inside=is_within(test.within) if test.within else True)
        facts = facts.filter(pl.col("inside").fill_null(True)).sort(ORDER, descending=True, nulls_last=True)
        only_latest = test.latest or test.sex or test.value == "age"
        return facts.filter(pl.col("patient").is_first_distinct()) if only_latest else facts

    def refuted(self, test: Test, facts: pl.DataFrame) -> pl.Series:
        """Not met takes a record that could have shown it; for a value, one that shows another value."""
        needs_proof = self.criteria.file.needs_proof if test.needs_proof is None else test.needs_proof
        if needs_proof:
            return self.searched(test) | self.among(facts.filter("inside"))
        looked = self.searched(test) if test.concept else self.among(facts)
        return looked & ~self.among(facts.filter(pl.col("passes").is_null()))

    def facts_about(self, target: Target, test: Test) -> pl.DataFrame:
        facts = pl.concat(self.facts.get(concept, self.no_facts) for concept in target.concepts)
        facts = facts.filter(pl.col("kind").is_in(kinds(target, test)))
        return facts.filter(pl.col("value") == target.drug) if target.drug else facts

    def searched(self, test: Test) -> pl.Series:
        """Whether, for each of the concepts, the patient has a record that could show it."""
        records = self.records.filter(pl.col("recorded") >= window_start(test.within)) if test.within else self.records
        choices = {frozenset(kinds(target, test)) for target in self.criteria.targets([test])}
        return reduce(operator.and_, (self.among(records.filter(pl.col("kind").is_in(each))) for each in choices))

    def among(self, rows: pl.DataFrame) -> pl.Series:
        return pl.repeat(False, self.people.height, eager=True).scatter(rows["patient"].unique(), True)


def one_for_each_drug(facts: pl.DataFrame) -> pl.DataFrame:
    """`A statin` is no second drug beside atorvastatin."""
    facts = facts.filter(pl.struct("patient", "value").is_first_distinct())
    return facts.filter((pl.col("value") != pl.col("concept")) | (pl.len().over("patient", "concept") == 1))


def kinds(target: Target, test: Test) -> list[str]:
    """A code says only that this patient has it. Any other context takes a note."""
    codes_can_tell = "present" in test.presence and "patient" in test.subject and "active" in test.status
    coded = target.coded_kinds if codes_can_tell and not test.sections and test.records != "notes" else ()
    return [*coded, *([*target.languages, "review"] if test.records != "coded" else ())]


def fits_context(test: Test) -> pl.Expr:
    section, status = pl.col("section"), pl.col("status")
    about_allergy = "allergies" in test.sections or "allergy" in test.status
    barred = [*test.not_sections, *([] if about_allergy else ["allergies"])]
    # A drug's status has weighed the negations around it already.
    presence = pl.col("presence").is_in(test.presence) | (status.is_not_null() & (test.presence == ["present"]))
    fits = [presence, pl.col("subject").is_in(test.subject), status.is_in(test.status).fill_null(True)]
    fits += [~section.is_in(barred).fill_null(False)]
    if test.sections:
        fits += [section.is_in(test.sections)]
    if test.time:
        fits += [(pl.col("time") == test.time) | ~pl.col("kind").is_in(LANGUAGES)]
    if test.value:
        fits += [pl.col("lowest").is_not_null() & pl.col("highest").is_not_null()]
    return pl.all_horizontal(fits)


def has_value(test: Test) -> pl.Expr:
    """Null where a stated bound, such as `> 2`, lies on both sides of a limit."""
    if test.sex:
        return pl.col("value") == test.sex
    limits = ((operator.ge, test.min), (operator.gt, test.above), (operator.le, test.max), (operator.lt, test.below))
    ends = [
        (holds(pl.col("lowest"), limit), holds(pl.col("highest"), limit))
        for holds, limit in limits
        if limit is not None
    ]
    return pl.all_horizontal(True, *(pl.when(low == high).then(low) for low, high in ends))
