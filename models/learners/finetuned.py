"""A pretrained encoder with a classification head, fine-tuned as a whole."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from scipy.special import softmax
from transformers import AutoModelForSequenceClassification

from etl.errors import UserError
from models.neural.descent import Schedule, descend, epochs_for
from models.neural.encoders import encoder_name, load_pretrained, load_saved
from models.neural.hardware import half_precision
from models.neural.tokens import Encoder, Segments
from models.parts import Learner
from models.score_labels import NO_SCORE

USUAL_BATCH = 8
USUAL_STEPS = 1500
RATE_TIMES_WIDTH = 5e-5 * 768  # Narrow encoders need larger steps than BERT-base does.
MOST_SEGMENTS_A_STEP = 16  # Of one note, drawn anew each time. Prediction reads them all.


def with_rare_ones_repeated(labels: np.ndarray) -> np.ndarray:
    """Row numbers. A score is read, not guessed from how common it is, and "> 2" is too rare to be learnt otherwise."""
    counts = np.bincount(labels)
    return np.repeat(np.arange(len(labels)), np.sqrt(counts.max() / counts[labels]).clip(max=8).round().astype(int))


class FineTuned(Learner):
    encoder: Encoder
    chosen: dict[str, Any]
    unread: list[float]  # The answer for a note with nothing to read.

    def check(self) -> None:
        self.pretrained()

    def pretrained(self) -> Encoder:
        torch.manual_seed(self.options.seed)
        settings: dict[str, Any] = {"id2label": dict(enumerate(self.classes))}
        if not self.options.follows_paper:
            settings["attention_probs_dropout_prob"] = 0.0  # It keeps a CPU from its fast attention: 1.7 times slower.
        loaded = load_pretrained(encoder_name(self.options), AutoModelForSequenceClassification, **settings)
        return Encoder(*loaded, self.options)

    def fit(self, features: pl.DataFrame, labels: np.ndarray, groups: np.ndarray) -> None:
        self.encoder = self.pretrained()
        notes = self.encoder.segments(features)
        read = np.array([bool(note) for note in notes])
        if not read.any():
            raise UserError(
                f"No training note mentions {self.options.task}, so the encoder has nothing to read.\n"
                "Check the language and the text column, or have it read whole notes with --long-notes segments."
            )
        self.unread = self.answer_without_reading(labels[~read])
        notes, labels, groups = [note for note in notes if note], labels[read], groups[read]
        schedule = self.usual_schedule(len(notes))
        self.chosen = {"encoder": encoder_name(self.options), "max_tokens": self.encoder.limit}
        if self.options.search_trials:
            schedule = self.search(schedule, notes, labels, groups)
            self.chosen["trials"] = self.options.search_trials
        self.chosen |= asdict(schedule)
        self.train(self.encoder, notes, labels, schedule)

    def answer_without_reading(self, labels: np.ndarray) -> list[float]:
        """The shares of the classes among such notes in training, with one more note that says the obvious."""
        counts = np.bincount(labels, minlength=len(self.classes)).astype(float)
        obvious = np.array([name in (NO_SCORE, "false") for name in self.classes], dtype=float)
        counts += obvious if obvious.any() else 1 / len(self.classes)
        return (counts / counts.sum()).tolist()

    def usual_schedule(self, notes: int) -> Schedule:
        batch_size = self.options.batch_size or USUAL_BATCH
        rate = min(RATE_TIMES_WIDTH / self.encoder.network.config.hidden_size, 1e-3)
        return Schedule(epochs_for(USUAL_STEPS, notes, batch_size), rate, batch_size).as_asked(self.options)

    def search(self, usual: Schedule, notes: list[Segments], labels: np.ndarray, groups: np.ndarray) -> Schedule:
        from sklearn.metrics import f1_score

        from models.evaluation.splits import hold_out
        from models.neural.search import best_schedule

        learn, judge = hold_out(labels, groups, 0.2, self.options.seed)

        def merit(schedule: Schedule) -> float:
            encoder = self.pretrained()
            self.train(encoder, [notes[row] for row in learn], labels[learn], schedule)
            answers = self.logits(encoder, [notes[row] for row in judge]).argmax(axis=1)
            return float(f1_score(labels[judge], answers, average="macro"))

        return best_schedule(usual, merit, self.options)

    def train(self, encoder: Encoder, notes: list[Segments], labels: np.ndarray, schedule: Schedule) -> None:
        torch.manual_seed(self.options.seed)
        if self.options.task == "score" and not self.options.follows_paper:
            repeated = with_rare_ones_repeated(labels)
            notes, labels = [notes[row] for row in repeated], labels[repeated]

        def logits_of(rows: np.ndarray) -> torch.Tensor:
            drawn = [[notes[row][at] for at in torch.randperm(len(notes[row]))[:MOST_SEGMENTS_A_STEP]] for row in rows]
            with half_precision():
                logits = encoder.network(**encoder.inputs([piece for note in drawn for piece in note])).logits
            return torch.stack([note.mean(dim=0) for note in logits.float().split([len(note) for note in drawn])])

        lengths = [sum(map(len, note[:MOST_SEGMENTS_A_STEP])) for note in notes]
        descend(encoder.network, logits_of, lengths, labels, schedule, self.options.seed)

    def logits(self, encoder: Encoder, notes: list[Segments]) -> np.ndarray:
        return encoder.pooled(notes, lambda inputs: encoder.network(**inputs).logits, len(self.classes))

    def probabilities(self, features: pl.DataFrame) -> np.ndarray:
        notes = self.encoder.segments(features)
        probabilities = softmax(self.logits(self.encoder, notes).astype(float), axis=1)
        probabilities[np.array([not note for note in notes], dtype=bool)] = self.unread
        return probabilities

    def settings(self) -> dict[str, Any]:
        return self.chosen

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        state = {"chosen": self.chosen, "unread": self.unread}
        (folder / "finetuned.json").write_text(json.dumps(state), encoding="utf-8")

    def load(self, folder: Path) -> None:
        state = json.loads((folder / "finetuned.json").read_text(encoding="utf-8"))
        self.chosen, self.unread = state["chosen"], state["unread"]
        self.encoder = Encoder(*load_saved(folder, AutoModelForSequenceClassification), self.options)
