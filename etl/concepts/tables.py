"""The concepts as tables for SQL."""

from collections.abc import Iterable

import polars as pl

from etl.concepts.library import Library
from etl.concepts.schema import Concept
from etl.text.matching.phrases import expand

SYSTEMS = {
    "icd10": ("diagnosis", 10),
    "icd9": ("diagnosis", 9),
    "icd10_procedures": ("procedure", 10),
    "icd9_procedures": ("procedure", 9),
}
CODES = {"concept": pl.String, "kind": pl.String, "icd_version": pl.Int8, "prefix": pl.String, "lasting": pl.Boolean}
CODES |= {"history": pl.Boolean}


def code_table(library: Library, names: Iterable[str] | None = None) -> pl.DataFrame:
    """The prefixes of each concept, by default the nightly ones, with those of all below it."""
    concepts = library.concepts
    rows = [
        (name, *SYSTEMS[system], prefix, concepts[name].lasting, concepts[member].history)
        for name in (library.nightly if names is None else names)
        for member in library.family(name)
        if concepts[name].lasting or not concepts[member].history  # An old infarct is no coronary event.
        for system in SYSTEMS
        for prefix in getattr(concepts[member], system)
    ]
    return pl.DataFrame(rows, CODES, orient="row").unique(maintain_order=True)


def drug_table(library: Library) -> pl.DataFrame:
    """`names` are those that every language uses, without accents and joined by |."""

    def names(drug: Concept) -> str:
        wordings = (words for each in (drug, *drug.also) for phrase in each.words for words in expand(phrase))
        return "|".join(dict.fromkeys(gap.join(filter(str.isalnum, words)) for words in wordings for gap in " -"))

    concepts = library.concepts
    rows = [(drug, group, concepts[drug].atc, names(concepts[drug])) for drug, group in library.drugs.items()]
    return pl.DataFrame(rows, ["drug", "drug_class", "atc", "names"], orient="row")
