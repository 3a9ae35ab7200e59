"""The one place where the second opinion overrules the rules, because unseen letters show a gain there."""

import polars as pl

from etl.text.doubts.claims import claims
from etl.text.doubts.opinion import DISBELIEVED, probabilities, shipped_weights
from etl.text.extraction.af import affirmed, is_af, treated_notes
from etl.text.frames import is_among
from etl.text.stages import Parsed

LEAST_ROOM = 200  # Characters outside its sentence. With fewer, a text has no room to bear a mention out.


def without_disbelieved_af(parsed: Parsed) -> Parsed:
    """A letter's only mention of AF becomes uncertain if it is disbelieved, and no score, drug or operation fits it."""
    mentions = parsed.mentions
    af = mentions.select("note", "sentence_start", "sentence_end", holds=is_af & affirmed).with_row_index("row")
    af = af.filter("holds")
    borne_out = pl.concat([treated_notes(mentions), parsed.postoperative_af])
    room = parsed.lower.gather(af["note"]).str.len_bytes() - (af["sentence_end"] - af["sentence_start"])
    rows = af.filter(af["note"].is_unique() & (room >= LEAST_ROOM) & ~is_among(af["note"], borne_out))["row"]
    if rows.is_empty():
        return parsed
    lone = claims(parsed._replace(mentions=mentions[rows]))
    rows = rows.filter(probabilities(lone, parsed, shipped_weights()) < DISBELIEVED)
    presence, rule = mentions["presence"].clone(), mentions["rule"].clone()
    return parsed._replace(
        mentions=mentions.with_columns(presence.scatter(rows, "uncertain"), rule.scatter(rows, "disbelieved"))
    )
