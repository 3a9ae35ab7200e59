"""An LSTM over fixed word vectors."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from scipy.special import softmax
from torch import nn

from models.neural.descent import Schedule, descend, epochs_for
from models.neural.hardware import by_length, device, tokens_at_once
from models.neural.sequences import Sequences
from models.parts import Learner

CELLS = 64
DROPOUT = 0.5
USUAL_BATCH = 16
USUAL_STEPS = 600
USUAL_RATE = 0.01


class Network(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.cells = nn.LSTM(width, CELLS, batch_first=True)
        self.head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(CELLS, classes))

    def forward(self, vectors: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """Each cell's strongest state: the last one alone has forgotten the start of a letter."""
        states, _ = self.cells(vectors)
        padding = torch.arange(vectors.shape[1], device=vectors.device) >= lengths[:, None]
        return self.head(states.masked_fill(padding[:, :, None], -1).max(dim=1).values)


def inputs(features: Sequences, rows: Any) -> tuple[torch.Tensor, torch.Tensor]:
    lengths = [len(features.notes[row]) for row in rows]
    vectors = np.zeros((len(lengths), max(*lengths, 1), features.vectors.shape[1]), dtype=np.float32)
    for at, row in enumerate(rows):
        vectors[at, : lengths[at]] = features.vectors[features.notes[row]]
    return torch.from_numpy(vectors).to(device()), torch.tensor(lengths, device=device()).clamp(min=1)


class Lstm(Learner):
    network: Network
    chosen: dict[str, Any]

    def fit(self, features: Sequences, labels: np.ndarray, groups: np.ndarray) -> None:
        batch_size = self.options.batch_size or USUAL_BATCH
        usual = Schedule(epochs_for(USUAL_STEPS, len(labels), batch_size), USUAL_RATE, batch_size)
        schedule = usual.as_asked(self.options)
        torch.manual_seed(self.options.seed)
        self.network = Network(features.vectors.shape[1], len(self.classes)).to(device())
        lengths = [len(note) for note in features.notes]
        descend(
            self.network,
            lambda rows: self.network(*inputs(features, rows)),
            lengths,
            labels,
            schedule,
            self.options.seed,
        )
        self.chosen = asdict(schedule)

    def probabilities(self, features: Sequences) -> np.ndarray:
        logits = np.zeros((len(features), len(self.classes)))
        with torch.inference_mode():
            for rows in by_length([max(len(note), 1) for note in features.notes], 8 * tokens_at_once()):
                logits[rows] = self.network(*inputs(features, rows)).cpu().numpy()
        return softmax(logits, axis=1)

    def settings(self) -> dict[str, Any]:
        return self.chosen

    def save(self, folder: Path) -> None:
        weights = {name: tensor.cpu().clone() for name, tensor in self.network.state_dict().items()}
        save_file(weights, folder / "lstm.safetensors")
        (folder / "lstm.json").write_text(json.dumps(self.chosen), encoding="utf-8")

    def load(self, folder: Path) -> None:
        weights = load_file(folder / "lstm.safetensors")
        self.network = Network(weights["cells.weight_ih_l0"].shape[1], len(self.classes))
        self.network.load_state_dict(weights)
        self.network.to(device()).eval()
        self.chosen = json.loads((folder / "lstm.json").read_text(encoding="utf-8"))
