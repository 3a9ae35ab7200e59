"""Reading a letter that holds passages in other languages: each sentence by the cues and terms of its own."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate

import polars as pl

from etl.text.detection.markers import ENOUGH, scores
from etl.text.frames import spread
from etl.text.matching.cues import CueTable
from etl.text.matching.search import Matches
from etl.text.rules import Rules
from etl.text.version import LANGUAGES


def shown_languages(lower: pl.Series, main: str) -> pl.Series:
    """The language of each sentence, or null."""
    best = clearest(scores(lower).with_columns(is_main=pl.col("language") == main))
    return spread(best.select("language"), best["row"], lower.len())["language"]


def clearest(found: pl.DataFrame) -> pl.DataFrame:
    """Each `row`'s best score. Another language than its letter's must show clearly, as a loanword does not."""
    score, is_main = pl.col("score"), pl.col("is_main")
    found = found.filter(is_main | (score >= ENOUGH))
    clear = found.filter(is_main | (score > 2 * (score * is_main).max().over("row")))
    return clear.sort(-score, maintain_order=True).unique("row", keep="first")


@dataclass(frozen=True)
class MixedRules(Rules):
    """The headings and word lists of all `parts` hold throughout, since a letter has one layout.

    Phrases do not: `son` and `of` mean other things in another language. So the parts' tables stand end to end.
    """

    parts: tuple[Rules, ...] = ()

    @classmethod
    def of(cls, main: Rules, *others: Rules) -> "MixedRules":
        parts = (main, *others)
        files = tuple(file for part in parts for file in part.files)
        return cls(main.language, main.library, files, fields_only=main.fields_only, parts=parts)

    @cached_property
    def first_wordings(self) -> list[int]:
        return list(accumulate((len(part.lexicon.numbers) for part in self.parts), initial=0))

    def match(self, sentences: pl.DataFrame) -> Matches:
        """A sentence that shows no language takes that of both its neighbours, or else the letter's.

        One in a language without rules is not read.
        """
        shown = pl.col("shown")
        before, after = shown.forward_fill().over("note"), shown.backward_fill().over("note")
        unused = list(set(LANGUAGES) - {part.language for part in self.parts})
        languages = sentences.select(
            "note", shown=shown_languages(sentences["text"], self.language).replace(unused, None)
        ).select(pl.when(before == after).then(before).otherwise(pl.lit(self.language)))
        first_cues = accumulate((len(part.lexicon.cues) for part in self.parts), initial=0)
        matches = [
            part.match(sentences.filter(languages.to_series() == part.language)).renumbered(terms, cues)
            for part, terms, cues in zip(self.parts, self.first_wordings, first_cues, strict=False)
        ]
        return Matches.joined(matches).in_order()

    @cached_property
    def cue_table(self) -> CueTable:
        return reduce(CueTable.then, (part.cue_table for part in self.parts))

    @cached_property
    def term_table(self) -> pl.DataFrame:
        first_terms = accumulate((len(part.terms) for part in self.parts), initial=0)
        return pl.concat(
            part.term_table.with_columns(pl.col("wording") + wording, pl.col("term") + term)
            for part, wording, term in zip(self.parts, self.first_wordings, first_terms, strict=False)
        )
