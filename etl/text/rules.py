"""A language's rule files and the concepts, merged into the tables that the reader works with."""

import csv
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from etl.concepts.checks import SHIPPED
from etl.concepts.library import Library, load_library, shipped_library
from etl.errors import UserError
from etl.text.concept_terms import concept_rules, nightly_concepts
from etl.text.folding import any_of, fold_rule, for_folded_text
from etl.text.matching.cues import CueTable
from etl.text.matching.guards import Guard, bars_of, demands_of
from etl.text.matching.lexicon import Lexicon
from etl.text.matching.phrases import wordings
from etl.text.matching.search import Matches
from etl.text.names import WordList
from etl.text.rule_file import RuleFile, Term, Unless, read_rule_file
from etl.text.version import LANGUAGES, rule_files
from sql import list_path

__all__ = ["NamedRules", "Rules", "Term", "Unless", "any_of", "load_rules"]

SCALES = ("score", "va", "chads2", "has_bled")
NO_FIELD_NEEDS = (
    *("past_bleeding", "anaemia", "liver_disease", "renal_replacement", "reflux", "thrombophilia", "sleep_apnoea"),
    *("hypertrophic_cardiomyopathy", "cardiac_amyloidosis", "coronary_event", "ablation", "echocardiogram"),
    *("smoking", "alcohol", "alcohol_excess", "obesity", "exercise", "blood_pressure"),
    *("calcium_blocker", "ace_inhibitor", "arb", "arni", "diuretic", "aldosterone_antagonist", "nitrate", "statin"),
    *("other_lipid_lowering", "glp1_agonist", "sglt2_inhibitor", "thyroid_hormone"),
)
TESTS_IN_FIELDS = ("lvef", "la_size", "creatinine", "egfr", "hba1c", "weight_kg")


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
        return self.lexicon.search.match(sentences, self.needed)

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
    def lexicon(self) -> Lexicon:
        """It is slow to build, so rules that add nothing to the shipped ones share theirs."""
        shipped, measures = shipped_rules(self.language), {*lab_tests(), *SCALES}
        if self is shipped:
            return Lexicon(self.files, measures)
        return shipped.lexicon if self.files is shipped.files else Lexicon(self.files, measures, shipped.lexicon)

    @cached_property
    def needed(self) -> np.ndarray:
        """Any drug is, as it ends the line of the one before it."""
        return self.lexicon.needed(set(self.skipped) - set(self.library.drug_classes))

    @property
    def terms(self) -> list[Term]:
        return self.lexicon.terms

    @cached_property
    def cue_table(self) -> CueTable:
        return self.lexicon.cue_table

    @cached_property
    def term_table(self) -> pl.DataFrame:
        return self.lexicon.term_table

    @cached_property
    def demands(self) -> tuple[Guard, Guard]:
        return demands_of(self.terms)

    @cached_property
    def bars(self) -> tuple[Guard, Guard]:
        return bars_of(self.terms, self.lexicon.unless)

    @cached_property
    def headings(self) -> dict[str, str]:
        lists = (item for file in self.files for item in file.headings.items())
        return {" ".join(words): section for section, phrases in lists for words in wordings(phrases)}

    @cached_property
    def conjunctions(self) -> str:
        """A pattern for `and`."""
        phrases = dict.fromkeys(wordings(phrase for file in self.files for phrase in file.cues.get("and", ())))
        return any_of(words[0] for words in phrases if len(words) == 1 and words[0].isalpha())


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


@dataclass(frozen=True)
class NamedRules:
    """Small enough to send to another process, which then loads them once."""

    language: str
    own_rules: Path | None
    fields_only: bool = False

    @cached_property
    def loaded(self) -> Rules:
        rules = load_rules(self.language, self.own_rules)
        return replace(rules, fields_only=True) if self.fields_only else rules
