"""The scores that a note's own age, sex and risk factors add up to."""

import polars as pl

import sql
from etl.text.fields.conditions import RISK_FACTORS

QUERY = "findings/score_points"  # The mart's own, which Polars runs as well.


def computed_scores(fields: pl.DataFrame) -> pl.DataFrame:
    with pl.SQLContext(risk_factors=fields.select("age", "sex", *RISK_FACTORS)) as tables:
        return tables.execute(sql.query(QUERY)).select("computed_score", "computed_va").collect()
