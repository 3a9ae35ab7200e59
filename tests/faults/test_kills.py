"""Whenever a run dies, readers see whole tables, and the next run gives what a fresh one would."""

import json
import random
import shutil
import time

import pytest

from etl.store.reviews import Reviews
from etl.workspace import Workspace
from tests.faults import children
from tests.support import configure_export, letters, published, results, write_rows


def finish(processes, target, *arguments):
    process = processes.Process(target=target, args=arguments)
    process.start()
    process.join()
    return process.exitcode


@pytest.mark.parametrize(
    "stage",
    [
        "jobs.night:load_source",
        "etl.store.cache.Cache:save",
        "jobs.night:check_results",
        "jobs.night:leave_status",  # Committed, and nothing else.
        "jobs.publishing:write_snapshot",
        "etl.publish.files:write_database",
        "jobs.publishing:publish_files",
    ],
)
def test_killed_after_each_stage(nights, processes, afqi, home, stage):
    nights.copy_to(home)
    assert finish(processes, children.run_and_die_after, home, stage) == children.KILLED
    nights.assert_whole(home)
    assert json.loads(afqi("status", "--json").stdout)["state"] == "interrupted"
    afqi("run")
    assert results(home) == nights.second
    assert list(home.rglob("*.unfinished*")) == []


def test_killed_at_random_moments(nights, processes, afqi, home, tmp_path):
    def child(workspace):
        started = processes.Event()
        return processes.Process(target=children.run, args=(workspace, started)), started

    nights.copy_to(tmp_path / "timed")
    seconds = children.seconds_to_finish(*child(tmp_path / "timed"))
    nights.copy_to(home)
    draw = random.Random(8)
    for moment in sorted(draw.uniform(0, seconds) for _ in range(3)):
        process, started = child(home)
        process.start()
        started.wait(60)
        time.sleep(moment)
        process.kill()
        process.join()
        nights.assert_whole(home)
    afqi("run")
    assert results(home) == nights.second


def test_a_killed_first_run_keeps_what_it_has_read(processes, afqi, home, tmp_path):
    configure_export(home, write_rows(tmp_path / "a.csv", letters(50)))
    assert finish(processes, children.first_run_that_dies_while_reading, home) == children.KILLED
    afqi("run")
    assert published(home, "runs").select("status", "notes_read").rows() == [("interrupted", None), ("done", 30)]


@pytest.mark.parametrize("stage", ["jobs.forget:add_forgotten", "jobs.erasing:erase_forgotten", "jobs.erasing:rewrite"])
def test_the_next_run_finishes_a_killed_forget(nights, processes, afqi, home, stage):
    nights.copy_to(home)
    afqi("run")
    shutil.copy(home / "warehouse.duckdb", home / ".warehouse.duckdb.1.unfinished")  # As an earlier kill left it.
    command = ("forget", "--source", "jessa", "--patient", "n1")
    assert finish(processes, children.run_and_die_after, home, stage, 1, command) == children.KILLED
    afqi("run")
    assert "n1" not in published(home, "cohort")["stay_id"]
    assert Reviews(Workspace(home)).decisions().is_empty() and not list(home.glob(".warehouse*"))


def test_two_runs_at_once(nights, processes, afqi, home):
    nights.copy_to(home)
    inside, release = processes.Event(), processes.Event()
    first = processes.Process(target=children.run_and_wait, args=(home, inside, release))
    first.start()
    try:
        assert inside.wait(60)
        afqi("run", exit_code=75)
        assert json.loads(afqi("status", "--json").stdout)["state"] == "running"
    finally:
        release.set()
        first.join()
    assert first.exitcode == 0 and results(home) == nights.second
