"""What a letter says of the admission's circumstances: why, after which drug, and how long after a coronary event."""

from datetime import date

import polars as pl
from polars import col

from etl.text.dates.events import find_times, place_in_time
from etl.text.extraction.drugs import ANTIARRHYTHMICS
from etl.text.reader import Reading

# A text is read once, whatever its date. Against this day, "3 months ago" gives its days and '09 its century.
ANY_DAY = date(2049, 12, 31)
concept, section, status = col("concept"), col("section"), col("status")


def circumstances(reading: Reading, texts: pl.DataFrame) -> pl.DataFrame:
    """Rows of `letter_findings`. `texts` has `note_id` and `text`."""
    mentions = reading.mentions.filter(
        concept.is_in(["af", "ablation", "coronary_event", *ANTIARRHYTHMICS]), subject="patient"
    )
    affirmed = col("presence") == "present"
    is_now = affirmed & (col("time") == "current")
    reason = (concept == "af") & is_now & section.is_in(["complaint", "title"]).fill_null(True)
    beside_reason = reason.any().over("note_id", "sentence_start") & (col("cue").is_null() | (col("rule") == "on_it"))
    on_arrival = section.is_in(["complaint", "history", "home_drugs"]) | beside_reason
    tried = status.is_in(["earlier", "stopped", "allergy"]) | (on_arrival & status.is_in(["active", "dropped"]))
    tests = {
        "admitted_for_af": reason,
        "antiarrhythmic_before": concept.is_in(ANTIARRHYTHMICS) & tried,
        "ablation_offered": (concept == "ablation") & (col("presence") != "absent") & status.ne_missing("refused"),
        "ablation_declined": (concept == "ablation") & (status == "refused"),
    }
    rows = [
        mentions.filter(test).with_columns(finding=pl.lit(name), value=pl.lit("true")) for name, test in tests.items()
    ]
    texts = texts.join(reading.notes.select("note_id", "language"), on="note_id")
    rows.append(coronary_times(mentions.filter(affirmed, concept="coronary_event"), texts))
    kept = [each.select("note_id", "finding", "value", "start", "end") for each in rows]
    return pl.concat(kept).unique(["note_id", "finding"], keep="first")


def coronary_times(events: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    """The latest that each can have been: a date, or days before the letter. Undated history gives neither."""
    timed = place_in_time(find_times(events, texts), pl.lit(ANY_DAY))
    this_stay = (col("time") == "current") & section.ne_missing("history")
    days_ago = (ANY_DAY - col("latest")).dt.total_days().fill_null(pl.when(this_stay).then(0))
    has_year = col("year").is_not_null()
    return (
        timed.with_columns(
            finding=pl.when(has_year).then(pl.lit("coronary_event_on")).otherwise(pl.lit("coronary_event_days_ago")),
            value=pl.when(has_year).then(col("latest").cast(pl.String)).otherwise(days_ago.cast(pl.String)),
        )
        .drop_nulls("value")
        .sort(days_ago)
    )
