"""Numbers up to 99 in words: `seventy-four`, `vierenzeventig`, `setenta y cuatro`, `soixante-quatorze`."""

import polars as pl

from etl.text.folding import across_lines
from etl.text.rules import Rules, any_of

TWENTY = 20


def number_words(rules: Rules) -> dict[str, int]:
    """Longest first, so that `seventy` is not read as `seven`."""
    tens = {word: 10 * number for word, number in rules.counted("tens", 2).items()}
    listed = rules.counted("digits", 0) | rules.counted("teens", 10) | tens
    words = {word: number for spellings, number in listed.items() for word in spellings.split("|")}
    return dict(sorted(words.items(), key=lambda item: -len(item[0])))


def in_words(text: pl.Expr, rules: Rules, before: str = r"\b", after: str = "") -> pl.Expr:
    """The first number that stands between these two patterns. It is the sum of its words."""
    numbers = number_words(rules)
    word, joint = any_of(numbers), rf" ?(?:{rules.conjunctions} ?)?"
    small, tens = (any_of(each for each in numbers if (numbers[each] >= TWENTY) == large) for large in (False, True))
    spaced = text.str.replace_all(r"[ \r\n-]+", " ")
    runs = rf"(?:{small} ?{rules.conjunctions} ?)?{tens}(?:{joint}{small})*", rf"{small}(?:{joint}{small})?"
    found = pl.coalesce(spaced.str.extract(across_lines(f"{before}({run}){after}")) for run in runs)
    parts = found.str.extract_all(word).list.eval(pl.element().replace_strict(numbers, return_dtype=pl.Float64))
    return parts.list.sum().replace(0, None)
