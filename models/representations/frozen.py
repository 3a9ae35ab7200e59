"""A note as the mean of a pretrained encoder's last states. The encoder itself learns nothing."""

from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import torch

from models.neural.encoders import encoder_name, load_pretrained, load_saved
from models.neural.tokens import Encoder, Inputs
from models.parts import Representation


class FrozenEncoder(Representation):
    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(*load_pretrained(encoder_name(self.options)), self.options)

    def check(self) -> None:
        _ = self.encoder

    def prepare(self, examples: pl.DataFrame) -> np.ndarray:
        width = self.encoder.network.config.hidden_size
        return self.encoder.pooled(self.encoder.segments(examples), self.mean_state, width)

    def mean_state(self, inputs: Inputs) -> torch.Tensor:
        mask = inputs["attention_mask"].unsqueeze(-1)
        return (self.encoder.network(**inputs).last_hidden_state * mask).sum(dim=1) / mask.sum(dim=1)

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)

    def load(self, folder: Path) -> None:
        self.encoder = Encoder(*load_saved(folder), self.options)
