"""All that the report says of one source. The page sees only this, so it cannot show what is hidden."""

from dataclasses import dataclass
from datetime import date, datetime

import polars as pl

from etl.publish.published import Columns, Tables
from jobs.report.breakdowns import Line, departments, periods, shown_groups, with_limits
from jobs.report.cohort import Stays, Step, shown_audit, shown_flow, shown_letters
from jobs.report.disclosure import Count, Ledger, total
from jobs.report.headlines import WITH_UNDETERMINED, Headline, shown_headlines, shown_undetermined
from jobs.report.scores import shown_scores
from jobs.report.shares import DOCUMENTED, LEADING, Row, Share, related_counts
from jobs.report.validation import Validation, shown_validation

# No ids are read, and no check's `detail` or `observed`: those name files, rows and small counts.
NEEDED: Columns = {
    "headlines": (),
    "indicators": (),
    "qi_proportions": (),
    "score_distribution": (),
    "cohort_attrition": (),
    "cohort": ("source", "cardiology", "has_note", "af_coded"),
    "coding_audit": ("source", "finding"),
    "validation": (),
    "qi_corrected": (),
    "data_checks": ("source", "check_name", "status"),
    "runs": ("source", "status", "started_at", "data_through", "newest_data_at", "rule_version", "models"),
}


@dataclass(frozen=True)
class Provenance:
    run_id: int
    started_at: datetime
    data_through: date | None
    newest_data_at: datetime | None
    rule_version: str
    models: str | None


@dataclass(frozen=True)
class Figures:
    """What is None is hidden, or does not apply."""

    source: str
    population: str
    headlines: dict[str, Headline]
    undetermined: dict[str, int | None]
    divided: list[str]  # The indicators that the trend and the departments give.
    trend: list[Line]
    departments: list[Line]
    scores: dict[str, int | None] | None
    flow: list[Step]
    letters: dict[str, int | None]
    audit: dict[str, int | None] | None
    validation: Validation | None
    checks: dict[str, str]
    provenance: Provenance


def figures_of(source: str, all_tables: Tables, min_count: int) -> Figures:
    """The order of the steps is their importance: a later count yields to an earlier one."""
    tables = {name: rows.filter(source=source) for name, rows in all_tables.items()}
    ledger, rows = Ledger(min_count), {row["indicator"]: row for row in tables["headlines"].iter_rows(named=True)}
    population = rows[DOCUMENTED]["population"]
    shares = {name: Share.of(row["numerator"], row["denominator"]) for name, row in rows.items()}
    af_stays = Count.of(rows[DOCUMENTED]["denominator"] + rows[DOCUMENTED]["excluded"])
    ledger.protect(related_counts(shares, af_stays))
    headlines = shown_headlines(rows, shares, ledger)

    divided = [name for name in LEADING if can_be_divided(headlines[name], min_count)]
    cells = tables["qi_proportions"].filter(pl.col("indicator").is_in(divided))
    newest_first = periods(cells.filter(population=population, dimension="all"), ledger)[::-1]
    trend = shown_groups(newest_first, shares, ledger)[::-1] if len(newest_first) > 1 else []
    inside, outside = (departments(own, ledger) for own in department_cells(cells, population))
    compared = shown_groups(inside, shares, ledger) + shown_groups(outside, None, ledger)

    stays = count_stays(tables, rows[DOCUMENTED], af_stays, shares[DOCUMENTED].stays)
    ledger.protect(stays.elsewhere - total(group.shares[name].stays for group in outside) for name in divided)
    has_codes = tables["cohort"].filter("has_note")["af_coded"].count() > 0
    distribution, checks = tables["score_distribution"], tables["data_checks"]
    return Figures(
        source=source,
        population=population,
        headlines=headlines,
        divided=divided,
        trend=with_limits(trend) if len(trend) > 1 else [],
        departments=with_limits(compared) if len(compared) > 1 else [],
        scores=shown_scores(distribution, shares, ledger) if distribution.height else None,
        flow=shown_flow(tables["cohort_attrition"], stays, population, ledger),
        undetermined={
            name: shown_undetermined(rows[name], shares[name], ledger)
            for name in WITH_UNDETERMINED
            if headlines[name].numerator is not None
        },
        audit=shown_audit(tables["coding_audit"], stays, ledger) if has_codes else None,
        letters=shown_letters(tables["cohort_attrition"], stays, ledger),
        validation=shown_validation(tables["validation"], tables["qi_corrected"], headlines, ledger),
        checks=dict(checks.filter(pl.col("run_id") == pl.col("run_id").max())["check_name", "status"].rows()),
        provenance=provenance(tables["runs"], rows[DOCUMENTED]["run_id"]),
    )


def can_be_divided(headline: Headline, min_count: int) -> bool:
    """A rare outcome would force all groups into one, for the other indicator too."""
    if headline.numerator is None or not headline.denominator:
        return False
    return not 0 < min(headline.numerator, headline.denominator - headline.numerator) < 2 * min_count


def department_cells(cells: pl.DataFrame, population: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Inside the population and outside it. No total of all stays is ever shown, so no difference between the two."""
    by_department = cells.filter(period_type="all", dimension="department")
    inside = by_department.filter(population=population)
    return inside, by_department.filter(population="all").join(inside, on="dimension_value", how="anti")


def count_stays(tables: Tables, headline: Row, af_stays: Count, with_letter: Count) -> Stays:
    cohort = tables["cohort"]
    everywhere = tables["qi_proportions"].filter(
        indicator=DOCUMENTED, population="all", period_type="all", dimension="all"
    )
    in_population = cohort.filter("cardiology") if headline["population"] == "cardiology" else cohort
    elsewhere = everywhere["denominator"].item() - with_letter.value
    return Stays(Count.of(cohort.height), Count.of(in_population.height), af_stays, with_letter, Count.of(elsewhere))


def provenance(runs: pl.DataFrame, run_id: int) -> Provenance:
    """Of the run that made the figures. Later runs found nothing new, or failed."""
    return Provenance(**runs.filter(run_id=run_id).drop("source", "status").row(0, named=True))
