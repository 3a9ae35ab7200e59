"""From a phrase with choices to each of its wordings."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from etl.text.folding import fold_rule
from etl.text.matching.words import BLANKS, MARKS

Words = tuple[str, ...]

CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
SPACED = dict.fromkeys(BLANKS, " ") | {mark: f" {mark} " for mark in MARKS if mark not in "(|)"}
SPACING = [SPACED.get(chr(code), chr(code)) for code in range(128)]  # A list translates faster than a dict.
MOST_WORDINGS = 5000


@cache
def expand(phrase: str) -> list[Words]:
    """Every wording of a phrase such as `atrial (fibrillation|flutter)(s|)`."""
    wordings: dict[Words, None] = {}
    open_choices, seen = [fold_rule(phrase).lower().translate(SPACING)], set[str]()
    while open_choices:
        start, *parts = CHOICE.split(open_choices.pop())  # The innermost choices, each with the text after it.
        if "|" in start and not parts:
            raise ValueError(f"{phrase!r} has a | outside brackets. Write choices as (one|other)")
        texts = [start]
        for options, tail in zip(parts[::2], parts[1::2], strict=True):
            texts = list(dict.fromkeys([text + option + tail for option in options.split("|") for text in texts]))
            if len(seen) + len(texts) > 4 * MOST_WORDINGS:
                raise too_many(phrase)
        if "|" in texts[0]:
            open_choices += [text for text in texts if text not in seen]
        else:
            wordings |= dict.fromkeys([tuple(text.replace("(", " ( ").replace(")", " ) ").split()) for text in texts])
        seen.update(texts)
    if len(wordings) > MOST_WORDINGS:
        raise too_many(phrase)
    if () in wordings:
        raise ValueError(f"{phrase!r} can be empty. Give it a word")
    return list(wordings)


def too_many(phrase: str) -> ValueError:
    return ValueError(f"{phrase!r} has over {MOST_WORDINGS} wordings. Split it")


def wordings(phrases: Iterable[str]) -> Iterator[Words]:
    return chain.from_iterable(map(expand, phrases))
