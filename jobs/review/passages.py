"""Where to look in a letter: at its discharge drugs, and at what is new since a decision."""

import re
from collections.abc import Iterable

import polars as pl

from etl.keys import keyed_hash
from etl.text.folding import fold
from etl.text.layout.blocks import lay_out
from etl.text.rules import Rules

PASSAGE = re.compile(r"\S.*?(?:[.;!?](?=\s)|$)", re.MULTILINE)  # A sentence, or the rest of a line.
DRUG_SECTIONS = ("discharge_drugs", "drugs", "conclusion", "plan")  # The likeliest first.
HASH_LENGTH = 8

Span = tuple[int, int]


def drug_passage(text: str, rules: Rules) -> tuple[str, Span] | None:
    """The section that is likeliest to name the discharge drugs, and its first sentence."""
    sentences = lay_out(fold(pl.Series([text])), rules).sentences
    for section in DRUG_SECTIONS:
        for start, end in sentences.filter(section=section).select("start", "end").head(1).iter_rows():
            return section, (start, start + len(text[start:end].rstrip()))
    return None


def hashed_passages(text: str, key: str) -> dict[Span, str]:
    return {each.span(): keyed_hash(key, " ".join(each[0].split()))[:HASH_LENGTH] for each in PASSAGE.finditer(text)}


def passage_hashes(texts: Iterable[str], key: str) -> list[str]:
    return [each for text in texts for each in hashed_passages(text, key).values()]
