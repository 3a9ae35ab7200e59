"""Every wording of the terms and cues in some rule files, and the tables that find them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
import polars as pl

from etl.text.folding import any_of
from etl.text.matching.cues import CueTable, cue_table
from etl.text.matching.phrases import Words, wordings
from etl.text.matching.search import Search
from etl.text.matching.spellings import respelled, usual_words
from etl.text.names import LOOKING_BACK, Role
from etl.text.rule_file import RuleFile, Term, Unless

ON_PRESENCE = ("ignore", "negation", "negation_list", "answer_no_after", "doubt", "doubt_after", "doubt_far_after")


@dataclass(frozen=True)
class Lexicon:
    files: tuple[RuleFile, ...]
    measures: Collection[str]  # Concepts whose terms hide each other.
    shipped: "Lexicon | None" = None  # That of the language's own files, where these add to them.

    @cached_property
    def terms(self) -> list[Term]:
        return [term for file in self.files for term in file.terms]

    @cached_property
    def unless(self) -> list[Unless]:
        return [rule for file in self.files for rule in file.unless]

    @cached_property
    def cues(self) -> dict[Words, frozenset[Role]]:
        roles: dict[Words, frozenset[Role]] = {}
        for role, phrases in (item for file in self.files for item in file.cues.items()):
            listed = dict.fromkeys(wordings(phrases), frozenset([role]))
            roles |= listed | {words: roles[words] | {role} for words in listed.keys() & roles.keys()}
        others = {other: each for words, each in roles.items() for other in respelled(words, self.other_spellings)}
        return with_verdicts(others | roles)

    @cached_property
    def meanings(self) -> list[tuple[Words, str, int | None]]:
        """Each wording, its concept, and its place in `terms`: none for a wording that only looks like the concept."""
        real = [(words, term.concept, at) for at, term in enumerate(self.terms) for words in wordings(term.phrases)]
        decoys = [
            (words, name, None) for rule in self.unless for words in wordings(rule.inside) for name in rule.concepts
        ]
        listed, spellings = [*decoys, *real], self.other_spellings
        others = [(other, concept, at) for words, concept, at in listed for other in respelled(words, spellings)]
        own = {(words, concept) for words, concept, _ in listed}
        return [*listed, *(meaning for meaning in others if meaning[:2] not in own)]

    @cached_property
    def spellings(self) -> dict[str, str]:
        patterns = defaultdict(list)
        for word, pattern in (item for file in self.files for item in file.spellings.items()):
            patterns[word].append(pattern)
        return {word: any_of(each) for word, each in patterns.items()}

    @cached_property
    def phrase_words(self) -> set[str]:
        cues = (phrases for file in self.files for phrases in file.cues.values())
        lists = chain(cues, (term.phrases for term in self.terms), (rule.inside for rule in self.unless))
        return set(chain.from_iterable(wordings(chain.from_iterable(lists))))

    @cached_property
    def other_spellings(self) -> dict[str, list[str]]:
        """For each word, its spellings that a phrase holds. They have codes of their own, so they need its phrases too.

        A hospital's pattern may be loose, and takes no word of the shipped phrases.
        """
        shipped, others = self.shipped or self, defaultdict(list)
        usual = usual_words(sorted(self.phrase_words - shipped.phrase_words), self.spellings)
        for spelling, word in (usual | usual_words(sorted(shipped.phrase_words), shipped.spellings)).items():
            others[word].append(spelling)
        return dict(others)

    @cached_property
    def numbers(self) -> dict[Words, int]:
        """Of the wordings in `meanings`."""
        return dict(zip(dict.fromkeys(words for words, _, _ in self.meanings), count(1)))

    @cached_property
    def search(self) -> Search:
        looks_back = {words: not roles.isdisjoint(LOOKING_BACK) for words, roles in self.cues.items()}
        return Search(self.numbers, looks_back, self.spellings)

    @cached_property
    def cue_table(self) -> CueTable:
        return cue_table(self.cues, self.search)

    @cached_property
    def term_table(self) -> pl.DataFrame:
        """Of overlapping terms with the same `rivals`, the first and longest wins."""
        words, concepts, terms = zip(*self.meanings, strict=True)
        groups: dict[str, int] = {}
        rivals = [groups.setdefault("" if concept in self.measures else concept, len(groups)) for concept in concepts]
        columns = {"wording": list(map(self.numbers.get, words)), "term": terms, "rivals": rivals}
        table = pl.DataFrame(columns, {"wording": pl.UInt32, "term": pl.UInt32, "rivals": pl.Int64})
        return table.unique(maintain_order=True).sort("wording", maintain_order=True)

    def needed(self, skipped: Collection[str]) -> np.ndarray:
        """For each of the `numbers`, whether it is a term of any other concept than these."""
        terms = [at for at, term in enumerate(self.terms) if term.concept not in skipped]
        wanted = self.term_table.filter(pl.col("term").is_in(terms))["wording"].to_numpy()
        return np.bincount(wanted, minlength=len(self.numbers) + 1) > 0


def with_verdicts(cues: dict[Words, frozenset[Role]]) -> dict[Words, frozenset[Role]]:
    """A longer cue hides those inside it, but `has been ruled out`, listed for a drug, still rules out a condition."""
    verdicts = {words for words, roles in cues.items() if "negation_after" in roles}
    endings = {words[-1] for words in verdicts}
    longer = (words for words, roles in cues.items() if words[-1] in endings and roles.isdisjoint(ON_PRESENCE))
    inheriting = (words for words in longer if any(words[at:] in verdicts for at in range(1, len(words))))
    return cues | {words: cues[words] | {"negation_after"} for words in inheriting}
