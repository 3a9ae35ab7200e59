"""afqi writes only its own files, and only where no other workspace does."""

import os
import shutil

import pytest

from tests.support import configure_export, letters, published, write_rows

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has other rights and links.")


def publish_to(home, settings):
    configure_export(home, "export.csv", f"max_age_days = 0\n[publish]\n{settings}")


@pytest.fixture
def other(tmp_path):
    write_rows(tmp_path / "other" / "export.csv", letters(2))
    return tmp_path / "other"


@pytest.mark.parametrize("command", [("export", "indicators"), ("export", "note-nlp"), ("screen", "af_trial")])
def test_a_source_is_never_overwritten(night, afqi, command):
    before = (night / "export.csv").read_bytes()
    os.link(night / "export.csv", night / "same.csv")
    for name in ("export.csv", "notes/../export.csv", "same.csv"):
        assert "the source jessa" in afqi(*command, "--output", night / name, exit_code=1).stderr
    assert (night / "export.csv").read_bytes() == before


def test_no_output_goes_into_a_folder_of_inputs_or_of_afqis_data(night, afqi, other):
    for output in (other / "export.csv", other / "new.csv", night / "snapshot" / "scores.parquet"):
        afqi("annotate", other, "--language", "nl", "--output", output, exit_code=1)
        assert "Choose another" in afqi("predict", "any", other, "--output", output, exit_code=1).stderr
    assert [path.name for path in other.iterdir()] == ["export.csv"]


def test_note_nlp_replaces_only_its_own_second_file(night, afqi, tmp_path):
    for _ in range(2):
        afqi("export", "note-nlp", "--output", tmp_path / "nlp.csv")
    mine = write_rows(tmp_path / "nlp_notes.csv", letters(1)).read_bytes()
    assert "did not write" in afqi("export", "note-nlp", "--output", tmp_path / "nlp.csv", exit_code=1).stderr
    assert (tmp_path / "nlp_notes.csv").read_bytes() == mine


@posix
def test_a_shared_folder_as_home_keeps_its_rights_and_linked_settings(afqi_at, other, tmp_path):
    shared, settings = tmp_path / "shared", tmp_path / "ours.toml"
    shared.mkdir()
    settings.write_text("# Ours.\n", encoding="utf-8")
    shared.chmod(0o775), settings.chmod(0o664)
    (shared / "afqi.toml").symlink_to(settings)
    afqi_at(shared, "build-cohort", "--source", "jessa", "--input", other / "export.csv")
    assert [path.stat().st_mode & 0o777 for path in (shared, settings)] == [0o775, 0o664]
    assert not (shared / ".gitignore").exists() and "sources.jessa" in settings.read_text(encoding="utf-8")
    assert [path.name for path in shared.iterdir() if path.stat().st_mode & 0o077] == ["afqi.toml"]


@posix
def test_a_new_publish_folder_can_be_reached_by_its_readers(night, afqi, tmp_path):
    publish_to(night, f"folder = '{tmp_path / 'bi' / 'afqi'}'\nreadable_by = 'group'")
    afqi("run")
    (tmp_path / "usual").mkdir()
    assert (tmp_path / "bi").stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert (tmp_path / "bi" / "afqi").stat().st_mode & 0o777 == 0o750


def test_a_publish_folder_has_one_owner_which_may_move(night, afqi_at, other, tmp_path):
    for home in (night, other):
        publish_to(home, f"folder = '{tmp_path / 'published'}'")
    afqi_at(night, "run")
    assert str(night) in afqi_at(other, "run", exit_code=3).stderr
    (tmp_path / "published" / ".afqi.json").unlink()  # As the first release left it.
    assert "another workspace" in afqi_at(other, "run", exit_code=3).stderr
    afqi_at(night, "run")
    shutil.copytree(night, tmp_path / "copy")
    afqi_at(tmp_path / "copy", "run", exit_code=3)
    shutil.rmtree(night)
    afqi_at(tmp_path / "copy", "run")
    assert published(tmp_path, "cohort").height == 3
    (tmp_path / "published" / "runs.parquet").unlink()
    afqi_at(other, "run")
    assert published(tmp_path, "cohort").height == 2


def test_a_users_file_in_a_publish_folder_is_not_replaced(night, afqi, other):
    (other / "cohort.parquet").write_bytes(b"mine")
    publish_to(night, f"folder = '{other}'")
    assert "did not write cohort.parquet" in afqi("run", exit_code=3).stderr
    assert (other / "cohort.parquet").read_bytes() == b"mine"


def test_a_schema_has_one_owner(night, afqi_at, other, database):
    for home in (night, other):
        publish_to(home, "postgres = true")
    afqi_at(night, "run")
    assert "another workspace" in afqi_at(other, "run", exit_code=3).stderr
    assert database("SELECT count(*) FROM afqi.cohort") == [(3,)]
    database("TRUNCATE afqi.runs")
    afqi_at(other, "run")
    publish_to(other, "postgres = false")
    assert "schema afqi" in afqi_at(other, "forget", "--source", "jessa", "--patient", "n1").stdout
