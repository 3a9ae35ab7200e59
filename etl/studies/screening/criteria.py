"""Reading a criteria file, and refusing one that cannot mean what its writer intended."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from etl.concepts.checks import read_toml
from etl.concepts.schema import Concept
from etl.errors import UserError
from etl.studies.screening.criteria_file import CriteriaFile, Test
from etl.studies.screening.targets import Target, Vocabulary

SHIPPED = Path(__file__).with_name("shipped")
HELP = "docs/screening.md shows the format."


@dataclass(frozen=True)
class Criteria:
    name: str
    file: CriteriaFile
    vocabulary: Vocabulary

    def tests(self) -> Iterator[Test]:
        return (test for criterion in self.file.criteria.values() for test in criterion.walk())

    def targets(self, tests: Iterable[Test]) -> list[Target]:
        return [self.vocabulary.targets[name] for test in tests for name in test.names]

    def concepts(self, tests: Iterable[Test]) -> list[str]:
        return sorted({concept for target in self.targets(tests) for concept in target.concepts})

    def without_words(self, language: str) -> str:
        """The concepts that have words only in other languages."""
        targets = {name: self.vocabulary.targets[name] for test in self.tests() for name in test.names}
        return ", ".join(name for name, each in targets.items() if each.languages and language not in each.languages)


def load_criteria(given: str, own_rules: Path | None = None) -> Criteria:
    """`given` is a file, or the name of a shipped one."""
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    path = shipped.get(given, Path(given))
    if not path.is_file():
        raise UserError(f"{given}: no such criteria file. Name a TOML file, or one of: {', '.join(shipped)}.")
    file = read_toml(path, TypeAdapter(CriteriaFile), HELP, describe)
    criteria = Criteria(path.stem, file, Vocabulary(file, own_rules))
    if faults := [*unknown_names(criteria), *circles(file)]:
        raise UserError("\n".join([*(f"{path}, {fault}." for fault in faults), HELP]))
    return criteria


def describe(fault: Any) -> str:
    steps = [str(step + 1) if isinstance(step, int) else step for step in fault["loc"] if step != "[key]"]
    if steps == ["criteria"]:
        return "criteria: the file needs at least one table such as [criteria.NAME]"
    place = " ".join([{"criteria": "criterion", "concepts": "concept"}.get(steps[0], steps[0]), *steps[1:]])
    if fault["type"] != "extra_forbidden":
        return f"{place}: {fault['msg'].removeprefix('Value error, ')}"
    keys = {"criteria": Test.model_fields, "concepts": Concept.model_fields}.get(steps[0], CriteriaFile.model_fields)
    return f"{place}: unknown key{suggestion(steps[-1], keys)}"


def suggestion(name: str, known: Iterable[str]) -> str:
    return "".join(f"; perhaps `{match}`" for match in get_close_matches(name.lower(), list(known), n=1))


def unknown_names(criteria: Criteria) -> Iterator[str]:
    targets = criteria.vocabulary.targets
    values = [name for name, target in targets.items() if target.is_value]
    for place, criterion in criteria.file.criteria.items():
        for test in criterion.walk():
            for name in (name for name in test.concept if name not in targets):
                yield f"criterion {place}: no concept `{name}`{suggestion(name, targets)}. Add [concepts.{name}]"
            if test.value and test.value not in values:
                yield f"criterion {place}: no value `{test.value}`. Choose from {', '.join(values)}"
            if test.criterion is not None and test.criterion not in criteria.file.criteria:
                yield f"criterion {place}: no criterion `{test.criterion}` in this file"
            found = [targets[name] for name in test.concept if name in targets]
            if test.different > 1 and any(target.coded_kinds != {"medication"} for target in found):
                yield f"criterion {place}: `different` counts drugs. For other concepts, use `at_least` with `of`"
            if test.records == "coded" and found and not any(target.coded_kinds for target in found):
                yield f"criterion {place}: it reads coded records, but its concept has no codes"


def circles(file: CriteriaFile) -> Iterator[str]:
    needs = {name: [test.criterion for test in top.walk() if test.criterion] for name, top in file.criteria.items()}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        circle = error.args[1]
        yield f"criterion {circle[0]}: it depends on itself ({' > '.join(circle)})"
