import polars as pl
import pytest
from click.testing import CliRunner

from benchmarks import make_hospital


def test_parts_add_up_to_one_hospital(tmp_path, monkeypatch):
    monkeypatch.setattr(make_hospital, "STAYS_IN_PART", 200)
    arguments = [str(tmp_path), "--scale", "0.0005"]
    assert CliRunner().invoke(make_hospital.main, arguments, catch_exceptions=False).exit_code == 0

    stays = pl.read_csv(tmp_path / "mimic" / "hosp" / "admissions.csv.gz")["hadm_id"]
    assert stays.n_unique() == len(stays) == 273
    assert pl.read_csv(tmp_path / "mimic" / "hosp" / "labevents.csv.gz").height == pytest.approx(20_000, rel=0.05)
    letters = pl.read_csv([*(tmp_path / "dutch").iterdir(), tmp_path / "dutch-more-1.csv"])
    assert letters["note_id"].n_unique() == letters["text"].n_unique() == letters.height == 166 + 1

    assert "not empty" in CliRunner().invoke(make_hospital.main, arguments).output
