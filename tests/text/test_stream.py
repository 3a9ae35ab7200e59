"""A long stream of notes is read in a process for each core, with the results of a short one."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from etl import budget, stream
from etl.text import reader
from models.examples import with_readings

TEXTS = [
    "Opname voor VKF. Start apixaban 2x5 mg.",
    "Geen VKF.",
    None,
    "Bekend met wiebel.",
    "Hartfalen, CHA2DS2-VASc 3.",
]
NOTES = pl.DataFrame({"note_id": list("abcde"), "text": TEXTS})


def lengthen(monkeypatch):
    monkeypatch.setattr(budget, "machine", lambda: (16 * budget.GB, 2))
    monkeypatch.setattr(pl, "thread_pool_size", lambda: 2)
    monkeypatch.setattr(stream, "WORTH_PROCESSES", 1)
    monkeypatch.setattr(stream, "SHARD_BYTES", 20)
    monkeypatch.setattr(reader, "LEAST_SHARD_BYTES", 1)
    monkeypatch.delattr(reader, "read_shard")  # Only another process can still read.


def test_annotate_writes_the_same_files_with_a_hospitals_own_words(afqi, home, tmp_path, monkeypatch):
    (home / "rules").mkdir(parents=True)
    (home / "rules" / "concepts.toml").write_text('af.nl = "wiebel"', encoding="utf-8")
    NOTES.write_csv(tmp_path / "notes.csv")

    def annotated(name):
        fields, mentions = tmp_path / f"{name}.parquet", tmp_path / f"{name}-mentions.parquet"
        afqi("annotate", tmp_path / "notes.csv", "--language", "nl", "--output", fields, "--mentions", mentions)
        return pl.read_parquet(fields), pl.read_parquet(mentions)

    short = annotated("short")
    assert short[0].filter("af")["note_id"].to_list() == ["a", "d"]
    lengthen(monkeypatch)
    for ours, theirs in zip(annotated("long"), short, strict=True):
        assert_frame_equal(ours, theirs)


def test_examples_keep_their_order_and_types(monkeypatch):
    notes = NOTES.with_columns(note_id=pl.lit("same"), kind=pl.lit("x", pl.Categorical), day=pl.date(2020, 1, 1))
    short = with_readings(notes, "af", "nl")
    lengthen(monkeypatch)
    assert_frame_equal(with_readings(notes, "af", "nl"), short)


@pytest.mark.parametrize(
    ("cores", "most", "heights"), [(1, 45, [4, 4, 2]), (2, 45, [5, 3, 2]), (4, 22, [3, 2, 2, 1, 2])]
)
def test_batches_are_joined_in_order_up_to_a_cores_share(monkeypatch, cores, most, heights):
    monkeypatch.setattr(reader, "LEAST_SHARD_BYTES", 20)
    notes = pl.DataFrame({"text": [f"{number:10}" for number in range(10)]})
    joined = list(stream.in_even_shards(notes.iter_slices(1), cores, most))
    assert [batch.height for batch in joined] == heights
    assert pl.concat(joined).equals(notes)
