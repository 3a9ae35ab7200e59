"""What a note says of its AF across sentences."""

import polars as pl

FLUTTERS = ("flutter", "typical", "atypical")
SENTENCES_ON = 2
is_af = pl.col("concept") == "af"


def attach_af_types(mentions: pl.DataFrame) -> pl.DataFrame:
    """A type on its own, as in `It has since become permanent`, counts only shortly after a mention of AF.

    One without a value, such as `the arrhythmia`, stands in for that mention.
    """
    stands_in = (pl.col("concept") == "af_type") & pl.col("value").is_null()
    last_af = pl.when(is_af | stands_in).then(pl.col("sentence", "note", "subject")).forward_fill().name.prefix("af_")
    reach = pl.when(pl.col("value") == "paroxysmal").then(4 * SENTENCES_ON).otherwise(SENTENCES_ON)  # Little else is.
    nearby = (pl.col("sentence") - pl.col("af_sentence") <= reach) & (pl.col("note") == pl.col("af_note"))
    same_person = pl.col("subject") == pl.col("af_subject")
    attached = mentions.select("concept", "value", "sentence", "note", "subject", last_af).select(
        (pl.col("concept") != "af_type") | (nearby & same_person & ~stands_in)
    )
    return mentions.filter(attached.to_series())


def take_back_af(mentions: pl.DataFrame) -> pl.DataFrame:
    """A correction, as in `On review this is MAT and not AF`, makes the untyped mentions before it uncertain.

    So does a verdict against AF, and any denial where AF was only the reason for referral.
    """
    af = mentions.with_row_index("row").filter(is_af, pl.col("subject") == "patient")
    affirmed, start = pl.col("presence") == "present", pl.col("start")
    referred = (pl.col("hearsay") | ~affirmed).all().over("note")
    concluded = (pl.col("section") == "conclusion") & ~pl.col("observed") & ~pl.col("placed_in_past")
    # Nor does a lone mention, in no account of a tracing or an operation, stand against a denial.
    seen = pl.col("observed") | pl.col("surgical") | pl.col("section").is_in(["tests", "exam"])
    lone = ((affirmed.sum() == 1) & ~(affirmed & (seen | pl.col("rule").eq_missing("ticked"))).any()).over("note")
    af = af.with_columns(corrects=pl.col("corrects") | concluded | referred | (lone & ~pl.col("placed_in_past")))
    corrects = (pl.col("presence") == "absent") & pl.col("corrects") & pl.col("value").is_null()
    firm = (
        pl.col("value").is_not_null() | pl.col("section").is_in(["history", "conclusion"]) | (pl.col("time") == "past")
    )
    corrected_at = start.filter(corrects).max().over("note")
    af = af.with_columns(corrected_at=corrected_at).filter(affirmed, pl.col("corrected_at").is_not_null())
    rows = af.filter(~(firm | (start > pl.col("corrected_at"))).any().over("note"))["row"]
    return mentions.with_columns(mentions["presence"].clone().scatter(rows, "uncertain"))
