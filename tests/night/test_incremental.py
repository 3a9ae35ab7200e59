"""Night after night: only what changed is done, and the result is that of a fresh run."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import by_stay, configure_export, letters, published, results, write_rows

TEXTS = ["VKF, CHA2DS2-VASc 4. Start apixaban.", "Geen VKF.", "Permanente VKF. Stop Eliquis.", "", "Afspraak verzet."]
ROW = st.fixed_dictionaries(
    {
        "stay": st.integers(0, 5),
        "text": st.sampled_from(TEXTS),
        "icd_codes": st.sampled_from(["", "I48.0", "I10;I63.9"]),
        "discharge_date": st.sampled_from(["", "2021-01-31", "2022-02-01"]),
    }
)
FILE = st.tuples(st.sampled_from("abc"), st.dictionaries(st.integers(0, 8), ROW, min_size=1, max_size=6))


def last_run(home, *columns):
    return published(home, "runs").sort("run_id").select(columns).row(-1)


@pytest.mark.parametrize("mode", ["mirror", "no_ids", "accumulate"])
@settings(max_examples=2, suppress_health_check=list(HealthCheck), phases=["generate"])
@given(edits=st.lists(FILE, min_size=3, max_size=3))
def test_incremental_equals_fresh(afqi_at, tmp_path_factory, mode, edits):
    root = tmp_path_factory.mktemp("edits")
    for name in ("nightly", "fresh"):
        configure_export(root / name, root / "in", "mirror = true" * (mode == "mirror"))
    write_rows(root / "in" / "base.csv", letters(2, start=100))
    write_rows(root / "in" / "many.csv", letters(16, start=200))  # Or each night would rebuild all patients.
    for night, (name, rows) in enumerate(edits):
        table = [
            ({} if mode == "no_ids" else {"note_id": f"n{number}"})
            | {"stay_id": f"s{row['stay']}", "patient_id": f"p{row['stay'] % 3}"}
            | {column: cell for column, cell in row.items() if column != "stay"}
            for number, row in rows.items()
        ]
        write_rows(root / "in" / f"{night if mode == 'accumulate' else name}.csv", table)
        if mode == "mirror" and night == 2:
            (root / "in" / "base.csv").unlink()
        afqi_at(root / "nightly", "run", "--accept-volume")
    afqi_at(root / "fresh", "run", "--accept-volume")
    assert results(root / "nightly") == results(root / "fresh")


def test_only_new_text_is_read_and_new_rules_read_all(afqi, home, tmp_path):
    configure_export(home, write_rows(tmp_path / "in" / "a.csv", letters(20)).parent)
    afqi("run")
    first = (home / "published" / "scores.parquet").stat().st_mtime_ns
    afqi("run")
    assert last_run(home, "status", "files_read", "notes_read") == ("unchanged", 0, 0)
    assert (home / "published" / "scores.parquet").stat().st_mtime_ns == first
    write_rows(tmp_path / "in" / "b.csv", [*letters(3, start=18), {"note_id": "n0", "text": "Geen VKF."}])
    afqi("run")
    assert last_run(home, "status", "files_read", "notes_read", "notes") == ("done", 1, 2, 21)
    assert by_stay(home, "af_flags", "af")["n0"] is False
    (home / "rules").mkdir()
    (home / "rules" / "nl.toml").write_text("# Ours.\n", encoding="utf-8")
    afqi("run")
    assert last_run(home, "files_read", "notes_read") == (0, 21)
    history = published(home, "qi_history").filter(indicator="score_documented")
    assert history["denominator"].to_list() == [20, 20, 20] and history["rule_version"].n_unique() == 2
    assert len(list((home / "notes" / "readings").iterdir())) == len(list((home / "notes" / "letters").iterdir()))


def test_letters_with_ids_outlive_their_file(afqi, home, tmp_path):
    configure_export(home, write_rows(tmp_path / "in" / "a.csv", letters(5)).parent)
    afqi("run")
    write_rows(tmp_path / "in" / "a.csv", letters(2, start=4))
    afqi("run")
    (tmp_path / "in" / "a.csv").unlink()
    afqi("run")
    assert published(home, "cohort").height == 6
    assert published(home, "cohort_attrition")["removed"].sum() == 0


def test_a_correction_outlives_its_file(afqi, home, tmp_path):
    configure_export(home, write_rows(tmp_path / "in" / "base.csv", letters(5)).parent)
    write_rows(tmp_path / "in" / "delta.csv", [{"note_id": "n1", "text": "Geen VKF."}])
    afqi("run")
    write_rows(tmp_path / "in" / "delta.csv", letters(1, start=5))
    afqi("run")
    assert by_stay(home, "af_flags", "af")["n1"] is False


def test_without_ids_a_file_mirrors_itself_unless_it_sends_only_news(afqi, home, tmp_path):
    texts = [{"text": row["text"]} for row in letters(40)]
    configure_export(home, write_rows(tmp_path / "a.csv", texts[:20]))
    afqi("run")
    write_rows(tmp_path / "a.csv", [*texts[:19], {"text": "Verbeterd: geen VKF."}])
    afqi("run")
    assert sorted(published(home, "af_flags")["af"]) == [False] + [True] * 19
    write_rows(tmp_path / "a.csv", texts[20:])
    assert "mirror = false" in afqi("run", exit_code=1).stderr
    configure_export(home, tmp_path / "a.csv", "mirror = false")
    afqi("run")
    assert published(home, "cohort").height == 40


@pytest.mark.parametrize("owner", ["patient_id", "stay_id"])
def test_ids_that_start_again_in_each_file_are_refused(afqi, home, tmp_path, owner):
    for name in "ab":
        rows = [row | {owner: name + row["note_id"], "text": f"{row['text']} {name}"} for row in letters(5)]
        write_rows(tmp_path / "in" / f"{name}.csv", rows)
    configure_export(home, tmp_path / "in")
    assert "never reuse a note_id" in afqi("run", exit_code=1).stderr
