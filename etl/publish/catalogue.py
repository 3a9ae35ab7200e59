"""The keys and comments of the published tables, from tables.toml."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Description:
    about: str | None = None
    key: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)

    def comment(self, column: str) -> str | None:
        return self.columns.get(column) or catalogue()["shared"].get(column)


@cache
def catalogue() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("tables.toml").read_text(encoding="utf-8"))


def description_of(table: str) -> Description:
    return Description(**catalogue()["tables"].get(table, {}))
