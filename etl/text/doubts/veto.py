"""The two places where the second opinion overrules the rules, because unseen letters show a gain there."""

import polars as pl

from etl.text.assertion.scopes import answer
from etl.text.doubts.claims import claims
from etl.text.doubts.opinion import DISBELIEVED, probabilities, shipped_weights
from etl.text.extraction.af import affirmed, is_af, treated_notes
from etl.text.extraction.drugs import oral
from etl.text.folding import cut, for_folded_text, in_whole_text
from etl.text.frames import is_among
from etl.text.grouped import anywhere
from etl.text.sifting import sift
from etl.text.stages import Parsed

LEAST_ROOM = 200  # Characters outside its sentence. With fewer, a text has no room to bear a mention of AF out.
LONGEST_EXCERPT = 900  # An excerpt may well name a drug without its dose.
SERIES = 40  # Characters. A drug that is named beside a dosed one is usually taken too.
ANY_DOSE = for_folded_text(r"\d ?mg\b(?: ?(?:$|[^/ ])| ?/ ?(?:[^dl ]|d[^l]))")  # Not the mg/dL of a test.


def claims_after_veto(parsed: Parsed) -> pl.DataFrame:
    """The claims. One `is_vetoed`, and holds no more, if nothing bears it out and none on its topic is believed."""
    found = claims(parsed)
    holding = found.filter("holds")
    weak = pl.concat([lone_af(holding, parsed), undosed_drugs(holding, parsed)])
    if weak.is_empty():
        return found
    weak = weak.with_columns(belief=probabilities(weak, parsed, shipped_weights()))
    vetoed = weak.filter(pl.col("belief").max().over("topic") < DISBELIEVED)
    is_vetoed = is_among(found["mention"], vetoed["mention"])
    return found.with_columns(pl.col("holds") & ~is_vetoed, is_vetoed=is_vetoed)


def without_vetoed(parsed: Parsed, found: pl.DataFrame) -> Parsed:
    """Such AF becomes uncertain, and such a drug is no longer taken."""
    vetoed = found.filter("is_vetoed")
    presence, status, rule = (parsed.mentions[name].clone() for name in ("presence", "status", "rule"))
    # The opinion is on the end of the episode. A drug that is said to be taken was so at some time.
    drugs = vetoed.filter("is_drug")
    statuses = drugs.select(pl.when(pl.col("said").is_null()).then(answer("considered")).otherwise(answer("earlier")))
    untreated = vetoed.filter(field="anticoagulant")["note"]
    return parsed._replace(
        mentions=parsed.mentions.with_columns(
            presence.scatter(vetoed.remove("is_drug")["mention"], "uncertain"),
            status.scatter(drugs["mention"], statuses.to_series()),
            rule.scatter(vetoed["mention"], "disbelieved"),
        ),
        prescriptions=parsed.prescriptions.filter(~is_among(parsed.prescriptions["note"], untreated)),
    )


def lone_af(holding: pl.DataFrame, parsed: Parsed) -> pl.DataFrame:
    """A letter's only mention of AF, which no score, drug or operation fits."""
    af, mentions = holding.filter(field="af"), parsed.mentions
    # `Not anticoagulated despite AF` looks like a denial, and to doubt it would hide an untreated patient.
    beside_a_drug = anywhere(oral, "sentence")
    discussed = mentions["note"].gather(sift(mentions, is_af & affirmed & beside_a_drug))
    borne_out = pl.concat([treated_notes(mentions), parsed.postoperative_af, discussed])
    room = parsed.lower.gather(af["note"]).str.len_bytes() - (af["sentence_end"] - af["sentence_start"])
    return af.filter(af["note"].is_unique() & (room >= LEAST_ROOM) & ~is_among(af["note"], borne_out))


def undosed_drugs(holding: pl.DataFrame, parsed: Parsed) -> pl.DataFrame:
    """A kind of drug with no dose beside it or its neighbour, in a whole letter that doses others.

    A record's `never_dosed` asks less, and would overrule drugs that real notes do prescribe.
    """
    opens = pl.max_horizontal("sentence_start", pl.col("start") - SERIES)
    closes = pl.min_horizontal("sentence_end", pl.col("end") + SERIES)
    beside_a_dose = cut(parsed.lower, opens, closes).str.contains(ANY_DOSE)
    undosed = ~anywhere(pl.col("has_dose"), "topic")
    drugs = holding.filter("is_drug").filter(undosed)
    drugs = drugs.with_columns(has_dose=beside_a_dose).filter(undosed)
    gives_doses = (pl.col("text").str.len_bytes() >= LONGEST_EXCERPT) & pl.col("text").str.contains(ANY_DOSE)
    return drugs.filter(in_whole_text(parsed.lower, drugs["note"], gives_doses))
