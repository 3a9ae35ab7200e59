"""A step is one SELECT in `sql/`, named for its table, whose header declares its `inputs` and `columns`."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter

import sql

FOLDERS = ("inputs", "findings", "indicators", "summaries", "validation", "studies")
PER_PATIENT = ("findings", "indicators")  # These steps combine the rows of one patient only.
DECLARATION = re.compile(r"^-- (inputs|columns|kept): (.*(?:\n--   .*)*)", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    query: str
    inputs: tuple[str, ...]  # Steps, given frames, `list_NAME` for a list, and `SCHEMA.NAME` for a stored table.
    columns: tuple[str, ...]  # A first `*` stands for those that it passes on.
    kept: str = "scratch"  # Or `view`; or, in the mart, `private` or `published`.
    is_per_patient: bool = False

    @property
    def is_in_mart(self) -> bool:
        return self.kept in ("private", "published")

    @property
    def is_sliced(self) -> bool:
        """DuckDB cannot spill the lists of a GROUP BY to disk, so such a step takes its patients a slice at a time.

        A view that does so may be read only by such a step.
        """
        return "in_slice(" in self.query and self.kept != "view"


def parse_step(query: str, is_per_patient: bool = False) -> Step:
    header = {key: tuple(re.findall(r"[\w.*]+", names)) for key, names in DECLARATION.findall(query)}
    [kept] = header.get("kept", [Step.kept])
    return Step(query, header.get("inputs", ()), header.get("columns", ()), kept, is_per_patient)


@cache
def all_steps() -> dict[str, Step]:
    files = [file for folder in FOLDERS for file in sorted((sql.FOLDER / folder).glob("*.sql"))]
    steps = {file.stem: parse_step(file.read_text(encoding="utf-8"), file.parent.name in PER_PATIENT) for file in files}
    names = indicator_names()
    answers = "\nUNION ALL BY NAME\n".join(f"SELECT '{name}' AS indicator, * FROM {name}" for name in names)
    return steps | {"indicator_answers": Step(answers, tuple(names), ("*",), "view", is_per_patient=True)}


def indicator_names() -> list[str]:
    return sql.read_list("indicators")["indicator"].to_list()


def lineage(targets: Iterable[str], known: Collection[str] = ()) -> list[str]:
    """The targets and all that they need, each after its inputs. What is `known` needs nothing."""
    steps, waiting, graph = all_steps(), list(targets), dict[str, tuple[str, ...]]()
    while waiting:
        if (name := waiting.pop()) not in graph:
            graph[name] = steps[name].inputs if name in steps and name not in known else ()
            waiting += graph[name]
    return list(TopologicalSorter(graph).static_order())


def outside_inputs(targets: Iterable[str], known: Collection[str] = ()) -> list[str]:
    """What these per-patient steps, and those before them, read from anything but each other. Lists are left out."""
    others = {name for name, step in all_steps().items() if not step.is_per_patient}
    own = all_steps().keys() - others - set(known)
    return [name for name in lineage(targets, {*others, *known}) if name not in own and not name.startswith("list_")]
