"""What awaits a reviewer. An entry is a stay, a reason, and the field whose decision settles it."""

from typing import NamedTuple

import polars as pl

from etl.store.snapshot import Snapshot

STAY = ["source", "stay_id"]
ENTRY = [*STAY, "row", "letters_hash", "department", "reason", "queue", "field"]
NEEDS_ANTICOAGULANT = ["anticoagulated_esc2020", "anticoagulated_esc2024", "anticoagulated_score_2_or_more"]


class Queue(NamedTuple):
    title: str
    description: str


class Reason(NamedTuple):
    queue: str
    field: str
    description: str


QUEUES = {
    "gaps": Queue("Treatment gaps", "An anticoagulant is indicated, and the letters show none, nor a reason."),
    "doubts": Queue("Doubtful findings", "AF is only suspected, or the rules and a trained model read differently."),
    "conflicts": Queue("Conflicts", "The letters say two things about AF, the score or the anticoagulant."),
    "codes": Queue("Codes against text", "The diagnosis codes and the letters differ on AF or its type."),
    "changed": Queue("Changed letters", "The letters changed after a decision, which no longer counts."),
}
REASONS = {
    "treatment_gap": Reason("gaps", "anticoagulant", "Anticoagulant indicated, none found"),
    "af_uncertain": Reason("doubts", "af", "AF is suspected, but never affirmed"),
    "model_disagrees": Reason("doubts", "af", "Rules and model differ on AF"),
    "score_readers_disagree": Reason("doubts", "score", "Rules and model differ on the score"),
    "type_readers_disagree": Reason("doubts", "af_type", "Rules and model differ on the type"),
    "af_conflict": Reason("conflicts", "af", "AF is both affirmed and denied"),
    "score_conflict": Reason("conflicts", "score", "Different scores are stated"),
    "anticoagulant_conflict": Reason("conflicts", "anticoagulant", "Anticoagulant both given and withheld"),
    "prescription_conflict": Reason("conflicts", "anticoagulant", "Letter and prescription differ"),
    "codes_disagree": Reason("codes", "af", "Codes and letters differ on AF"),
    "not_coded": Reason("codes", "af", "AF in the letter, but not coded"),
    "not_supported": Reason("codes", "af", "AF coded, but not in the letter"),
    "other_type": Reason("codes", "af_type", "Coded as another type of AF"),
    "letter_changed": Reason("changed", "af", "The letters changed after a decision"),
}


def queue_entries(snapshot: Snapshot, stays: pl.DataFrame) -> pl.DataFrame:
    """As the run left them. A stay is in a queue once, for the first reason that it has."""
    untreated = snapshot.scan("qi_stays").filter(~pl.col("met"), pl.col("indicator").is_in(NEEDS_ANTICOAGULANT))
    found = [
        (untreated, pl.lit("treatment_gap")),
        (snapshot.scan("coding_audit"), pl.col("finding")),
        (snapshot.scan("review_reasons").sort("weight").remove(reason="letter_changed"), pl.col("reason")),
    ]
    reasons = pl.DataFrame([{"reason": name, **reason._asdict()} for name, reason in REASONS.items()])
    return (
        pl.concat(rows.select(*STAY, "run_id", reason=reason) for rows, reason in found)
        .join(reasons.lazy(), on="reason", maintain_order="left")
        .unique([*STAY, "queue"], keep="first")
        .join(stays.lazy(), on=STAY)
        .select(*ENTRY, "run_id")
        .collect()
    )


def with_stays(rows: pl.DataFrame, stays: pl.DataFrame, *columns: str | pl.Expr) -> pl.DataFrame:
    """A join of few rows to many stays, which is several times quicker when the stays are narrowed first."""
    wanted = stays.select(*STAY, *columns).filter(pl.col("stay_id").is_in(rows["stay_id"].implode()))
    return rows.join(wanted, on=STAY)


def still_open(entries: pl.DataFrame, stays: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """A decision settles an entry at once, though the figures follow only at the next run."""
    decided = with_stays(decisions.rename({"letters_hash": "seen"}), stays, "row", "letters_hash", "department")
    holds, value = pl.col("seen") == pl.col("letters_hash"), pl.col("value")
    without_af = decided.filter(holds, field="af", value="false")
    excused = decided.filter(holds, value != "none", field="no_anticoagulant_reason").with_columns(queue=pl.lit("gaps"))
    unsettled = (
        entries.join(decided.filter(holds), on=["row", "field"], how="anti")
        .join(without_af, on="row", how="anti")
        .join(excused, on=["row", "queue"], how="anti")
    )
    lapsed = decided.filter(~holds).with_columns(reason=pl.lit("letter_changed"), queue=pl.lit("changed"))
    return pl.concat([unsettled.select(ENTRY), lapsed.select(ENTRY)]).sort("row", "field")
