"""Drawing an audit sample, stratified by the machine's answer.

A stay joins the frame at the first draw that sees it, and keeps its stratum for good. Later draws add strata for
newer stays and take more from the old ones, so each stratum's sample stays a simple random one.
"""

import numpy as np
import polars as pl

from etl.errors import UserError
from etl.store.audits import Audits
from etl.store.reviews import IDS
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace

STRATUM = ["draw", "stratum"]


def stratum() -> pl.Expr:
    """Doubtful stays are set apart, because errors gather there."""
    doubts = ["af_uncertain", pl.col("af_conflict_unreviewed") == "true", pl.col("af_coded") != pl.col("af_text")]
    treated = pl.when(anticoagulant_unreviewed="true").then(pl.lit("treated")).otherwise(pl.lit("untreated"))
    scored = pl.when(score_unreviewed="none").then(pl.lit("unscored")).otherwise(pl.lit("scored"))
    return (
        pl.when(pl.any_horizontal(doubts))
        .then(pl.lit("doubtful"))
        .when("af_text")
        .then(pl.format("af_{}_{}", scored, treated))
        .otherwise(pl.lit("no_af"))
    )


def draw_audit(workspace: Workspace, source: str, size: int, drawn_by: str, seed: int | None = None) -> int:
    """Add up to `size` stays to a source's audit. Returns how many."""
    audits = Audits(workspace)
    stays = Snapshot(workspace).unreviewed("anticoagulant", "score", "af_conflict").filter(source=source)
    in_headlines = pl.col("cardiology") | ~pl.col("cardiology").any()
    eligible = stays.filter("has_note", in_headlines).select(*IDS, stratum=stratum()).collect()
    if eligible.is_empty():
        raise UserError(f"{source}: there is no stay with a letter to audit. Load its letters first.")

    def sampler(draw: int) -> tuple[pl.DataFrame, pl.DataFrame]:
        known = audits.frame().filter(source=source).select("stay_id", *STRATUM)
        frame = eligible.join(known, on="stay_id", how="left", suffix="_known", maintain_order="left").with_columns(
            draw=pl.col("draw").fill_null(draw),
            stratum=pl.coalesce("stratum_known", "stratum"),
            drawn=pl.col("stay_id").is_in(audits.items().filter(source=source)["stay_id"].to_list()),
        )
        sample = choose(frame, size, np.random.default_rng(seed))
        if sample.is_empty():
            raise UserError(f"{source}: every stay with a letter is already in the audit.")
        return frame.filter(draw=draw), sample

    return audits.add_draw(source, drawn_by, sampler)


def choose(frame: pl.DataFrame, size: int, rng: np.random.Generator) -> pl.DataFrame:
    """The next rows that are not `drawn` yet, in an order that can be broken off anywhere.

    Strata take turns, in proportion to the square root of their size: small ones get enough to say something, and
    no stay of a large one has to stand for too many.
    """
    turn = pl.int_range(pl.len()).over(STRATUM) + rng.random(frame.height)  # The jitter hides whose turn it is.
    return (
        frame[rng.permutation(frame.height)]
        .sort("drawn", descending=True, maintain_order=True)
        .with_columns(priority=turn / pl.len().over(STRATUM).sqrt())
        .filter(~pl.col("drawn"))
        .sort("priority")
        .head(size)
    )
