"""The one runner of steps: for the night, the audit's replay and the studies."""

from collections.abc import Mapping

import polars as pl

import sql
from etl.mart.steps import Step, all_steps, lineage
from etl.store.warehouse import Connection, set_variables


class Runner:
    """Builds each step once. A `given` frame takes the place of the step or list of that name."""

    def __init__(self, con: Connection, given: Mapping[str, pl.DataFrame] | None = None, **variables: object) -> None:
        self.con, self.built, self.slices = con, set[str](), 1
        set_variables(con, **variables)
        con.execute(sql.query("macros"))
        self.give(**given or {})

    def give(self, **frames: pl.DataFrame) -> None:
        for name, rows in frames.items():
            self.con.register(name, rows.to_arrow())
            self.built.add(name)

    def build(self, *targets: str) -> None:
        for name in lineage(targets, self.built):
            if name in self.built or "." in name:
                continue
            if name.startswith("list_"):
                self.give(**{name: sql.read_list(name.removeprefix("list_"))})
            else:
                self.create(name, all_steps()[name])

    def frame(self, name: str) -> pl.DataFrame:
        self.build(name)
        return self.con.sql(f"FROM {name}").pl()

    def table(self, name: str) -> str:
        """Where this runner's steps find an input."""
        return name

    def place(self, name: str, step: Step) -> str:
        return f"TABLE mart.{name}" if step.is_in_mart else f"TEMP {'VIEW' if step.kept == 'view' else 'TABLE'} {name}"

    def create(self, name: str, step: Step) -> None:
        query, declared, table = step.query, list(step.columns), self.place(name, step)
        if step.kept == "published":
            query = f"SELECT *, getvariable('run_id')::INTEGER AS run_id FROM ({query})"
            declared.append("run_id")
        for at in range(self.slices if step.is_sliced else 1):
            if step.is_sliced:
                set_variables(self.con, slice=at, slices=self.slices)
            self.con.execute(f"INSERT INTO {name} {query}" if at else f"CREATE OR REPLACE {table} AS {query}")
        made = self.con.sql(f"FROM {name}").columns
        if declared not in (made, ["*", *made[len(made) - len(declared) + 1 :]]):
            raise ValueError(f"{name}.sql declares other columns than it makes: {', '.join(made)}")
        self.built.add(name)
