"""A language's rule files and the concepts, merged into the tables that the reader works with."""

import csv
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from itertools import chain, count
from pathlib import Path

import polars as pl

from etl.concepts.checks import SHIPPED
from etl.concepts.library import Library, load_library, shipped_library
from etl.errors import UserError
from etl.text.concept_terms import concept_rules, nightly_concepts
from etl.text.folding import any_of, fold_rule, for_folded_text
from etl.text.matching.cues import CueTable, cue_table
from etl.text.matching.guards import Guard, bars_of, demands_of
from etl.text.matching.phrases import Words, expand
from etl.text.matching.search import Matches, Search
from etl.text.matching.spellings import respelled, usual_words
from etl.text.names import LOOKING_BACK, Role, WordList
from etl.text.rule_file import RuleFile, Term, Unless, read_rule_file
from etl.text.version import LANGUAGES, rule_files
from sql import list_path

__all__ = ["Rules", "Term", "Unless", "any_of", "load_rules"]

SCALES = ("score", "va", "chads2", "has_bled")
NO_FIELD_NEEDS = (
    *("past_bleeding", "anaemia", "liver_disease", "renal_replacement", "reflux", "thrombophilia", "sleep_apnoea"),
    *("hypertrophic_cardiomyopathy", "cardiac_amyloidosis", "coronary_event", "ablation", "echocardiogram"),
    *("smoking", "alcohol", "alcohol_excess", "obesity", "exercise", "blood_pressure"),
    *("calcium_blocker", "ace_inhibitor", "arb", "arni", "diuretic", "aldosterone_antagonist", "nitrate", "statin"),
    *("other_lipid_lowering", "glp1_agonist", "sglt2_inhibitor", "thyroid_hormone"),
)
TESTS_IN_FIELDS = ("lvef", "la_size", "creatinine", "egfr", "hba1c", "weight_kg")
ON_PRESENCE = ("ignore", "negation", "negation_list", "answer_no_after", "doubt", "doubt_after", "doubt_far_after")


@cache
def listed(name: str) -> list[dict[str, str]]:
    with list_path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def lab_tests() -> list[str]:
    return [lab["test"] for lab in listed("labs")]


def outside_fields() -> list[str]:
    return [*NO_FIELD_NEEDS, *(test for test in lab_tests() if test not in TESTS_IN_FIELDS)]


@dataclass(frozen=True)
class Rules:
    language: str
    library: Library
    files: tuple[RuleFile, ...]
    own_rules: Path | None = None
    additions: tuple[Callable[["Rules"], RuleFile], ...] = ()
    fields_only: bool = False  # No mentions are reported, so those that no field needs are not read.

    @cached_property
    def skipped(self) -> list[str]:
        """Their terms still hide the cues inside them, and a test or a drug still ends another's text."""
        return outside_fields() if self.fields_only else []

    def adding(self, addition: Callable[["Rules"], RuleFile]) -> "Rules":
        """These rules and what `addition` makes of them, as it will of those of any other language."""
        return replace(self, files=(*self.files, addition(self)), additions=(*self.additions, addition))

    def in_language(self, language: str) -> "Rules":
        if language not in self.translations:
            rules = reduce(Rules.adding, self.additions, load_rules(language, self.own_rules))
            self.translations[language] = replace(rules, fields_only=True) if self.fields_only else rules
        return self.translations[language]

    @cached_property
    def translations(self) -> dict[str, "Rules"]:
        return {self.language: self}

    @cached_property
    def mixtures(self) -> dict[tuple[str, ...], "Rules"]:
        """These rules joined with those of other languages, kept for the next batch."""
        return {}

    def extended(self, terms: Iterable[Term] = (), unless: Iterable[Unless] = ()) -> "Rules":
        """These rules and further concepts. A new concept never hides a mention of another."""
        more = RuleFile(terms=list(terms), unless=list(unless))
        return self.adding(lambda _: more)

    def also_reading(self, names: Iterable[str], library: Library | None = None) -> "Rules":
        """These rules, and concepts that the night does not report. A new concept never hides a mention of another."""
        library, reported = library or self.library, {*nightly_concepts(self.library), *self.library.drugs}
        more = [name for name in dict.fromkeys(names) if name in library.concepts and name not in reported]
        return self.adding(lambda rules: concept_rules(library, more, rules.language))

    def match(self, sentences: pl.DataFrame) -> Matches:
        return self.search.match(sentences)

    def words(self, *names: WordList) -> str:
        """A pattern for any word of these lists."""
        if names not in self.word_patterns:
            lists = (file.words.get(name, ()) for name in names for file in self.files)
            self.word_patterns[names] = for_folded_text(any_of(chain.from_iterable(lists)))
        return self.word_patterns[names]

    @cached_property
    def word_patterns(self) -> dict[tuple[WordList, ...], str]:
        return {}

    def counted(self, name: WordList, first: int) -> dict[str, int]:
        """Number words, which a rule file lists in order."""
        lists = (file.words.get(name, ()) for file in self.files)
        return {fold_rule(word): number for words in lists for number, word in enumerate(words, first)}

    @cached_property
    def terms(self) -> list[Term]:
        return [term for file in self.files for term in file.terms]

    @cached_property
    def unless(self) -> list[Unless]:
        return [rule for file in self.files for rule in file.unless]

    @cached_property
    def demands(self) -> tuple[Guard, Guard]:
        return demands_of(self.terms)

    @cached_property
    def bars(self) -> tuple[Guard, Guard]:
        return bars_of(self.terms, self.unless)

    @cached_property
    def headings(self) -> dict[str, str]:
        lists = (item for file in self.files for item in file.headings.items())
        return {" ".join(words): section for section, phrases in lists for words in wordings(phrases)}

    @cached_property
    def cues(self) -> dict[Words, frozenset[Role]]:
        roles: dict[Words, frozenset[Role]] = {}
        for role, phrases in (item for file in self.files for item in file.cues.items()):
            listed = dict.fromkeys(wordings(phrases), frozenset([role]))
            roles |= listed | {words: roles[words] | {role} for words in listed.keys() & roles.keys()}
        others = {other: each for words, each in roles.items() for other in respelled(words, self.other_spellings)}
        return with_verdicts(others | roles)

    @cached_property
    def conjunctions(self) -> str:
        """A pattern for `and`."""
        phrases = dict.fromkeys(wordings(phrase for file in self.files for phrase in file.cues.get("and", ())))
        return any_of(words[0] for words in phrases if len(words) == 1 and words[0].isalpha())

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
        shipped, others = shipped_rules(self.language), defaultdict(list)
        usual = usual_words(sorted(self.phrase_words - shipped.phrase_words), self.spellings)
        for spelling, word in (usual | usual_words(sorted(shipped.phrase_words), shipped.spellings)).items():
            others[word].append(spelling)
        return dict(others)

    @cached_property
    def term_wordings(self) -> dict[Words, bool]:
        """With whether one is needed: if not, its sentence is not read for its sake."""
        skipped = set(self.skipped) - set(self.library.drug_classes)  # Any drug ends the line of the one before it.
        needed = {words: True for words, concept, term in self.meanings if term is not None and concept not in skipped}
        return {words: False for words, _, _ in self.meanings} | needed

    @cached_property
    def search(self) -> Search:
        looks_back = {words: not roles.isdisjoint(LOOKING_BACK) for words, roles in self.cues.items()}
        return Search(self.term_wordings, looks_back, self.spellings)

    @cached_property
    def cue_table(self) -> CueTable:
        return cue_table(self.cues, self.search)

    @cached_property
    def term_table(self) -> pl.DataFrame:
        """Of overlapping terms with the same `rivals`, the first and longest wins."""
        measures, numbers = {*lab_tests(), *SCALES}, dict(zip(self.term_wordings, count(1)))
        words, concepts, terms = zip(*self.meanings, strict=True)
        groups: dict[str, int] = {}
        rivals = [groups.setdefault("" if concept in measures else concept, len(groups)) for concept in concepts]
        columns = {"wording": list(map(numbers.get, words)), "term": terms, "rivals": rivals}
        table = pl.DataFrame(columns, {"wording": pl.UInt32, "term": pl.UInt32, "rivals": pl.Int64})
        return table.unique(maintain_order=True).sort("wording", maintain_order=True)


def with_verdicts(cues: dict[Words, frozenset[Role]]) -> dict[Words, frozenset[Role]]:
    """A longer cue hides those inside it, but `has been ruled out`, listed for a drug, still rules out a condition."""
    verdicts = {words for words, roles in cues.items() if "negation_after" in roles}
    endings = {words[-1] for words in verdicts}
    longer = (words for words, roles in cues.items() if words[-1] in endings and roles.isdisjoint(ON_PRESENCE))
    inheriting = (words for words in longer if any(words[at:] in verdicts for at in range(1, len(words))))
    return cues | {words: cues[words] | {"negation_after"} for words in inheriting}


def wordings(phrases: Iterable[str]) -> Iterator[Words]:
    return chain.from_iterable(map(expand, phrases))


def nightly_rules(library: Library, language: str) -> Rules:
    labs = [Term(concept=lab["test"], phrases=lab["names"].split("|")) for lab in listed("labs")]
    texts = (path.read_text(encoding="utf-8") for path in rule_files(language))
    files = (RuleFile.model_validate(tomllib.loads(text), context=SHIPPED) for text in texts)
    concepts = concept_rules(library, nightly_concepts(library), language)
    return Rules(language, library, (RuleFile(terms=labs), concepts, *files))


@cache
def shipped_rules(language: str) -> Rules:
    return nightly_rules(shipped_library(), language)


def load_rules(language: str, own_rules: Path | None = None) -> Rules:
    """`language` is that of a text that does not show its own.

    `own_rules` is a folder, which need not exist. Its concepts.toml and LANGUAGE.toml add to the shipped rules.
    """
    if language not in LANGUAGES:
        raise UserError(f"There are no rules for the language {language!r}. Choose from {', '.join(LANGUAGES)}.")
    library = load_library(own_rules)
    rules = shipped_rules(language) if library is shipped_library() else nightly_rules(library, language)
    for path in rule_files(language, own_rules)[len(rule_files(language)) :]:
        own = read_rule_file(path)
        rules = replace(rules, files=(*rules.files, own))
        named = {kind.concept for kind in own.kinds}.union(*(rule.concepts for rule in own.unless))
        if unknown := named - {term.concept for term in rules.terms}:
            raise UserError(f"{path}: no term has the concept {min(unknown)!r}. docs/concepts.md says where they are.")
    return replace(rules, own_rules=own_rules) if own_rules and own_rules.is_dir() else rules
