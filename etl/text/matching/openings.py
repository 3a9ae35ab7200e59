"""One pattern that finds where any of some phrases may begin, for a search that reads no sentences."""

from collections.abc import Iterable, Mapping

from etl.text.folding import for_folded_text
from etl.text.matching.phrases import Words

Branches = dict[str, "Branches"]

OPENING_WORDS, OPENING_LETTERS = 3, 13  # More would outgrow the cache of the search, and slow it down.
ANYTHING = "*"  # Ends an opening that was cut short.


def openings_pattern(phrases: Iterable[Words], spellings: Mapping[str, str], whole: bool = False) -> str:
    """A pattern for the first words of any phrase, or for all its words, which is too slow for long texts.

    Shared beginnings are written once, to keep its automaton small.
    """
    root: Branches = {}
    for opening in {tuple(filter(str.isalnum, words))[: None if whole else OPENING_WORDS] for words in phrases}:
        path = [step for word in opening for step in (" ", *((word,) if word in spellings else word))][1:]
        node = root
        for step in [*path, ""] if whole or len(path) <= OPENING_LETTERS else [*path[:OPENING_LETTERS], ANYTHING]:
            node = node.setdefault(step, {})

    def pattern(node: Branches) -> str:
        if ANYTHING in node:
            return ""
        if "" in node:  # A longer opening adds nothing to one that ends here.
            node = {step: rest for step, rest in node.items() if step != " "}
        branches = [steps.get(step, step) + (pattern(rest) if rest else "") for step, rest in sorted(node.items())]
        return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"

    steps = {word: f"(?:{word}|{for_folded_text(spelling)})" for word, spelling in spellings.items()}
    steps |= {" ": r"[\x00-/:-`{-\x7f]+", "": r"(?-u:\b)"}
    return r"(?-u:\b)" + pattern(root) if root else "$^x"
