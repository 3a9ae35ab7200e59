"""The text that speaks of an anticoagulant: its own sentence and those after it, until another drug takes over."""

import polars as pl

from etl.text.extraction.drug_lines import words_in
from etl.text.extraction.drugs import oral, value
from etl.text.folding import across_lines, cut, for_folded_text
from etl.text.frames import skipped_if_empty
from etl.text.names import WordList
from etl.text.rules import Rules

SENTENCES_ON = 7
NAME, OTHER_DRUG = "@", "#"
# These are why a DOAC's dose is lowered, and none comes in such a dose itself.
NO_RIVALS = ("verapamil", "dronedarone", "amiodarone", "aspirin", "clopidogrel")
NO_NAMES: tuple[WordList, ...] = (
    *("dose_leads", "small_words", "pronouns", "dose_fillers", "tablets", "changed", "days_ahead", "titles"),
    *("times", "daily", "twice_daily", "once", "morning", "evening", "dose_from", "dose_to"),
)

text, sentence, start, end = pl.col("text"), pl.col("sentence"), pl.col("start"), pl.col("end")
passage = pl.col("passage")  # The sentence that it opens with.


def passages(drugs: pl.DataFrame, sentences: pl.DataFrame, cased: pl.Series) -> pl.DataFrame:
    """A row for each sentence. Its `text` has NAME for the anticoagulant, and ends at an OTHER_DRUG."""
    drugs = drugs.select("note", "sentence", "start", "end", oral=oral, rival=~value.is_in(NO_RIVALS).fill_null(False))
    drugs = drugs.filter("rival").with_columns(name_at=pl.when("oral").then(start).max().over("sentence").fill_null(-1))
    name_at = pl.col("name_at")
    marks = drugs.group_by("sentence").agg(
        name_at=start.filter(start == name_at).max(),
        name_end=end.filter(start == name_at).max(),
        drug_before=(~pl.col("oral") & (start < name_at)).any(),
        lead_at=end.filter(start < name_at).max(),
        other_at=start.filter(start > name_at).min(),
    )
    opening = drugs.filter("oral").select("sentence", of="note")
    reached = pl.concat(opening.select(sentence + step, "of", passage=sentence) for step in range(SENTENCES_ON + 1))
    reached = reached.filter(sentence < sentences.height).group_by("sentence").max().sort("sentence")
    found = reached.hstack(sentences.select("note", "start", "end", "section")[reached["sentence"]])
    found = found.filter(pl.col("note") == pl.col("of"), pl.col("section") != "leaflet")
    found = found.join(marks, on="sentence", how="left", maintain_order="left")
    lead = cut(cased, pl.when("drug_before").then(name_at).otherwise(pl.coalesce("lead_at", start)), name_at)
    rest = cut(cased, pl.coalesce("name_end", start), pl.coalesce("other_at", end))
    other = pl.when(pl.col("other_at").is_not_null()).then(pl.lit(OTHER_DRUG))
    return found.select(
        "note",
        "sentence",
        "passage",
        text=pl.concat_str(pl.when(name_at >= 0).then(lead + NAME), rest, other, ignore_nulls=True),
    )


@skipped_if_empty
def without_other_drugs(passages: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """In lower case. A drug that no list has shows by its stem, by a dose right behind it, or by its capital."""
    capitals = text.str.replace_all(for_folded_text(r"\b[A-Z][A-Za-z]{3}"), "^$0")
    marked = pl.when(text.str.contains("[a-z]")).then(capitals).otherwise(text).str.to_lowercase()
    marked = marked.str.replace_all(across_lines(words_in(rules)("drug_stems")), OTHER_DRUG)
    marked = marked.str.replace_all(across_lines(words_in(rules)(*NO_NAMES)), "_${0}_")
    amount = r"(?:\d ?(?:x|dd) ?)?\d[\d.,/]* ?(?:mg|g|mcg|ug)\b"
    # Each sentence opens with a capital, so that one counts only if nothing but a verb parts it from a dose.
    opens = rf"^(?:\W*_\w{{1,3}}_)?\W*\^[a-z]+\b(?:[^a-z0-9@]|_[a-z ]+_)*{amount}"
    within = rf"[\w,;][ '(]+\^[a-z]+\b[^\d;:@]{{0,30}}{amount}"
    a_drug = rf"\b[a-z]{{3,}} +{amount}|{opens}|{within}"
    passages = passages.with_columns(text=marked.str.replace_all(for_folded_text(a_drug), OTHER_DRUG))
    taken_over = (text.str.contains(OTHER_DRUG) & (sentence != passage)).shift(fill_value=False).cum_max().over(passage)
    onwards = rf"(?:[\d.,]+ ?mg (?:_?\w\w?\w?_?[ '])?\^?)?{OTHER_DRUG}[^{NAME}]*$"  # `15 mg of mirtazapine` too
    own = text.str.replace(for_folded_text(onwards), OTHER_DRUG).str.replace(f"(?s)^.*{OTHER_DRUG}.*{NAME}", NAME)
    return passages.remove(taken_over).with_columns(own.str.replace_all("[_^]", ""))
