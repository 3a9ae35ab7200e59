"""Building per-patient steps from the changed patients' rows alone, and merging the results into the mart."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from etl.mart.runner import Runner
from etl.mart.scope import OF_CHANGED_PATIENTS, OF_CHANGED_STAYS, Scope, facts, quoted, with_owner
from etl.mart.steps import Step, all_steps, outside_inputs
from etl.store.rebuilds import merge_rows
from etl.store.warehouse import scalar


@contextmanager
def narrowed(scope: Scope, targets: Collection[str]) -> Iterator[Runner]:
    """A runner for these per-patient steps. When it is done, the mart has what it made."""
    night, con = scope.night, scope.con
    if scope.everyone:
        yield night
        return
    night.build(*(name for name in outside_inputs(targets, night.built) if name in all_steps()))
    runner = NarrowRunner(scope)
    yield runner
    for name, step in runner.made.items():
        if step.is_in_mart:
            theirs = OF_CHANGED_PATIENTS if "patient_id" in con.sql(f"FROM {name}").columns else OF_CHANGED_STAYS
            merge_rows(con, f"mart.{name}", theirs, f"temp.{name}", runner.run_id if step.kept == "published" else None)
            night.built.add(name)
            scope.narrowed[name] = f"narrow_{name}"
            con.execute(f"ALTER TABLE temp.{name} RENAME TO narrow_{name}")
        else:
            con.execute(f"DROP {'VIEW' if step.kept == 'view' else 'TABLE'} temp.{name}")
    for name in runner.given:
        con.unregister(name)


class NarrowRunner(Runner):
    """Its tables are temporary, and hide the mart's of the same names."""

    def __init__(self, scope: Scope) -> None:
        self.con, self.built, self.slices, self.narrowed = scope.con, set(scope.night.built), 1, scope.narrowed
        self.made: dict[str, Step] = {}
        self.given: list[str] = []
        self.run_id = scalar(self.con, "SELECT getvariable('run_id')")

    def give(self, **frames: pl.DataFrame) -> None:
        super().give(**frames)
        self.given += frames

    def table(self, name: str) -> str:
        """Of an input: the changed patients' rows, or all where its rows are no patient's."""
        if name not in self.narrowed:
            columns, self.narrowed[name] = facts(self.con, name), name
            if {"stay_id", "patient_id"} & set(columns):
                self.narrowed[name] = f"narrow_{name.replace('.', '_')}"
                self.con.execute(
                    f"CREATE OR REPLACE TEMP TABLE {self.narrowed[name]} AS "
                    f"SELECT {', '.join(map(quoted, columns))} FROM ({their_rows(name, columns)})"
                )
        return self.narrowed[name]

    def place(self, name: str, step: Step) -> str:
        return f"TEMP {'VIEW' if step.kept == 'view' else 'TABLE'} {name}"

    def create(self, name: str, step: Step) -> None:
        query = step.query
        for each in step.inputs:
            if each in self.made or each.startswith("list_") or (table := self.table(each)) == each:
                continue
            if "." in each:
                query = re.sub(rf"\b{re.escape(each)}\b", table, query)
            else:
                query = f"WITH {each} AS NOT MATERIALIZED (FROM {table}) FROM ({query})"
        super().create(name, replace(step, query=query))
        self.made[name] = step


def their_rows(table: str, columns: list[str]) -> str:
    if "patient_id" not in columns:
        return f"FROM {table} WHERE {OF_CHANGED_STAYS}"
    named = f"FROM {table} WHERE {OF_CHANGED_PATIENTS}" + f" OR {OF_CHANGED_STAYS}" * ("stay_id" in columns)
    return f"FROM ({with_owner(f'({named})', columns)}) WHERE (source, owner) IN (FROM changed_patients)"
