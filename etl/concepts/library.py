"""The shipped concepts and a hospital's own, and how they are related."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from pydantic import TypeAdapter

from etl.concepts.checks import SHIPPED, read_toml
from etl.concepts.schema import CODE_SYSTEMS, Concept, ConceptFile
from etl.errors import UserError

FOLDER = Path(__file__).parent
OWN_FILE = "concepts.toml"
HELP = "docs/concepts.md shows the format."
FILE = TypeAdapter(ConceptFile)


@dataclass(frozen=True)
class Library:
    concepts: Mapping[str, Concept]
    nightly: tuple[str, ...]  # The others are looked for only by a study that names them.

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {name: [] for name in self.concepts}
        for name, concept in self.concepts.items():
            for parent in dict.fromkeys(concept.parent):
                children[parent].append(name)
        return children

    @cached_property
    def drugs(self) -> dict[str, str]:
        """Each drug's class. One without a parent, such as digoxin, is its own."""
        return {name: [*concept.parent, name][0] for name, concept in self.concepts.items() if concept.atc}

    @cached_property
    def drug_classes(self) -> list[str]:
        """With the two that a letter may name without saying which kind."""
        return ["anticoagulant", "antiarrhythmic", *dict.fromkeys(self.drugs.values())]

    @cached_property
    def events(self) -> list[str]:
        return [name for name, concept in self.concepts.items() if concept.event]

    def family(self, name: str) -> list[str]:
        """A concept and all below it."""
        return list(dict.fromkeys([name, *(each for child in self.children[name] for each in self.family(child))]))

    def code_systems(self, name: str) -> set[str]:
        """Those in which a concept, or one below it, has codes."""
        return {each for member in self.family(name) for each in CODE_SYSTEMS if getattr(self.concepts[member], each)}

    def with_concepts(self, more: Mapping[str, Concept]) -> "Library":
        """A name that is known already gains what `more` gives it."""
        added = {
            name: self.concepts[name].joined(each) if name in self.concepts else each for name, each in more.items()
        }
        return Library({**self.concepts, **added}, tuple(dict.fromkeys([*self.nightly, *more])))

    def faults(self) -> Iterator[str]:
        for name, concept in self.concepts.items():
            yield from (f"{name}: no concept `{each}`" for each in concept.parent if each not in self.concepts)
        try:
            TopologicalSorter({name: concept.parent for name, concept in self.concepts.items()}).prepare()
        except CycleError as error:
            yield f"{error.args[1][0]}: it is its own ancestor ({' > '.join(error.args[1])})"


def shipped_concepts(folder: str) -> dict[str, Concept]:
    files = (tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted((FOLDER / folder).rglob("*.toml")))
    return {name: each for file in files for name, each in FILE.validate_python(file, context=SHIPPED).items()}


@cache
def shipped_library() -> Library:
    nightly = shipped_concepts("nightly")
    return Library(nightly | shipped_concepts("on_demand"), tuple(nightly))


def load_library(own_rules: Path | None = None) -> Library:
    """`own_rules` is a folder, which need not exist. concepts.toml in it adds to the shipped concepts."""
    if own_rules is None or not (path := own_rules / OWN_FILE).is_file():
        return shipped_library()
    library = shipped_library().with_concepts(read_toml(path, FILE, HELP))
    if fault := next(library.faults(), None):
        raise UserError(f"{path}, {fault}. {HELP}")
    return library
