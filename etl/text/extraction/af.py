"""What a note says of its AF across sentences."""

import polars as pl

from etl.text.extraction.drugs import ANTIARRHYTHMICS, ORAL_ANTICOAGULANTS
from etl.text.frames import is_among
from etl.text.names import MARGINS
from etl.text.sifting import sift

FLUTTERS = ("flutter", "typical", "atypical")
SENTENCES_ON = 4

start, section, presence, observed = map(pl.col, ("start", "section", "presence", "observed"))
is_af, is_patient = pl.col("concept") == "af", pl.col("subject") == "patient"
affirmed = (presence == "present") & is_patient
fits = pl.col("rule").eq_missing("fits")


def attach_af_types(mentions: pl.DataFrame) -> pl.DataFrame:
    """A type on its own, as in `It has since become permanent`, counts only shortly after a mention of AF.

    One without a value, such as `the arrhythmia`, stands in for that mention.
    """
    stands_in = (pl.col("concept") == "af_type") & pl.col("value").is_null()
    last_af = pl.when(is_af | stands_in).then(pl.col("sentence", "note", "subject")).forward_fill().name.prefix("af_")
    reach = pl.when(pl.col("value") == "paroxysmal").then(2 * SENTENCES_ON).otherwise(SENTENCES_ON)  # Little else is.
    nearby = (pl.col("sentence") - pl.col("af_sentence") <= reach) & (pl.col("note") == pl.col("af_note"))
    same_person = pl.col("subject") == pl.col("af_subject")
    attached = mentions.select("concept", "value", "sentence", "note", "subject", last_af).select(
        (pl.col("concept") != "af_type") | (nearby & same_person & ~stands_in)
    )
    return mentions.filter(attached.to_series())


def take_back_af(mentions: pl.DataFrame) -> pl.DataFrame:
    """A correction, as in `On review this is MAT and not AF`, makes the untyped mentions before it uncertain.

    So does a denial in the conclusion, and any denial where AF was only the reason for referral. What merely fits AF
    is uncertain too, unless it is treated as AF.
    """
    af = mentions.with_row_index("row").filter(is_af)
    af = af.filter(is_among(af["note"], af.filter(~affirmed | fits)["note"]))
    denied = (presence == "absent") & is_patient & pl.col("value").is_null()
    flatly = denied & ~observed & ~pl.col("placed_in_past")
    referred = (pl.col("hearsay") | ~affirmed).all()
    corrected_at = start.filter(denied & (pl.col("corrects") | referred | (flatly & (section == "conclusion")))).max()
    firm = pl.col("value").is_not_null() | section.is_in(["history", "conclusion"]) | (pl.col("time") == "past")
    firm |= pl.col("rule").eq_missing("ticked")
    af = af.with_columns(treated=is_among(af["note"], treated_notes(mentions)))
    taken_back = ~firm & ((start < corrected_at).fill_null(False) | is_outvoted(flatly))
    rows = af.filter(affirmed, (taken_back | (fits & ~pl.col("treated")) | ~affirmed).all().over("note"))["row"]
    return mentions.with_columns(
        mentions["presence"].clone().scatter(rows, "uncertain"), mentions["rule"].clone().scatter(rows, "taken_back")
    )


def treated_notes(mentions: pl.DataFrame) -> pl.Series:
    """Those with a stroke-risk score or a drug that bears AF out."""
    concept = pl.col("concept")
    on_a_drug = concept.is_in([*ORAL_ANTICOAGULANTS, *ANTIARRHYTHMICS]) & (pl.col("status") == "active")
    has_a_score = (concept == "score") & pl.col("low").is_not_null()
    return mentions["note"].gather(sift(mentions, (on_a_drug | has_a_score) & affirmed))


def is_outvoted(flatly_denied: pl.Expr) -> pl.Expr:
    """A lone mention that nothing bears out, in a note that also denies, doubts or looks for AF.

    What a tracing showed gives way only to a flat denial after it.
    """
    seen = (affirmed & (observed | section.is_in(["tests", "exam"]))).any()
    denied_later = (flatly_denied & (start > start.filter(affirmed).max())).any()
    is_new = (presence == "absent") & pl.col("placed_in_past")  # `No history of AF` fits a first episode.
    of_flutter = pl.col("value").is_in(FLUTTERS).fill_null(False)
    against = (is_patient & ~affirmed & ~is_new & ~of_flutter & ~section.is_in([*MARGINS, "instructions"])).any()
    alone = (affirmed.sum() == 1) & ~pl.col("treated") & ~pl.col("surgical")
    return alone & pl.when(seen).then(denied_later).otherwise(against)
