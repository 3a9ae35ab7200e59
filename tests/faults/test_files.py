"""Full disks, files held open, and damaged files."""

import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner

import cli
from tests.support import results


@pytest.fixture
def small_disk(tmp_path):
    mounted = shutil.which("mount") and subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", tmp_path])
    if not mounted or mounted.returncode:
        pytest.skip("Mounting a small disk needs root on Linux.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.mark.parametrize("free_kilobytes", [0, 40, 300, 2000])
def test_a_full_disk(nights, afqi_at, small_disk, free_kilobytes):
    home, filler = small_disk / "home", small_disk / "filler"
    nights.copy_to(home)
    filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - free_kilobytes * 1024))
    outcome = CliRunner().invoke(cli.main, ["--home", str(home), "run"])
    assert outcome.exit_code in (1, 3) and "disk is full" in outcome.stderr, outcome.output
    assert "State: ok" not in afqi_at(home, "status").stdout
    filler.unlink()
    nights.assert_whole(home)
    afqi_at(home, "run")
    assert results(home) == nights.second and "State: ok" in afqi_at(home, "status").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses the replacement: see the next test.")
def test_a_bi_tool_with_the_database_open_keeps_its_night(nights, afqi, home):
    nights.copy_to(home)
    with duckdb.connect(home / "published" / "afqi.duckdb", read_only=True) as con:
        afqi("run")
        assert results(home, lambda _, table: con.table(table).pl()) == nights.first
    assert results(home) == nights.second


@pytest.mark.parametrize("held", ["afqi.duckdb", "cohort.parquet"])
def test_a_file_that_cannot_be_replaced_as_on_windows(nights, afqi, home, held):
    nights.copy_to(home)
    replace = Path.replace

    def refusing(draft, target):
        if target == home / "published" / held:
            raise PermissionError(13, "Access is denied", str(draft), None, str(target))
        return replace(draft, target)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "replace", refusing)
        assert f"{held}: publishing was refused" in afqi("run", exit_code=3).stderr
    nights.assert_whole(home)
    afqi("run")
    assert results(home) == nights.second


def test_a_program_that_holds_the_warehouse(nights, afqi, home):
    nights.copy_to(home)
    hold = "import duckdb, sys; con = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, home / "warehouse.duckdb"], **pipes) as holder:
        holder.stdout.readline()
        assert "should read published/" in afqi("run", exit_code=75).stderr


DAMAGE = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 3],
    "overwritten": lambda data: data[:12_288] + b"\xff" * (len(data) - 12_288),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_warehouse_is_rebuilt_with_its_reviews(nights, afqi, home, damage):
    nights.copy_to(home)
    warehouse = home / "warehouse.duckdb"
    warehouse.write_bytes(DAMAGE[damage](warehouse.read_bytes()))
    assert "the warehouse is damaged" in afqi("run", exit_code=1).stderr
    nights.assert_whole(home)
    warehouse.unlink()
    afqi("run")
    assert results(home) == nights.second


def test_a_damaged_cache_heals_and_damaged_letters_name_their_cure(nights, afqi, home):
    nights.copy_to(home)
    for path in (home / "notes" / "readings").iterdir():
        path.write_bytes(b"PAR1")
    afqi("run")
    assert results(home) == nights.second
    part = next((home / "notes" / "letters").iterdir())
    part.write_bytes(b"PAR1")
    assert "delete it and run `afqi run --reload`" in afqi("run", "--reload", exit_code=1).stderr
    part.unlink()
    afqi("run", "--reload")
    assert results(home) == nights.second
