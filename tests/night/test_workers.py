"""Many batches are read in a process for each core."""

import os
import pickle
import time
from functools import partial

import pytest

from etl import budget, compute
from etl.errors import UserError
from etl.store import letters
from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import write_export
from etl.workers import in_processes, worker
from tests.support import configure_export, results


def test_processes_give_the_results_of_threads(afqi_at, tmp_path, monkeypatch):
    write_export(make_hospital(40, "nl", seed=3), tmp_path / "export.csv")
    for name in ("threads", "processes"):
        configure_export(tmp_path / name, tmp_path / "export.csv")
    afqi_at(tmp_path / "threads", "run")
    monkeypatch.setattr(budget, "machine", lambda: (16 * budget.GB, 2))
    monkeypatch.setattr(letters, "PART_LETTERS", 10)
    monkeypatch.setattr(compute, "PARTS_WORTH_PROCESSES", 1)
    monkeypatch.delattr(compute, "in_threads")
    afqi_at(tmp_path / "processes", "run")
    assert results(tmp_path / "processes") == results(tmp_path / "threads")


def test_what_a_worker_prints_is_dropped(capfd):
    assert len(list(in_processes(2, ["SECRET"] * 3, partial(print, flush=True)))) == 3
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("work", "part", "cause"),
    [(int, "SECRET", "ValueError"), (os._exit, 9, "was stopped"), (memoryview, b"SECRET", "was stopped")],
)
def test_a_failure_is_told_without_its_own_words(work, part, cause):
    with pytest.raises(UserError, match=cause) as caught:
        list(in_processes(2, [part] * 3, work))
    assert "SECRET" not in str(caught.value)


def test_a_busy_worker_ends_with_its_run():
    with worker(time.sleep) as process:
        pickle.dump(600, process.stdin)
        process.stdin.close()  # As the system does for a killed run.
        assert process.wait(60) == 0
