"""A source's patients, notes and coded data, as the warehouse holds them."""

import polars as pl

import sql
from etl.concepts.tables import code_table
from etl.store.warehouse import Connection, registered, set_variables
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
    prefixes = code_table(library, {target.concepts[0] for target in targets} & set(library.concepts))
    set_variables(con, source=source, kinds=list(kinds), concepts=criteria.concepts(criteria.tests()))
    con.execute(f"CREATE OR REPLACE TEMP VIEW screen_coded AS {sql.query('studies/screen_coded')}")
    with registered(con, "prefixes", prefixes):
        facts = con.sql(sql.query("studies/screen_facts")).pl()
    return Chart(shaped(con.sql(sql.query("studies/screen_records")).pl(), RECORDS), shaped(facts, FACTS))


def with_reviews(con: Connection, source: str, chart: Chart) -> Chart:
    """A reviewer's no removes the stay's facts about that finding; a yes adds one."""
    set_variables(con, source=source)
    reviews = con.sql(sql.query("studies/screen_reviews")).pl().with_columns(kind=pl.lit("review"))
    if reviews.is_empty():
        return chart
    finding = pl.col("concept").cast(pl.String).replace(dict.fromkeys(ORAL_ANTICOAGULANTS, "anticoagulant"))
    denied = reviews.filter(~pl.col("holds")).select("stay_id", finding="concept")
    standing = chart.facts.with_columns(finding=finding).join(denied, on=["stay_id", "finding"], how="anti")
    return Chart(chart.records, pl.concat([standing.drop("finding"), shaped(reviews.filter("holds"), FACTS)]))
