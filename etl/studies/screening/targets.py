"""What a name in a criteria file stands for, and in which kinds of record it can be found."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from etl.concepts.library import Library, load_library
from etl.concepts.schema import Wording
from etl.studies.screening.criteria_file import CriteriaFile
from etl.text.rules import Rules, lab_tests, load_rules
from etl.text.version import LANGUAGES

AnyWording = TypeVar("AnyWording", bound=Wording)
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


@dataclass(frozen=True)
class Vocabulary:
    file: CriteriaFile
    own_rules: Path | None

    @cached_property
    def library(self) -> Library:
        def in_its_language(wording: AnyWording) -> AnyWording:
            return wording.model_copy(update={"language": wording.language or self.file.language})

        own = {
            OWN + name: in_its_language(concept).model_copy(update={"also": list(map(in_its_language, concept.also))})
            for name, concept in self.file.concepts.items()
        }
        return load_library(self.own_rules).with_concepts(own)

    @cached_property
    def targets(self) -> dict[str, Target]:
        """A file's own concept takes the place of a built-in one."""
        library = self.library
        terms = {language: self.rules(language, library.concepts).terms for language in LANGUAGES}
        read = {language: {*STATED_ONCE, *(term.concept for term in terms[language])} for language in LANGUAGES}
        values = {*VALUES, *lab_tests(), *(term.concept for each in terms.values() for term in each if term.number)}
        loaded_as = OF_THE_STAY | dict.fromkeys(library.drug_classes, "medication") | dict.fromkeys(lab_tests(), "lab")

        def target(name: str, drug: str | None = None) -> Target:
            known = name in library.concepts
            concepts = (
                (name, *(each for each in library.family(name)[1:] if each in library.drug_classes))
                if known
                else (name,)
            )
            return Target(
                concepts,
                frozenset(language for language in read if read[language].intersection(concepts)),
                frozenset(
                    [*(library.code_systems(name) if known else ()), *filter(None, map(loaded_as.get, concepts))]
                ),
                drug,
                is_value=name in values,
            )

        names = sorted({*library.concepts, *loaded_as}.union(*read.values()), key=lambda name: OWN in name)
        drugs = {drug: target(group, drug) for drug, group in library.drugs.items() if drug != group}
        return drugs | {name.removeprefix(OWN): target(name) for name in names if name not in drugs}

    def rules(self, language: str, concepts: Iterable[str]) -> Rules:
        return load_rules(language, self.own_rules).also_reading(concepts, self.library)
