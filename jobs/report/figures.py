"""All that the report says of one source. The page sees only this, so it cannot show what is hidden."""

from dataclasses import dataclass
from datetime import date, datetime

import polars as pl

from etl.publish.published import Columns, Tables
from jobs.report.breakdowns import Line, departments, periods, shown_lines
from jobs.report.cohort import Step, shown_audit, shown_flow, shown_letters
from jobs.report.disclosure import Disclosure, Share
from jobs.report.headlines import DOCUMENTED, LEADING, Headline, Span, all_months, shown_headlines, twelve_month_periods
from jobs.report.scores import shown_scores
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
    months: Span | None
    recent_months: Span | None
    headlines: dict[str, Headline]
    divided: list[str]  # The indicators that the trend and the departments give.
    trend: list[Line]
    departments: list[Line]
    scores: dict[str, int]
    flow: list[Step]
    letters: dict[str, int]
    audit: dict[str, int | None] | None
    validation: Validation | None
    checks: dict[str, str]
    provenance: Provenance


def figures_of(source: str, all_tables: Tables, disclosure: Disclosure) -> Figures:
    tables = {name: rows.filter(source=source) for name, rows in all_tables.items()}
    documented = tables["headlines"].filter(indicator=DOCUMENTED).row(0, named=True)
    population, cells, checks = documented["population"], tables["qi_proportions"], tables["data_checks"]
    undivided = cells.filter(population=population, dimension="all")
    headlines = shown_headlines(tables["headlines"], undivided, disclosure)
    with_share = [name for name, headline in headlines.items() if headline.overall.proportion is not None]
    divided = [name for name in LEADING if can_be_divided(headlines[name].overall, disclosure)]
    is_divided = pl.col("indicator").is_in(divided)
    inside, outside = (departments(own, disclosure) for own in department_cells(cells.filter(is_divided), population))
    has_codes = tables["cohort"].filter("has_note")["af_coded"].count() > 0
    return Figures(
        source=source,
        population=population,
        months=all_months(undivided),
        recent_months=next(map(Span.of, twelve_month_periods(undivided)), None),
        headlines=headlines,
        divided=divided,
        trend=shown_lines(periods(undivided.filter(is_divided), disclosure), disclosure),
        departments=shown_lines(inside + outside, disclosure),
        scores=shown_scores(tables["score_distribution"], disclosure),
        flow=shown_flow(tables["cohort"], tables["cohort_attrition"], documented, disclosure),
        letters=shown_letters(tables["cohort_attrition"], disclosure),
        audit=shown_audit(tables["coding_audit"], disclosure) if has_codes else None,
        validation=shown_validation(tables["validation"], tables["qi_corrected"], with_share, disclosure),
        checks=dict(checks.filter(pl.col("run_id") == pl.col("run_id").max())["check_name", "status"].rows()),
        provenance=provenance(tables["runs"], documented["run_id"]),
    )


def can_be_divided(share: Share, disclosure: Disclosure) -> bool:
    """A rare outcome would force all groups into one, for the other indicator too."""
    if share.numerator is None or not share.denominator:
        return False
    return min(share.numerator, share.denominator - share.numerator) >= 2 * disclosure.least_shown


def department_cells(cells: pl.DataFrame, population: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Inside the population and outside it. They are joined apart, so that the first add up to the headline."""
    by_department = cells.filter(period_type="all", dimension="department")
    inside = by_department.filter(population=population)
    return inside, by_department.filter(population="all").join(inside, on="dimension_value", how="anti")


def provenance(runs: pl.DataFrame, run_id: int) -> Provenance:
    """Of the run that made the figures. Later runs found nothing new, or failed."""
    return Provenance(**runs.filter(run_id=run_id).drop("source", "status").row(0, named=True))
