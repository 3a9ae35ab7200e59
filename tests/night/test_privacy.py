"""Note text stays in the workspace's private files and nothing connects out."""

import json
import os
import subprocess
import sys

import polars as pl
import pytest

from etl.fingerprint import ROOT
from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import export_table
from tests.night.traces import MARKER, holding
from tests.support import configure_export, write_rows

SHARED = ("report.html", "e.xlsx", "comparison.csv", "comparison.png")

# Runs commands in one process, and lists every socket call that Python makes, wherever it is aimed.
WATCHED = """
import json, sys
calls = []
watched = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")
sys.addaudithook(lambda event, arguments: event in watched and calls.append(event))
from expectations.validator import batch_definition
batch_definition()  # Or it would run in a process that is not watched.
import cli
codes = []
for command in json.loads(sys.argv[2]):
    try:
        cli.main(["--home", sys.argv[1], *command])
    except SystemExit as end:
        codes.append(end.code)
print(json.dumps({"calls": calls, "codes": codes}))
"""


@pytest.fixture(scope="module")
def every_command(tmp_path_factory, request):
    root = tmp_path_factory.mktemp("private")
    marked = pl.col("text").str.replace_all(r"([.:]) ", f" {MARKER}$1 {MARKER} ") + f"\n{MARKER}"
    export_table(make_hospital(250, "nl", seed=5)).with_columns(marked).write_csv(export := root / "export.csv")
    (broken := root / "broken.csv").write_text(
        f'note_id,text,age\n1,"{MARKER}",{MARKER}\n2,"{MARKER}', encoding="utf-8"
    )
    out = root / "out"
    good = [
        ["init"],
        ["build-cohort", "--source", "jessa", "--input", export],
        ["train", "af", "--name", "ours", "--model", "tfidf+logistic"],
        ["evaluate", "ours"],
        ["promote", "ours", "--force"],
        ["run"],
        ["status", "--json"],
        ["annotate", export, "--language", "nl", "--output", out / "a.csv", "--mentions", out / "m.csv"],
        ["predict", "ours", export, "--output", out / "p.csv"],
        ["compare", "af", "--model", "tfidf+logistic", "--folds", "2"],
        ["screen", "n2c2"],
        ["progression"],
        ["report"],
        ["export", "indicators", "--output", out / "e.xlsx"],
        ["export", "coding-audit", "--output", out / "c.csv"],
        ["schedule"],
        ["review", "audit"],
        ["explain", "ours", "--method", "exact", "--sample", "2"],
    ]
    bad = [
        ["build-cohort", "--source", "notes", "--language", "nl", "--input", broken],
        ["annotate", broken, "--language", "nl", "--output", out / "b.csv"],
        ["predict", "ours", broken, "--output", out / "b.csv"],
        ["train", "age", "--data", broken, "--language", "nl"],
    ]
    call = [sys.executable, "-c", WATCHED, root / "home", json.dumps([*good, *bad], default=str)]
    done = subprocess.run(
        call, capture_output=True, encoding="utf-8", cwd=request.config.rootpath, check=True, umask=0o022
    )
    outcome = json.loads(done.stdout.splitlines()[-1])
    assert outcome["codes"] == [0] * len(good) + [1] * len(bad), done.stderr
    return root, done.stdout + done.stderr, outcome["calls"]


def test_no_command_connects_anywhere(every_command):
    assert every_command[2] == []


def test_note_text_stays_in_the_letters_and_in_models(every_command):
    root, printed, _ = every_command
    assert MARKER not in printed.lower()
    assert holding(root / "home", MARKER) - {("trained", "ours")} == {
        ("notes", "letters"),
        ("explanations", "ours.html"),
    }
    assert holding(root / "out", MARKER) == set()


def test_an_unforeseen_error_does_not_show_its_message(afqi, home, tmp_path, monkeypatch):
    def failing(letters, *rest):
        raise ValueError(letters["text"][0])

    monkeypatch.setattr("etl.store.batch_reader.read_notes", failing)
    configure_export(home, write_rows(tmp_path / "a.csv", [{"text": MARKER}]))
    said = afqi("run", exit_code=1).stderr
    assert "ValueError" in said and MARKER not in said + afqi("status").stdout


@pytest.mark.skipif(os.name == "nt", reason="On Windows the folder's rights apply.")
def test_only_the_owner_can_read_files_that_list_patients(every_command):
    root = every_command[0]
    files = [path for folder in ("out", "home") for path in (root / folder).rglob("*") if path.is_file()]
    assert {path.name for path in files if path.stat().st_mode & 0o077} <= set(SHARED)
    assert all(path.stat().st_mode & 0o044 for path in files if path.name in SHARED)


def test_telemetry_is_off_before_the_hubs_library_is_imported():
    pytest.importorskip("huggingface_hub")
    code = "import models; from huggingface_hub import constants; print(constants.HF_HUB_DISABLE_TELEMETRY)"
    environment = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=ROOT).strip() == b"True"
