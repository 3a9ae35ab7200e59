"""A user's lists of words that are good and bad reasons for an answer, and the share of weight on each."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import polars as pl

from etl.errors import UserError
from etl.sources.rows import open_text
from models.explain.checks import TOP
from models.explain.words import WORD, Explanation, spelling

KINDS = ("valid", "perhaps", "wrong")
VERDICTS = ("valid", "perhaps", "unknown", "other_class", "wrong")
EVERY_LABEL = ""
EXAMPLE = 'Write, for example:\nwrong = ["cardiology"]\n[true]\nvalid = ["af", "fibrill*"]\nperhaps = ["apixaban"]'


@dataclass(frozen=True)
class WordLists:
    patterns: dict[tuple[str, str], list[str]]  # By label and kind.

    def verdict(self, word: str, label: str) -> str:
        listed = {key for key, patterns in self.patterns.items() if any(fnmatchcase(word, each) for each in patterns)}
        for owner in (label, EVERY_LABEL):
            for kind in KINDS:
                if (owner, kind) in listed:
                    return kind
        return "other_class" if any(kind == "valid" for _, kind in listed) else "unknown"

    def shares(self, explained: Mapping[str, Sequence[Explanation]]) -> pl.DataFrame:
        """For each method and answer, how the top words' weight falls. Each note that has any counts equally."""
        return pl.DataFrame(
            {"method": method, "answer": label} | self.mean_shares([each for each in found if each.label == label])
            for method, found in explained.items()
            for label in sorted({each.label for each in found})
        )

    def mean_shares(self, explanations: Sequence[Explanation]) -> dict[str, float | None]:
        totals = dict.fromkeys(VERDICTS, 0.0)
        for explanation in explanations:
            top = explanation.top(TOP)
            for word, weight in top.items():
                totals[self.verdict(word, explanation.label)] += weight / sum(top.values())
        notes = sum(totals.values())
        return {verdict: total / notes if notes else None for verdict, total in totals.items()}


def read_word_lists(path: Path, classes: Sequence[str]) -> WordLists:
    try:
        with open_text(path) as file:
            content = tomllib.loads(file.read())
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: {error}. {EXAMPLE}") from None
    tables: dict[str, dict[str, Any]] = {name: value for name, value in content.items() if isinstance(value, dict)}
    if strange := [name for name in tables if name not in classes]:
        raise UserError(f"{path}: [{strange[0]}] is no label of this model. Its labels are {', '.join(classes)}.")
    tables[EVERY_LABEL] = {name: value for name, value in content.items() if name not in tables}
    patterns = {}
    for label, lists in tables.items():
        for kind, words in lists.items():
            if kind not in KINDS or not isinstance(words, list):
                raise UserError(f"{path}: `{kind}` is not one of the lists {', '.join(KINDS)}. {EXAMPLE}")
            patterns[label, kind] = [part for entry in words for part in words_in(str(entry))]
    if not any(patterns.values()):
        raise UserError(f"{path}: it lists no words. {EXAMPLE}")
    return WordLists(patterns)


def words_in(entry: str) -> list[str]:
    """Weights are by word, so "atrial fibrill*" lists both of its words."""
    return re.findall(rf"(?:{WORD.pattern}|\*)+", spelling(entry))
