"""A night's work on the mart: the changed patients' findings, then their answers, then the summaries of all."""

from collections.abc import Callable, Mapping, Sequence

import polars as pl

from etl.mart.build import kept, mart_tables, slices_needed
from etl.mart.narrowing import narrowed
from etl.mart.own_indicators import OwnIndicator, own_answers
from etl.mart.scope import Scope
from etl.mart.steps import all_steps, outside_inputs
from etl.store.rebuilds import append_runs, record_build

# These follow from a patient's letters, which stand for them.
READ = ("readings", "letter_findings", "predictions")
# Built last, as an own indicator may compare patients. Till then, they tell last night's answers.
ANSWERS = ("qi_stays", "cohort")

Read = Callable[[str], Mapping[str, pl.DataFrame]]  # From a table of letters to what is READ in them.


def update_mart(scope: Scope, run_id: int, read: Read, own: Sequence[OwnIndicator]) -> None:
    """After `prepare`, with `decisions`, `audited_stays` and the versions that stay_inputs.sql names."""
    night = scope.night
    update_findings(scope, read)
    night.give(own_answers=own_answers(night, own))
    update_answers(scope)
    night.build(*kept("private", "published"))
    record_build(night.con, run_id, None if scope.everyone else "changed_stays")


def update_findings(scope: Scope, read: Read) -> None:
    per_patient = [name for name in kept("private", "published") if all_steps()[name].is_per_patient]
    inputs = [name for name in outside_inputs(per_patient) if name not in (*READ, "own_answers")]
    scope.widen("findings", [*inputs, "audited_stays"])  # An audited patient's letters are read in full.
    targets = [name for name in per_patient if name not in ANSWERS]
    with narrowed(scope, targets) as runner:
        runner.give(**read(runner.table("core.notes")))
        runner.slices = slices_needed(runner)
        runner.build(*targets)


def update_answers(scope: Scope) -> None:
    """And the account of those that changed. That is history, which no later run can make again."""
    con = scope.con
    scope.widen("answers", ["own_answers", "headline_populations"])
    has_answers = "qi_stays" in mart_tables(con)
    with narrowed(scope, [*ANSWERS, "new_changes"]) as runner:
        if has_answers:
            runner.build("previous_answers")
        runner.build(*ANSWERS)
        if has_answers:
            runner.build("new_changes")
            con.execute("INSERT INTO state.qi_changes BY NAME FROM new_changes")
    con.execute(f"""
        DELETE FROM state.stay_inputs WHERE {scope.theirs};
        INSERT INTO state.stay_inputs BY NAME FROM mart.stay_inputs WHERE {scope.theirs}
    """)
    if scope.everyone:
        con.execute("CREATE OR REPLACE TABLE mart.qi_changes AS FROM state.qi_changes ORDER BY ALL")
    else:
        append_runs(con, "mart.qi_changes", "state.qi_changes")
