"""A learned second opinion: logistic regression on a mention's features. It flags a field; only veto.py changes one.

`python -m benchmarks.second_opinion` makes weights.csv from the project's labelled mentions.
"""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from etl.text.doubts.features import SLOT, features
from etl.text.sifting import sift
from etl.text.stages import Parsed

WEIGHTS = Path(__file__).with_name("weights.csv")
FEATURE = ["is_drug", "slot", "token"]
DISBELIEVED, BELIEVED = 0.5, 0.97


@cache
def shipped_weights() -> pl.DataFrame:
    return pl.read_csv(WEIGHTS, schema_overrides={"token": pl.String}).fill_null("")


def features_by_kind(claims: pl.DataFrame, parsed: Parsed) -> pl.DataFrame:
    """Drugs and conditions have weights of their own: `stopped` ends a drug, and affirms a condition."""
    found = features(claims, parsed.cues, parsed.lower)
    return found.with_columns(claims["is_drug"].gather(found["row"]))


def feature_key() -> pl.Expr:
    """A feature as one number, which joins several times faster than its texts."""
    return pl.col("token").hash() ^ (pl.col("slot").cast(SLOT).to_physical() * 2 + pl.col("is_drug")).cast(pl.UInt64)


def probabilities(claims: pl.DataFrame, parsed: Parsed, weights: pl.DataFrame) -> pl.Series:
    """For each claim, that it holds."""
    found = features_by_kind(claims, parsed).select("row", key=feature_key())
    found = found.join(weights.select("weight", key=feature_key()), on="key")
    sums = pl.Series(np.bincount(found["row"].to_numpy(), found["weight"].to_numpy(), claims.height), dtype=pl.Float64)
    return 1 / (1 + (-sums / 100).exp())


def disputed_fields(claims: pl.DataFrame, parsed: Parsed) -> pl.DataFrame:
    """The `note` and `field` where the second opinion differs from the rules.

    Two mentions that hold make a field safe. Where none holds the rules are nearly always right, so only AF and the
    anticoagulant are asked.
    """
    holding = pl.lit(claims.select(pl.col("holds").sum().over("topic")).to_series())
    deciding = claims[sift(claims, (holding == 1) | ((holding == 0) & pl.col("field").is_in(["af", "anticoagulant"])))]
    opinions = deciding.select("note", "field", "holds", belief=probabilities(deciding, parsed, shipped_weights()))
    fields = opinions.group_by("note", "field").agg(pl.col("holds").any(), pl.col("belief").max())
    belief = pl.col("belief")
    disputed = fields.filter(pl.when("holds").then(belief < DISBELIEVED).otherwise(belief > BELIEVED))
    vetoed = claims.filter("is_drug", "is_vetoed")
    return pl.concat(each.select("note", "field") for each in (disputed, vetoed))
