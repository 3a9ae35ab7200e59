"""What a name in a criteria file stands for, and in which kinds of record it can be found."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from etl.concepts.library import load_library
from etl.criteria.criteria_file import CriteriaFile, Wording
from etl.text.extraction.drugs import ORAL_ANTICOAGULANTS, drug_classes
from etl.text.rules import Rules, Term, lab_tests, load_rules
from etl.text.version import LANGUAGES

OWN = "own:"  # Keeps a file's concepts apart from the reader's, which may have the same names.
STATED_ONCE = ("age", "sex", "score", "stated_va", "has_bled")  # The reader gives one of each for a note.
OF_THE_STAY = {"age": "stay", "sex": "stay", "af": "af_label", "computed_score": "stay", "computed_va": "stay"}
VALUES = ("age", "score", "stated_va", "has_bled", "computed_score", "computed_va")


@dataclass(frozen=True)
class Target:
    """The kinds of record for notes are their languages."""

    concepts: tuple[str, ...]
    languages: frozenset[str]
    coded_kinds: frozenset[str]
    drug: str | None = None
    is_value: bool = False
    prefixes: Mapping[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Vocabulary:
    file: CriteriaFile
    own_rules: Path | None

    @cached_property
    def targets(self) -> dict[str, Target]:
        """A file's own concept takes the place of a built-in one."""
        return self.built_in() | {
            name: Target(
                (OWN + name,),
                frozenset(each for wording in concept.wordings for each in self.languages_of(wording)),
                frozenset(concept.codes),
                is_value=any(wording.number for wording in concept.wordings),
                prefixes=concept.codes,
            )
            for name, concept in self.file.concepts.items()
        }

    def built_in(self) -> dict[str, Target]:
        library = load_library(self.own_rules)
        codes = {name: found for name in library.nightly if (found := library.codes(name))}
        read = {
            language: {*STATED_ONCE, *(term.concept for term in load_rules(language, self.own_rules).terms)}
            for language in LANGUAGES
        }
        loaded_as = OF_THE_STAY | dict.fromkeys(drug_classes(), "medication") | dict.fromkeys(lab_tests(), "lab")

        def target(name: str, drug: str | None = None) -> Target:
            return Target(
                ORAL_ANTICOAGULANTS if name == "anticoagulant" else (name,),
                frozenset(language for language in read if name in read[language]),
                frozenset([*codes.get(name, ()), *filter(None, [loaded_as.get(name)])]),
                drug,
                is_value=name in (*VALUES, *lab_tests()),
                prefixes=codes.get(name, {}),
            )

        drugs = {drug: target(group, drug) for drug, group in library.drugs.items()}
        return drugs | {name: target(name) for name in sorted({*codes, *loaded_as}.union(*read.values()))}

    def languages_of(self, wording: Wording) -> tuple[str, ...]:
        language = wording.language or self.file.language
        return (language,) if language else LANGUAGES

    def rules(self, language: str) -> Rules:
        return load_rules(language, self.own_rules).extended(self.terms(language))

    def terms(self, language: str) -> Iterator[Term]:
        for name, concept in self.file.concepts.items():
            for wording in (each for each in concept.wordings if language in self.languages_of(each)):
                guards = wording.model_dump(include=set(Wording.model_fields) & set(Term.model_fields))
                for phrases, capitals in ((wording.words, False), (wording.abbreviations, True)):
                    if phrases:
                        yield Term.model_construct(concept=OWN + name, phrases=phrases, capitals=capitals, **guards)
