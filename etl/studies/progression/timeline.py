"""The rhythm that each letter after onset documents, and the silver label that follows from them."""

import polars as pl
from polars import col

from etl.studies.progression.retelling import days_after_onset, leeway
from etl.text.extraction.surgery import LASTING_TYPES

FIRST_DAY, LAST_DAY = 30, 730  # After the onset stay. An earlier episode is still the first one.
RECENT_DAYS = 7  # `AF since yesterday` belongs to the visit.
SUBJECT_REACH = 200  # Characters.
ADVICE = ("home_drugs", "drugs", "discharge_drugs", "allergies", "instructions")
# From the weakest evidence to the strongest, each with the rhythm that it gives. The strongest decides a letter.
EVIDENCE = {"named": "af", "lasting": "af", "ecg": "other", "sinus": "sinus", "episode": "af"}


def in_section(*names: str) -> pl.Expr:
    return col("section").is_in(names).fill_null(False)


def in_letter(test: pl.Expr) -> pl.Expr:
    return test.any().over("note_id")


def in_sentence(test: pl.Expr) -> pl.Expr:
    return test.any().over("note_id", "sentence_start")


def is_a(*concepts: str) -> pl.Expr:
    return col("concept").is_in(concepts)


def with_timing(rhythms: pl.DataFrame) -> pl.DataFrame:
    """Adds whether a mention is of `now`, and whether it is dated, or placed by its sentence, at or `since_onset`."""
    after_the_onset = col("relapse") & col("later") & col("dated_at_onset")
    dated = col("latest").is_not_null() & ~col("ongoing") & ~after_the_onset
    recent = (col("earliest") >= col("visit_on") - pl.duration(days=RECENT_DAYS)).fill_null(False)
    to_come = (col("earliest") > col("written_on")).fill_null(False)
    past = in_section("history") | (col("time") == "past")
    # `Admitted in March. The ECG showed AF. Today she is in sinus rhythm.`
    first_af = col("start") == col("start").filter(is_a("af")).min().over("note_id")
    sinus_today = in_letter(is_a("sinus_rhythm") & col("today"))
    story = first_af & (col("narrated") | (col("follows_onset") & (sinus_today | col("ward_day"))))
    retold = (
        pl.when(is_a("af"))
        .then(col("names_onset") | story)
        .otherwise(
            col("outcome") & (col("names_onset") | col("follows_onset") | in_sentence(is_a("af") & col("retold")))
        )
    )
    retold = retold & ~col("today") & ~col("at_onset")
    late_enough = (days_after_onset("earliest") >= FIRST_DAY + leeway()) & ~col("dated_at_onset")
    return rhythms.with_columns(
        today=col("today") | (col("ward_day") & ~retold & ~in_section("history")),
        dated=dated,
        recent=recent,
        now=pl.when(dated).then(recent & ~to_come).otherwise(~past & ~retold),
        since_onset=(dated & ~to_come & late_enough).fill_null(False),
        too_early=(dated & (to_come | (days_after_onset("latest") < FIRST_DAY))).fill_null(False),
    )


def weigh(rhythms: pl.DataFrame) -> pl.DataFrame:
    """Adds each mention's `evidence`, and moves `day` to the date that it gives, if that is before the visit."""
    af, now, recent, since_onset = is_a("af"), col("now"), col("recent"), col("since_onset")
    present, absent = (col("presence") == "present") & ~col("over"), (col("presence") == "absent") | col("over")
    tested = in_section("tests", "exam") | col("monitored")
    first_episode = col("new") | col("retold")
    old_news = col("known") | first_episode | col("carried") | (col("ongoing") & ~recent) | in_section("plan", *ADVICE)
    # `She had a relapse` is one of AF only where that is the subject.
    after_af = col("start") - pl.when(af).then("end").forward_fill().over("note_id", order_by="start") < SUBJECT_REACH
    # The cohort's AF is new, so any recurrence is after the onset, wherever the letter tells of it.
    relapse = (af & col("relapse")) | is_a("lost_sinus_rhythm") | (is_a("some_relapse") & after_af)
    # Where nothing has come back, an episode without a later date is the first one, told again.
    nothing_since = in_letter(is_a("no_recurrence") | (af & col("over")))
    undated_episode = now & ~first_episode & (~nothing_since | recent | col("today"))
    happening = af & (col("episode") | ((tested | col("today")) & ~old_news)) & undated_episode
    dated_later = since_onset & (is_a("cardioversion") | (af & ~col("new") & (col("episode") | ~old_news)))
    carried_along = in_letter(af & present & (~now | old_news)) | nothing_since
    in_doubt = in_sentence(af & now & (col("presence") == "uncertain"))
    lasting = col("value").is_in(LASTING_TYPES) | ((col("value") == "persistent") & ~old_news & ~nothing_since)
    evidence = (
        pl.when(in_section(*ADVICE) & ~(is_a("sinus_rhythm") & col("today")))
        .then(None)
        .when(present & ((relapse & ~col("too_early")) | happening | dated_later))
        .then(pl.lit("episode"))
        .when(~now & ~since_onset)
        .then(None)
        .when(present & is_a("sinus_rhythm"))
        .then(pl.lit("sinus"))
        .when(~in_doubt & ((present & is_a("ecg_result")) | (af & absent & (col("monitored") | (tested & now)))))
        .then(pl.lit("ecg"))
        .when(af & present & now & lasting)
        .then(pl.lit("lasting"))
        # A bare diagnosis is an episode, unless the letter shows that it is only carried along.
        .when(af & present & in_section("conclusion") & ~carried_along)
        .then(pl.lit("named"))
    )
    own_day = now | ~col("dated") | col("at_onset")
    return (
        with_timing(rhythms)
        .with_columns(
            evidence=evidence.cast(pl.Enum(list(EVIDENCE))),
            day=pl.when(own_day).then("day").otherwise(days_after_onset("latest").cast(pl.Int32)),
        )
        .drop_nulls("evidence")
    )


def make_timeline(letters: pl.DataFrame, rhythms: pl.DataFrame) -> pl.DataFrame:
    """One row for each letter from onset on, or stay without one; and for each earlier episode that a letter dates."""
    # A reviewer who found no AF in a stay has overruled its mentions.
    rhythms = rhythms.remove(~col("af_reviewed"), concept="af", presence="present")
    found = weigh(rhythms).sort("evidence", -col("start").cast(int)).unique(["note_id", "day"], keep="last")
    found = found.select(
        "note_id",
        "day",
        col("start", "end").cast(pl.Int32),
        rhythm=col("evidence").cast(pl.String).replace_strict(EVIDENCE, return_dtype=pl.String),
    )
    letters = letters.filter(col("day") >= 0).with_row_index("order")
    days = pl.concat([letters, letters.drop("day").join(found.select("note_id", "day"), on="note_id")], how="diagonal")
    rows = days.unique(["order", "day"]).join(found, on=["note_id", "day"], how="left")
    return rows.sort("patient_id", "day", "order").select(
        "patient_id",
        pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("patient_id").alias("position"),
        *["day", "stay_id", "note_id", "rhythm", "start", "end", "af_coded"],
    )


def silver_labels(patients: pl.DataFrame, timeline: pl.DataFrame) -> pl.DataFrame:
    """1 for a new episode in the window, 0 for only other rhythms there, and else null with a reason."""
    episode, known = col("rhythm") == "af", col("rhythm").is_not_null()
    window = (
        timeline.filter(col("day").is_between(FIRST_DAY, LAST_DAY))
        .group_by("patient_id")
        .agg(
            silver=pl.when(known.any()).then(episode.any().cast(pl.Int32)),
            day=pl.coalesce(col("day").filter(episode).min(), col("day").filter(known).max()),
            letters=col("note_id").drop_nulls().n_unique().cast(pl.Int32),
            af_coded_again=col("af_coded").max(),
        )
    )
    labels = patients.select("patient_id").join(window, on="patient_id", how="left", maintain_order="left")
    exclusion = pl.when(col("letters") > 0).then(pl.lit("no_rhythm")).otherwise(pl.lit("no_letter"))
    return labels.with_columns(col("letters").fill_null(0), exclusion=pl.when(col("silver").is_null()).then(exclusion))
