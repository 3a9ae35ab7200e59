"""A source's patients, notes and coded data, as the warehouse holds them."""

import polars as pl

from etl.concepts.tables import code_table
from etl.mart.runner import Runner
from etl.store.warehouse import Connection
from etl.studies.screening.criteria import Criteria
from etl.studies.screening.facts import FACTS, RECORDS, Chart, shaped
from etl.text.extraction.drugs import ORAL_ANTICOAGULANTS


def patients_of(con: Connection, source: str) -> pl.Series:
    query = "SELECT DISTINCT patient_id FROM core.stays WHERE source = ? ORDER BY patient_id"
    return con.sql(query, params=[source]).pl().to_series()


def notes_of(con: Connection, source: str) -> pl.DataFrame:
    query = """
        SELECT patient_id, stay_id, note_id, position, language, part, text_hash AS text_id,
            coalesce(written_at, admitted_at)::DATE AS recorded
        FROM mart.stay_notes INNER JOIN core.stays USING (source, stay_id) WHERE source = ?
    """
    return con.sql(query, params=[source]).pl()


def coded_chart(con: Connection, source: str, criteria: Criteria) -> Chart:
    targets = criteria.targets(criteria.tests())
    kinds = {kind for target in targets for kind in target.coded_kinds}
    kinds |= {"stay", *(kind.removesuffix("_procedures") for kind in kinds)}
    library = criteria.vocabulary.library
    codes = code_table(library, {target.concepts[0] for target in targets} & set(library.concepts))
    concepts = criteria.concepts(criteria.tests())
    runner = Runner(con, {"list_codes": codes}, source=source, kinds=list(kinds), concepts=concepts)
    return Chart(shaped(runner.frame("screen_records"), RECORDS), shaped(runner.frame("screen_facts"), FACTS))


def with_reviews(con: Connection, source: str, chart: Chart) -> Chart:
    """A reviewer's no removes the stay's facts about that finding; a yes adds one."""
    reviews = Runner(con, source=source).frame("screen_reviews").with_columns(kind=pl.lit("review"))
    if reviews.is_empty():
        return chart
    finding = pl.col("concept").cast(pl.String).replace(dict.fromkeys(ORAL_ANTICOAGULANTS, "anticoagulant"))
    denied = reviews.filter(~pl.col("holds")).select("stay_id", finding="concept")
    standing = chart.facts.with_columns(finding=finding).join(denied, on=["stay_id", "finding"], how="anti")
    return Chart(chart.records, pl.concat([standing.drop("finding"), shaped(reviews.filter("holds"), FACTS)]))
