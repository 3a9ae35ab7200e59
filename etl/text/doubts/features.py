"""What the second opinion sees of a mention: the words and cues around it, and its place. Never a rule's verdict."""

import polars as pl

from etl.text.folding import cut
from etl.text.matching.cues import Cues

REACH = 70  # Characters on each side, within the sentence.
WORD = r"[a-z]+|[?:]"
NEAR, IN_REACH = 3, 12  # Words to a cue.
CUES_ON_A_SIDE = 3
OWN_SLOTS = ("field", "section", "group", "unlisted", "is_last")
CUE_SLOTS = ("cue_near_before", "cue_before", "cue_near_after", "cue_after")
SLOT = pl.Enum(sorted(["bias", "previous", "next", "before", "after", *OWN_SLOTS, *CUE_SLOTS]))


def features(claims: pl.DataFrame, cues: Cues, lower: pl.Series) -> pl.DataFrame:
    """One row for each `row` of the claims and each of its features, which is a `slot` and the `token` in it."""
    claims = claims.with_row_index("row")
    start, end = pl.col("start"), pl.col("end")
    sides = claims.select(
        "row",
        before=cut(lower, pl.max_horizontal("sentence_start", start - REACH), start).str.extract_all(WORD),
        after=cut(lower, end, pl.min_horizontal("sentence_end", end + REACH)).str.extract_all(WORD),
    )
    before, after = pl.col("before").list, pl.col("after").list
    single = sides.select(previous=before.last(), next=after.first(), bias=pl.lit(""))
    single = single.hstack(claims.select(pl.col(OWN_SLOTS).cast(pl.String)))
    singles = (sides.select("row", slot=pl.lit(tokens.name, SLOT), token=tokens) for tokens in single)
    windows = (
        sides.select("row", slot=pl.lit(slot, SLOT), token=words).explode("token")
        for slot, words in (("before", before.tail(7)), ("after", after.head(6)))
    )
    return pl.concat([*singles, *windows, cue_roles(claims, cues)]).drop_nulls()


def cue_roles(claims: pl.DataFrame, cues: Cues) -> pl.DataFrame:
    """The roles of the nearest cues. They are the same in every language, so what one teaches serves the others."""
    found = cues.found
    following = pl.lit(found["first"].search_sorted(claims["last"], "right")).cast(pl.Int64)
    steps = pl.DataFrame({"step": range(-CUES_ON_A_SIDE, CUES_ON_A_SIDE)})
    pairs = claims.select("row", "first", "last", at=following).join(steps, how="cross")
    pairs = pairs.with_columns(at=pl.col("at") + pl.col("step")).filter(pl.col("at").is_between(0, found.height - 1))
    pairs = pairs.hstack(found.select("roles", cue_first="first", cue_last="last")[pairs["at"]])
    follows = pl.col("step") >= 0
    gap = pl.when(follows).then(pl.col("cue_first") - pl.col("last")).otherwise(pl.col("first") - pl.col("cue_last"))
    slots = pl.Series(CUE_SLOTS, dtype=SLOT)
    roles = cues.table.role_sets.cast(pl.List(pl.String))
    return (
        pairs.filter(gap <= IN_REACH)
        .select("row", slot=pl.lit(slots).gather(2 * follows + (gap > NEAR)), token=pl.lit(roles).gather("roles"))
        .explode("token")
    )
