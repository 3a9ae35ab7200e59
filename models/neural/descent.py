"""The training loop of the LSTM and the encoder: AdamW, with a warm-up and then linear decay."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from etl.errors import UserError
from etl.progress import track
from models.neural.hardware import by_length, device, tokens_at_once
from models.options import Options

FEWEST_EPOCHS = 3
MOST_EPOCHS = 20


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    batch_size: int
    weight_decay: float = 0.01
    warmup_steps: int | None = None  # A tenth of all steps.

    def as_asked(self, options: Options) -> "Schedule":
        """An option goes before the recipe, and the recipe before this."""
        by_recipe = replace(self, **options.method.schedules.get(options.learner, {}))
        asked = {name: getattr(options, name) for name in ("epochs", "learning_rate", "batch_size")}
        return replace(by_recipe, **{name: value for name, value in asked.items() if value})


def epochs_for(steps: int, examples: int, batch_size: int) -> int:
    """A network needs a number of steps rather than of epochs, so a small set is gone through more often."""
    return min(max(math.ceil(steps * batch_size / examples), FEWEST_EPOCHS), MOST_EPOCHS)


def descend(
    network: torch.nn.Module,
    logits_of: Callable[[np.ndarray], torch.Tensor],
    lengths: Sequence[int],
    labels: np.ndarray,
    schedule: Schedule,
    seed: int,
) -> None:
    """Train `network` in place. `logits_of` takes row numbers, and `lengths` gives each row's tokens."""
    random = np.random.default_rng(seed)
    batches = [
        batch
        for _ in range(schedule.epochs)
        for batch in np.array_split(random.permutation(len(labels)), math.ceil(len(labels) / schedule.batch_size))
    ]
    warmup = len(batches) // 10 if schedule.warmup_steps is None else schedule.warmup_steps
    optimizer = torch.optim.AdamW(
        network.parameters(), lr=schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
    )
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: (step + 1) / warmup if step < warmup else (len(batches) - step) / max(len(batches) - warmup, 1),
    )
    targets = torch.tensor(labels, dtype=torch.long, device=device())
    network.train()
    for batch in track(batches, "Training steps"):
        # A batch of long notes is added up in parts, so that its size does not decide the memory needed.
        for part in by_length([lengths[row] for row in batch], tokens_at_once()):
            rows = batch[part]
            loss = torch.nn.functional.cross_entropy(logits_of(rows).float(), targets[rows], reduction="sum")
            (loss / len(batch)).backward()
        if not torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite():
            raise UserError(f"Training diverged at a learning rate of {schedule.learning_rate:g}. Give a lower one.")
        optimizer.step()
        optimizer.zero_grad()
        rates.step()
    network.eval()
