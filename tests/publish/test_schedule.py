import os
import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch

import pytest

from tests.support import configure

AWKWARD = "o'brien’s 100% $HOME café"


@pytest.fixture
def home(tmp_path):
    configure(tmp_path / AWKWARD, "[publish]\npostgres = true\n")
    return tmp_path / AWKWARD


@pytest.mark.skipif(os.name == "nt", reason="Windows has no cron.")
def test_the_cron_line_runs_from_anywhere_with_the_secret(afqi, home):
    (home / "afqi.env").write_text("AFQI_POSTGRES='some secret'\n", encoding="utf-8")
    *when, command = afqi("schedule", "cron", "--at", "3:05").stdout.splitlines()[-1].split(" ", 5)
    assert when == ["5", "3", "*", "*", "*"]
    assert not re.search(r"(?<!\\)%", command)  # Cron ends the command there.
    script = command.replace(r"\%", "%") + "; /usr/bin/env"
    mail = subprocess.run(["/bin/sh", "-c", script], cwd="/", env={}, capture_output=True, encoding="utf-8").stdout
    assert "afqi exited with 1" in mail
    assert "AFQI_POSTGRES=some secret" in mail
    assert f"{home}/afqi.toml: no source is configured" in (home / "run.log").read_text(encoding="utf-8")


def test_systemd_accepts_the_units(afqi, home, tmp_path, monkeypatch):
    monkeypatch.setenv("AFQI_POSTGRES", "some secret")
    text = afqi("schedule", "systemd").stdout
    assert "some secret" not in text
    assert f'"--home" "{tmp_path}{os.sep}o\'brien’s 100%% $$HOME café" "run"'.replace("\\", "\\\\") in text
    assert "OnCalendar=*-*-* 04:30:00" in text
    units = [(tmp_path / name, unit) for name, unit in re.findall(r"# /etc/systemd/system/(\S+)\n([^#]+)", text)]
    assert [path.suffix for path, _ in units] == [".service", ".timer"]
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd is not installed.")
    for path, unit in units:
        path.write_text(unit, encoding="utf-8")
    check = subprocess.run(["systemd-analyze", "verify", *(path for path, _ in units)], capture_output=True)
    assert (check.returncode, b"afqi" in check.stderr) == (0, False), check.stderr


def test_the_windows_task_quotes_its_paths(afqi, tmp_path):
    text = afqi("schedule", "windows", "--at", "23:00").stdout
    assert sys.executable in text
    assert f"--home \"{tmp_path}{os.sep}o''brien’’s 100% $HOME café\" run'" in text
    assert "-Daily -At '23:00'" in text
    assert "$trigger.StartBoundary = (Get-Date '23:00').ToString('s')" in text  # Local time, with no zone.


def test_systemd_finds_the_secrets_in_a_folder_with_wildcards_in_its_name(afqi_at, tmp_path):
    configure(tmp_path / "afqi[1]", "")
    (tmp_path / "afqi[1]" / "afqi.env").touch()
    [pattern] = re.findall("EnvironmentFile=-(.*)", afqi_at(tmp_path / "afqi[1]", "schedule", "systemd").stdout)
    assert fnmatch(tmp_path / "afqi[1]" / "afqi.env", pattern.replace("\\\\", "\\"))


def test_a_relative_workspace_becomes_absolute_and_a_bad_time_is_refused(afqi_at, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = afqi_at("somewhere", "schedule", "cron")
    assert str(tmp_path / "somewhere") in result.stdout
    assert "no source yet" in result.stdout
    afqi_at("somewhere", "schedule", "--at", "25:00", exit_code=2)
