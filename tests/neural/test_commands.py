import numpy as np
import polars as pl
import pytest

from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import write_export
from models.examples import with_readings
from models.model import Model
from models.options import Options
from models.store import load_model, save_model, writing


@pytest.mark.parametrize(
    "pair", ["fasttext+logistic", "doc2vec+svm", "frozen+logistic", "words+lstm", "text+finetuned"]
)
def test_a_saved_model_answers_as_before_without_pickle(pair, planted, tiny_encoder, tmp_path):
    pytest.importorskip("gensim")
    options = Options("coat", "en", *pair.split("+"), encoder=tiny_encoder, pooling="tfidf", epochs=1)
    examples = with_readings(planted(40), "coat", "en").with_columns(label="coat").with_row_index("group")
    model = Model.fit(options, examples)
    with writing(tmp_path / "model") as draft:
        save_model(model, draft)
    new = with_readings(pl.DataFrame({"note_id": "", "text": ["Zebras walked home.", "", "?", "knee"]}), "coat", "en")
    assert np.array_equal(load_model(tmp_path / "model").probabilities(new), model.probabilities(new))
    assert np.isfinite(model.probabilities(new[1:3])).all()
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".npz", ".safetensors"}


@pytest.mark.parametrize("pair", ["lstm", "finetuned"])
def test_a_network_learns_and_predicts_from_its_own_folder(pair, trained, afqi_at, planted, tmp_path):
    notes = planted(40, seed=9)
    notes.write_csv(tmp_path / "new.csv")
    afqi_at(trained(pair), "predict", "coat", tmp_path / "new.csv", "--output", tmp_path / "answers.csv")
    assert (pl.read_csv(tmp_path / "answers.csv")["label"] == notes["coat"]).mean() > 0.9


def test_train_score_from_the_rules_labels_with_a_search_and_use_it_at_night(afqi, home, tiny_encoder, tmp_path):
    write_export(make_hospital(250, "nl", seed=3), tmp_path / "export.csv")
    afqi("build-cohort", "--source", "jessa", "--input", tmp_path / "export.csv")
    afqi("run")
    stated = pl.read_parquet(home / "published" / "scores.parquet").select("stay_id", "score_min").sort("stay_id")
    afqi("train", "score", "--encoder", tiny_encoder, "--epochs", 1, "--search-trials", 2)
    assert load_model(home / "trained" / "score").learner.settings()["trials"] == 2
    afqi("promote", "score", "--force")
    afqi("run")
    # One epoch leaves a poor reader, whose disagreements go to review and change no score.
    assert pl.read_parquet(home / "published" / "scores.parquet")[stated.columns].sort("stay_id").equals(stated)
    assert (
        pl.read_parquet(home / "published" / "af_flags.parquet")["review_reason"]
        .str.contains("score_readers_disagree")
        .any()
    )
    pytest.importorskip("captum")
    afqi("explain", "score", "--method", "gradients", "--sample", 8)
    page = (home / "explanations" / "score.html").read_text(encoding="utf-8")
    assert "--strength: 0.80" in page
    assert "No word speaks for this answer" in page  # A letter without a score, which the encoder never read.
