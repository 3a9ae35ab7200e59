"""Keeping the account of changed answers. It is history, which no later run can make again."""

from collections.abc import Iterator
from contextlib import contextmanager

from etl.mart.build import mart_tables
from etl.mart.runner import Runner
from etl.store.warehouse import Connection, set_variables


@contextmanager
def recording_changes(con: Connection, **versions: object) -> Iterator[Runner]:
    """Around the build of the mart, with the runner that it gives. stay_inputs.sql names the `versions`."""
    night = Runner(con)
    if has_answers := "qi_stays" in mart_tables(con):
        night.build("previous_answers")
    yield night
    set_variables(con, **versions)
    night.build("stay_inputs")
    if has_answers:
        night.build("new_changes")
        con.execute("INSERT INTO state.qi_changes BY NAME FROM new_changes")
    con.execute("DELETE FROM state.stay_inputs; INSERT INTO state.stay_inputs BY NAME FROM temp.stay_inputs")
    con.execute("CREATE OR REPLACE TABLE mart.qi_changes AS FROM state.qi_changes ORDER BY ALL")
