import polars as pl

from tests.support import letters, published, write_rows

TEXTS = [
    "Patiënte werd opgenomen wegens VKF.",
    "Pas de fibrillation auriculaire ni de flutter.",
    "Der Patient wurde mit Vorhofflimmern aufgenommen.",
]


def test_a_night_reads_each_letter_in_its_language_and_a_model_only_its_own(afqi, home, saved, notes, tmp_path):
    rows = [row | {"text": text} for row, text in zip(letters(3), TEXTS, strict=True)]
    write_rows(tmp_path / "export.csv", rows)
    said = afqi("build-cohort", "--source", "jessa", "--input", tmp_path / "export.csv").stdout
    assert "Languages: fr (1), nl (1)" in said
    french = notes.select(text=pl.col("note_id") + " : pas de fièvre.", af=pl.col("coat") == "striped")
    afqi("train", "af", "--data", saved(french), "--language", "fr", "--model", "majority")
    said = afqi("predict", "af", tmp_path / "export.csv", "--output", tmp_path / "answers.csv").stdout
    assert "No label for 2: empty, unreadable, or not in the model's language (fr)" in said
    afqi("promote", "af", "--force")
    afqi("run")

    flags = published(home, "af_flags").sort("stay_id").select("af_text", pl.col("af_probability").is_not_null())
    assert flags.rows() == [(True, False), (False, True), (None, False)]
    assert published(home, "cohort_attrition").filter(step="other_language")["removed"].item() == 1
    assert published(home, "runs").sort("run_id")["models"][-1] == "af: af"
