"""Note text stays in the workspace's private files, nothing connects out, and a forgotten patient is gone."""

import json
import subprocess
import sys
import zipfile

import duckdb
import polars as pl
import pytest

from etl.store.reviews import Decision, Reviews
from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import export_table
from etl.workspace import Workspace
from tests.support import configure, configure_export, letters, published, write_rows, write_tiny_mimic

MARKER = "zebrafinch"

# Runs commands in one process, and lists every socket call that Python makes, wherever it is aimed.
WATCHED = """
import json, sys
calls = []
watched = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")
sys.addaudithook(lambda event, arguments: event in watched and calls.append(event))
import cli
codes = []
for command in json.loads(sys.argv[2]):
    try:
        cli.main(["--home", sys.argv[1], *command])
    except SystemExit as end:
        codes.append(end.code)
print(json.dumps({"calls": calls, "codes": codes}))
"""


def contents(path):
    """A file's bytes, and its values where compression would hide them."""
    data = path.read_bytes()
    if path.suffix == ".parquet":
        data += repr(pl.read_parquet(path).rows()).encode()
    elif path.suffix == ".duckdb":
        with duckdb.connect(path, read_only=True) as con:
            for (table,) in con.sql("SELECT schema_name || '.' || table_name FROM duckdb_tables()").fetchall():
                data += repr(con.table(table).fetchall()).encode()
    elif path.suffix in (".xlsx", ".npz"):
        with zipfile.ZipFile(path) as archive:
            data += b"".join(map(archive.read, archive.namelist()))
    return data.lower()


def holding(folder, marker):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).parts[:2] for path in files if marker.encode() in contents(path)}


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
    done = subprocess.run(call, capture_output=True, encoding="utf-8", cwd=request.config.rootpath, check=True)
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

    monkeypatch.setattr("jobs.reading.read_notes", failing)
    configure_export(home, write_rows(tmp_path / "a.csv", [{"text": MARKER}]))
    said = afqi("run", exit_code=1).stderr
    assert "ValueError" in said and MARKER not in said + afqi("status").stdout


def test_forget_erases_a_patient_everywhere_and_for_good(afqi, home, tmp_path):
    others = [row | {"patient_id": row["note_id"], "stay_id": row["note_id"], "af_label": 1} for row in letters(20)]
    others += [{"note_id": f"x{at}", "text": f"Pneumonie {at}.", "af_label": 0} for at in range(20)]
    own = {"note_id": "heron-1", "patient_id": "heron", "stay_id": "heron-stay", "af_label": 1}
    addendum = {"note_id": "heron-2", "stay_id": "heron-stay", "text": f"Afspraak {MARKER}."}
    configure_export(home, write_rows(tmp_path / "a.csv", [*others, own | {"text": f"Eerst {MARKER}, VKF."}, addendum]))
    afqi("run")
    write_rows(tmp_path / "a.csv", [*others, own | {"text": f"Verbeterd {MARKER}, VKF."}, addendum])
    Reviews(Workspace(home)).decide(Decision("jessa", "heron-stay", "heron", "af", "true", "", "reviewer"))
    afqi("run")
    afqi("screen", "n2c2")
    assert holding(home, MARKER) and len(holding(home, "heron")) > 5

    assert "Erased 1 stays" in afqi("forget", "--source", "jessa", "--patient", "heron").stdout
    assert holding(home, MARKER) == holding(home, "heron") == set()
    (home / "warehouse.duckdb").unlink()
    write_rows(
        tmp_path / "a.csv", [*others, addendum | {"note_id": "heron-3"}, own | {"stay_id": "heron-new", "text": MARKER}]
    )
    afqi("run")
    assert holding(home, MARKER) == holding(home, "heron") == set()
    assert published(home, "cohort").height == 40


def test_forget_erases_the_name_of_a_text_file(afqi, home, tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in {"heron": "", "other": "VKF."}.items():
        (tmp_path / "in" / f"{name}.txt").write_text(text, encoding="utf-8")
    configure_export(home, tmp_path / "in")
    afqi("run")
    afqi("forget", "--source", "jessa", "--patient", "heron.txt")
    afqi("run")
    assert holding(home, "heron") == set()


def test_forget_in_mimic_names_the_models_that_saw_the_patient(afqi, home, tmp_path):
    stays = [
        {"subject_id": f"heron{at}x", "codes": [("I480" if at % 2 else "I10", 10)]}
        | {"notes": [f"Visit {at} for {'atrial fibrillation' if at % 2 else 'pneumonia'}."]}
        for at in range(80)
    ]
    configure(home, f"[sources.mimic]\ninput = '{write_tiny_mimic(tmp_path / 'in', stays)}'")
    afqi("run")
    afqi("train", "af", "--name", "ours", "--model", "tfidf+logistic")
    assert "ours" in afqi("forget", "--source", "mimic", "--patient", "heron1x").stdout
    afqi("run", "--reload")
    assert holding(home, "heron1x") == set() != holding(home, "heron2x")
