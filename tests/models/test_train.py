import json

import polars as pl
import pytest

from etl.workspace import Workspace
from models.nightly import trained_on
from models.store import read_json


def record(home, name="coat"):
    return read_json(home / "trained" / name / "metrics.json")


def test_train_then_predict(train_coat, afqi, home, saved, tmp_path):
    train_coat()
    card = (home / "trained" / "coat" / "card.md").read_text(encoding="utf-8")
    assert "is patient data" in card
    assert "zebra" in record(home)["top_features"]["striped"][0]
    assert list(record(home)["held_out"]["readers"]) == ["model", "majority"]

    new = pl.DataFrame({"note_id": ["007", "b", "b"], "text": ["Then I saw a zebra.", "I saw a horse.", ""]})
    unusual = saved(new.rename({"text": "inhoud"}), "new.csv"), "--text-column", "inhoud"
    afqi("predict", "coat", *unusual, "--output", tmp_path / "answers.parquet")
    answers = pl.read_parquet(tmp_path / "answers.parquet")
    assert answers["note_id", "label"].rows() == [("007", "striped"), ("b", "plain"), ("b", None)]
    assert answers["probability"].min() > 0.8
    afqi("predict", "coat", saved(new.clear(), "none.csv"), "--output", tmp_path / "answers.csv")
    assert pl.read_csv(tmp_path / "answers.csv").shape == (0, 3)


def test_an_output_never_replaces_the_notes(train_coat, afqi, saved, notes):
    train_coat("--model", "majority")
    file = saved(notes)
    before = file.read_bytes()
    assert "would overwrite" in afqi("predict", "coat", file, "--output", file, exit_code=1).output
    assert ".json" in afqi("evaluate", "coat", "--output", file, exit_code=1).output
    assert file.read_bytes() == before


def test_training_is_repeatable_and_never_overwrites_unasked(train_coat, home):
    train_coat()
    train_coat()
    first, second = (read_json(home / "trained" / name / "manifest.json")["files"] for name in ("coat", "coat-2"))
    assert first | {"metrics.json": ""} == second | {"metrics.json": ""}
    assert "--replace" in train_coat("--name", "coat", exit_code=1).output
    train_coat("--name", "coat", "--replace", "--model", "majority")
    assert record(home)["settings"]["learner"] == "majority"


def test_other_departments_and_later_notes_are_only_tested(train_coat, home, monkeypatch):
    monkeypatch.setattr("jobs.train.FEWEST_EXAMPLES", 10)
    train_coat("--model", "svm", "--department", "cardiology", "--until", "2020-12-31")
    assert record(home)["data"]["training_examples"] == 16
    slices = {
        name: {s["slice"]: s["examples"] for s in rows} for name, rows in record(home)["held_out"]["slices"].items()
    }
    assert slices["department"] == {"Cardiology": 24, "Surgery": 20}
    assert slices["date"]["later"] == 40


def test_evaluate_leaves_out_the_patients_and_texts_that_were_trained_on(
    train_coat, afqi, home, saved, notes, tmp_path
):
    train_coat("--model", "logistic")
    held_out = record(home)["data"]["held_out_examples"]
    assert f"| {held_out} examples" in afqi("evaluate", "coat").stdout
    same_texts = notes.with_columns(pl.col("text").str.replace_all(" ", "  "), patient_id="other" + pl.col("note_id"))
    same_patients = notes.with_columns(pl.col("text") + " Again.", pl.col("coat").str.to_uppercase())
    for table in (same_texts, same_patients):
        afqi("evaluate", "coat", "--data", saved(table), "--output", tmp_path / "figures.json")
        assert read_json(tmp_path / "figures.json")["readers"]["model"]["examples"] == held_out
        assert read_json(tmp_path / "figures.json")["readers"]["model"]["errors"] == 0
    other_labels = saved(notes.with_columns(coat=pl.lit("spotted")))
    assert "none of its labels" in afqi("evaluate", "coat", "--data", other_labels, exit_code=1).output
    seen = [bool(trained_on(Workspace(home), "jessa", f"patient{number}")) for number in range(30)]
    assert 2 * seen.count(False) == held_out
    assert not any(b"patient1" in path.read_bytes() for path in home.rglob("*.*"))


@pytest.mark.parametrize(
    ("task", "written", "classes"),
    [
        ("af", ["Ja", "nee", "0", "1.0", None, "?"], {"false": 20, "true": 20}),
        ("kind", ["Flutter", "flutter ", "none", "NA", "2.0", "2"], {"2": 20, "flutter": 20, "none": 10}),
        ("score", ["4/9", "4", "≥ 3", "> 2", None, None], {"4": 20, ">2": 20, "none": 20}),
    ],
)
def test_labels_as_people_type_them(task, written, classes, afqi, home, saved, notes):
    table = saved(notes.select("text", Oordeel=pl.Series(written * 10)), separator=";")
    afqi("train", task, "--data", table, "--language", "en", "--label-column", "oordeel", "--model", "majority")
    assert record(home, task)["data"]["classes"] == {label: count * 4 // 5 for label, count in classes.items()}


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        (lambda t: t.with_columns(coat=pl.lit("plain")), [], "needs two classes"),
        (lambda t: t.head(12), [], "too few examples: 6 patients"),
        (lambda t: t.clear(), [], "no note has both a text and a label"),
        (lambda t: t.drop("coat"), [], "--label-column"),
        (lambda t: t.rename({"text": "inhoud"}), [], "--text-column"),
        (lambda t: t.with_columns(coat=pl.col("text") + "x" * 80), [], "row 2 (and 59 more), column coat"),
        (lambda t: t, ["--model", "tfidf+lstm"], "Use words+lstm"),
        (lambda t: t, ["--model", "rules"], "The rules do not read coat"),
        (lambda t: t.with_columns(coat="patient_id"), ["--min-class-size", "2"], "none is left to test on"),
        (lambda t: t.with_columns(discharge_date=pl.lit("03/04/2021")), [], "Write them as 2021-12-31"),
        (lambda t: t, ["--until", "2020-03-10"], "too little to train on"),
        (lambda t: t.drop("discharge_date"), ["--until", "2020-03-10"], "Dates: none, and --until needs"),
        (lambda t: t, ["--name", "../elsewhere"], "cannot name a model"),
        (lambda t: t, ["--department", "Dermatology"], "Departments: Cardiology, Surgery"),
    ],
)
def test_what_cannot_be_trained_gets_the_cure(change, arguments, message, train_coat, notes, home):
    output = train_coat(*arguments, table=change(notes), exit_code=1).output
    assert message in output
    assert "zebra" not in output
    assert not list(home.glob("trained/*"))


def test_a_missing_extra_is_named(train_coat, monkeypatch):
    monkeypatch.setattr("etl.errors.find_spec", lambda module: None)
    assert ".[encoder]" in train_coat("--model", "finetuned", exit_code=1).output


def test_a_damaged_or_newer_model_is_refused(train_coat, afqi, home, saved, notes, tmp_path):
    train_coat("--model", "svm")
    folder = home / "trained" / "coat"

    def refusal(name="coat"):
        return afqi("predict", name, saved(notes), "--output", tmp_path / "answers.csv", exit_code=1).output

    assert "Models here: coat" in refusal("goat")
    weights = folder / "learner" / "weights.npz"
    weights.write_bytes(weights.read_bytes()[:-1] + b"!")
    assert "learner/weights.npz has changed. Restore" in refusal()
    weights.unlink()
    assert "learner/weights.npz is missing" in refusal()
    (folder / "manifest.json").write_text(json.dumps({"format": 99}), encoding="utf-8")
    assert "a newer afqi" in refusal()
    (folder / "manifest.json").write_text("{", encoding="utf-8")
    assert "manifest.json is missing or unreadable" in refusal()


def test_evaluate_lists_its_errors_case_by_case(afqi, train_coat, saved, notes, tmp_path):
    train_coat("--model", "logistic")
    errors = tmp_path / "errors.csv"
    assert "give that as --data" in afqi("evaluate", "coat", "--errors", errors, exit_code=1).output
    others = pl.DataFrame(
        {"note_id": ["a", "b"], "text": ["A zebra, striped.", "One more zebra."], "coat": ["striped", "plain"]}
    )
    afqi("evaluate", "coat", "--data", saved(others, "others.csv"), "--errors", errors)
    assert pl.read_csv(errors)["note_id", "label", "answer"].rows() == [("b", "plain", "striped")]
