import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from etl.errors import UserError
from models.catalogue import new_learner, new_representation
from models.options import Options

CLASSES = ["4", "5", ">2", "none"]


@pytest.fixture(scope="module")
def scored(filler, as_examples):
    """Notes far longer than the encoder's 64 tokens, with the score in the middle."""

    def notes(count, seed):
        labels = np.arange(count) % len(CLASSES)
        stated = ["" if CLASSES[label] == "none" else f"CHA2DS2-VASc score is {CLASSES[label]}." for label in labels]
        texts = [f"{filler(100, seed + row)} {score} {filler(100, -seed - row)}" for row, score in enumerate(stated)]
        return as_examples(texts), labels

    return notes


@pytest.fixture(scope="module")
def fit(tiny_encoder, scored):
    def fitted(count=120, **settings):
        options = Options("score", "en", "text", "finetuned", **{"encoder": tiny_encoder} | settings)
        learner = new_learner(options, CLASSES)
        learner.fit(*scored(count, seed=1), np.arange(count))
        return learner

    return fitted


@pytest.fixture(scope="module")
def learner(fit):
    return fit(240, learning_rate=0.003, epochs=16)


def test_windows_let_it_learn_a_score_that_the_head_cuts_off(learner, fit, scored):
    examples, labels = scored(60, seed=1000)
    assert (learner.probabilities(examples).argmax(axis=1) == labels).mean() > 0.95
    head = fit(240, learning_rate=0.003, epochs=3, long_notes="head")
    assert (head.probabilities(examples).argmax(axis=1) == labels).mean() < 0.5


def test_a_note_without_a_score_never_reaches_the_network(learner, as_examples, filler, monkeypatch):
    monkeypatch.setattr(learner.encoder, "network", None)
    monkeypatch.setattr(learner.encoder, "tokenizer", None)
    assert learner.probabilities(as_examples([filler(2000, 1), ""])).tolist() == [[0, 0, 0, 1]] * 2
    assert learner.probabilities(as_examples([])).shape == (0, 4)


def test_an_answer_does_not_depend_on_the_rest_of_the_batch(learner, as_examples, filler):
    many_windows = " ".join(f"CHA2DS2-VASc 5 {filler(40, seed)}" for seed in range(30))
    texts = ["CHA2DS2-VASc 2", many_windows, "", "the CHA2DS2-VASc score is 5 today"]
    alone = [learner.probabilities(as_examples([text]))[0] for text in texts]
    np.testing.assert_allclose(learner.probabilities(as_examples(texts)), alone, atol=1e-5)


def test_a_seed_repeats_training(fit, scored):
    first, again, other = (fit(24, epochs=1, seed=seed).probabilities(scored(4, 7)[0]) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_published_recipe_has_the_published_settings(fit):
    published = {"epochs": 3, "learning_rate": 2e-5, "batch_size": 8, "weight_decay": 0.2057, "warmup_steps": 458}
    assert published.items() <= fit(8, recipe="published").settings().items()
    miller = {"epochs": 3, "learning_rate": 3e-5, "batch_size": 16}
    assert miller.items() <= fit(8, recipe="miller").settings().items()


def test_the_search_takes_the_best_trial_and_keeps_what_was_asked():
    pytest.importorskip("optuna")
    from models.neural.descent import Schedule
    from models.neural.search import best_schedule

    tried = []

    def merit(schedule):
        tried.append(schedule)
        return schedule.learning_rate

    usual = Schedule(epochs=2, learning_rate=1e-4, batch_size=8)
    best = best_schedule(usual, merit, Options("score", "en", epochs=2, search_trials=6))
    assert tried[0] == usual
    assert best.learning_rate == max(schedule.learning_rate for schedule in tried) > 1e-4
    assert {schedule.epochs for schedule in tried} == {2}


def test_frozen_segments_are_the_mean_of_their_parts(tiny_encoder, as_examples, filler):
    halves = [filler(40, 1), filler(40, 2)]
    frozen = new_representation(Options("x", "en", "frozen", encoder=tiny_encoder, long_notes="segments"))
    first, second, whole = frozen.prepare(as_examples([*halves, " ".join(halves)]))
    np.testing.assert_allclose(whole, (first + second) / 2, atol=1e-5)


def test_defaults_and_short_names(tiny_encoder):
    from models.neural.encoders import encoder_name

    assert encoder_name(Options("score", "nl")) == "CLTL/MedRoBERTa.nl"
    assert "BiomedBERT" in encoder_name(Options("score", "en"))
    assert encoder_name(Options("score", "es")).endswith("clinical-es")
    assert encoder_name(Options("score", "nl", encoder="BERTje")) == "GroNLP/bert-base-dutch-cased"
    assert encoder_name(Options("score", "nl", encoder="some/other")) == "some/other"


def test_roberta_reads_as_many_tokens_as_it_has_positions_for(tiny_encoder, tmp_path, as_examples, filler):
    from transformers import RobertaConfig, RobertaModel

    shutil.copytree(tiny_encoder, tmp_path, dirs_exist_ok=True)
    sizes = json.loads((tmp_path / "config.json").read_text(encoding="utf-8"))
    RobertaModel(RobertaConfig(**sizes | {"model_type": "roberta"})).save_pretrained(tmp_path)
    frozen = new_representation(Options("x", "en", "frozen", encoder=str(tmp_path), long_notes="head"))
    assert frozen.prepare(as_examples([filler(200, 1)])).any()
    assert frozen.encoder.limit == 63


def test_an_unreachable_encoder_gets_the_offline_cure(fit, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(UserError, match=r"(?s)nobody/nothing: no such folder.*--encoder FOLDER"):
        fit(8, encoder="nobody/nothing")
    with pytest.raises(UserError, match=r"missing: no such folder\. Give --encoder"):
        fit(8, encoder="./missing")


@pytest.mark.parametrize("lost", ["model.safetensors", "tokenizer.json", "config.json"])
def test_an_incomplete_encoder_folder_is_refused(lost, fit, tiny_encoder, tmp_path):
    folder = Path(shutil.copytree(tiny_encoder, tmp_path / "copy"))
    (folder / lost).unlink()
    with pytest.raises(UserError, match="holds no usable encoder"):
        fit(8, encoder=str(folder))


def test_more_tokens_than_the_encoder_takes_are_refused(fit):
    with pytest.raises(UserError, match="takes from 8 to 64"):
        fit(8, max_tokens=512)
