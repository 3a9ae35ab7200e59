"""What awaits a reviewer. An entry is a stay, a reason, and the field whose decision settles it."""

import polars as pl

from etl.store.snapshot import STAY, Snapshot
from etl.validation.questions import DECIDED, FINDINGS

QUEUES = ("gaps", "doubts", "conflicts", "codes", "changed")
ENTRY = ["row", "department", "reason", "queue", "field"]
NEEDS_ANTICOAGULANT = ["anticoagulated_esc2020", "anticoagulated_esc2024", "anticoagulated_score_2_or_more"]
# Not taken from `review_reasons`: the coding audit has the first, and the second is worked out as decisions come in.
KNOWN_OTHERWISE = ["codes_disagree", "letter_changed"]
SETTLED_BY = {"lvef": "heart_failure", "has_bled": "bleeding_risk_documented"}


def queue_entries(snapshot: Snapshot, stays: pl.DataFrame) -> pl.DataFrame:
    """As the run left them. A coder's decision holds for the `proposal` that it was about."""
    reason, treated = pl.col("reason"), pl.lit("anticoagulant")
    gaps = snapshot.scan("care_gaps").select(*STAY, "run_id", "since", "evidence_date", reason="gap", is_open_gap=True)
    gaps = gaps.with_columns(field=pl.when(reason="untreated").then(treated).otherwise("gap_" + reason))
    untreated_then = (
        snapshot.scan("qi_stays")
        .filter(~pl.col("met"), pl.col("indicator").is_in(NEEDS_ANTICOAGULANT))
        .join(gaps.filter(reason="untreated"), on=STAY, how="anti")
        .select(*STAY, "run_id", reason=pl.lit("treatment_gap"), field=treated)
        .unique()
    )
    codes = {"present": pl.col("present_codes").replace("", None), "suggested": pl.col("suggested_icd10")}
    proposal = pl.concat_str([each.fill_null("") for each in codes.values()], separator=" > ")
    coding = snapshot.scan("coding_audit").select(
        *STAY, "run_id", "type_in_letter", **codes, proposal=proposal, reason="finding", field=pl.lit("coding")
    )
    unsure = snapshot.scan("review_reasons").remove(reason.is_in(KNOWN_OTHERWISE))
    unsure = unsure.with_columns(pl.col("field").replace(SETTLED_BY))
    is_conflict = reason.str.ends_with("_conflict")
    queues = {
        "gaps": pl.concat([gaps, untreated_then], how="diagonal"),
        "doubts": unsure.remove(is_conflict),
        "conflicts": unsure.filter(is_conflict),
        "codes": coding,
    }
    return (
        pl.concat([rows.with_columns(queue=pl.lit(name)) for name, rows in queues.items()], how="diagonal")
        .filter(pl.col("field").is_in(list(DECIDED)))
        .join(stays.lazy().select(*STAY, "row", "department"), on=STAY)
        .sort("row", "weight", "reason")
        .collect()
    )


def standing(entries: pl.DataFrame, decided: pl.DataFrame) -> pl.DataFrame:
    """The entries that corrections since the run leave standing, with the `value`, if any, that settles each."""
    holding, value, is_coding = decided.lazy().filter("holds"), pl.col("value"), pl.col("queue") == "codes"
    rows = entries.lazy()
    for field in ("af", "af_type", "no_anticoagulant_reason"):
        said = holding.filter(field=field).select("row", value.alias(field))
        rows = rows.join(said, on="row", how="left", maintain_order="left")
    has_af, excused = pl.col("af") == "true", pl.col("no_anticoagulant_reason") != "none"
    # The next run proposes another code, or none.
    outdated = (has_af != pl.col("type_in_letter").is_not_null()) | (pl.col("af_type") != pl.col("type_in_letter"))
    void = pl.when(is_coding).then(outdated).otherwise(~has_af | (excused & (pl.col("field") == "anticoagulant")))
    settling = holding.select(
        "row", "field", "value", "reviewer", "decided_at", proposal=pl.when(field="coding").then("machine")
    )
    on = ["row", "field", "proposal"]
    return rows.remove(void).join(settling, on=on, how="left", nulls_equal=True, maintain_order="left").collect()


def still_open(entries: pl.DataFrame, decided: pl.DataFrame) -> pl.DataFrame:
    """A decision settles an entry at once, though the figures follow only at the next run."""
    is_touched = pl.col("row").is_in(decided["row"].implode())
    unsettled = standing(entries.filter(is_touched), decided).filter(pl.col("value").is_null())
    lapsed = decided.filter(~pl.col("holds"), pl.col("field").is_in(list(FINDINGS)))
    changed = lapsed.with_columns(reason=pl.lit("letter_changed"), queue=pl.lit("changed"))
    parts = [entries.select(ENTRY).remove(is_touched), unsettled.select(ENTRY), changed.select(ENTRY)]
    return pl.concat(parts).sort("row", maintain_order=True)
