import pytest

from etl import budget
from etl.budget import GB, Budget
from etl.settings import Compute
from etl.store.warehouse import connect, scalar


@pytest.mark.parametrize(
    ("gigabytes", "cores", "settings", "for_duckdb", "cores_used"),
    [
        (4, 8, {}, 1.5, 2),
        (16, 2, {}, 2, 2),
        (16, 32, {}, 4, 7),
        (512, 64, {}, 9, 16),
        (512, 64, {"memory": "6GB"}, 3, 5),
        (512, 64, {"memory": "1000 mb"}, 0.5, 1),
        (16, 4, {"memory_limit": "12GB"}, 12, 4),
        (512, 64, {"memory": "6GB", "memory_limit": "4GB"}, 4, 3),
    ],
)
def test_memory_is_shared_out(monkeypatch, gigabytes, cores, settings, for_duckdb, cores_used):
    monkeypatch.setattr(budget, "machine", lambda: (gigabytes * GB, cores))
    assert Budget.of(Compute(**settings)) == Budget(for_duckdb * GB, cores_used)


@pytest.mark.parametrize(("cores", "used", "parts"), [(2, 0, 2), (2, 1.5, 1.5), (8, 1, 1.25), (2, 3, 1)])
def test_batches_grow_by_what_duckdb_leaves(cores, used, parts):
    assert Budget(2 * GB, cores).parts_a_batch(used * GB) == parts


def test_duckdb_keeps_to_its_share():
    with connect(compute=Compute(memory="2GiB")) as con:
        assert scalar(con, "SELECT current_setting('memory_limit')") == "1.0 GiB"
        assert scalar(con, "SELECT current_setting('threads')") == 1
