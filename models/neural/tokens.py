"""From notes to an encoder's input, and from its output for segments back to one row a note."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from torch.nn.utils.rnn import pad_sequence

from etl.errors import UserError
from etl.progress import track
from models.neural.hardware import by_length, device, tokens_at_once
from models.neural.long_notes import passages, segments
from models.options import Options

USUAL_TOKENS = 512
FEWEST_TOKENS = 8
NOTES_AT_ONCE = 256

Segments = list[np.ndarray]  # One note's token ids. None at all where it holds nothing to read.
Inputs = dict[str, torch.Tensor]


def token_limit(tokenizer: Any, config: Any, options: Options) -> int:
    positions = getattr(config, "max_position_embeddings", USUAL_TOKENS)
    if "roberta" in config.model_type or config.model_type in ("camembert", "longformer", "mpnet"):
        positions -= config.pad_token_id + 1  # These number their positions from after the padding token.
    most = min(positions, tokenizer.model_max_length)
    if options.max_tokens and not FEWEST_TOKENS <= options.max_tokens <= most:
        raise UserError(f"--max-tokens {options.max_tokens}: this encoder takes from {FEWEST_TOKENS} to {most}.")
    return options.max_tokens or min(most, USUAL_TOKENS)


@dataclass
class Encoder:
    tokenizer: Any
    network: Any
    options: Options

    def __post_init__(self) -> None:
        self.limit = token_limit(self.tokenizer, self.network.config, self.options)

    def save(self, folder: Path) -> None:
        """A whole copy, so that a trained model needs no hub."""
        self.tokenizer.save_pretrained(folder)
        self.network.save_pretrained(folder)

    def tokenize(self, texts: list[str], **settings: Any) -> Any:
        return self.tokenizer(
            texts, truncation=False, return_special_tokens_mask=True, return_attention_mask=False, **settings
        )

    def positions(self, special: list[int]) -> list[list[int]]:
        """Each segment's positions in a tokenized passage, between the special tokens that open and close it."""
        if 0 not in special:
            return []
        first, count = special.index(0), special.count(0)
        opening, closing = range(first), range(first + count, len(special))
        room = self.limit - len(opening) - len(closing)
        return [
            [*opening, *(first + position for position in segment), *closing]
            for segment in segments(count, room, self.options.long_notes)
        ]

    def segments(self, examples: pl.DataFrame) -> list[Segments]:
        texts = passages(examples, self.options)
        notes: list[Segments] = [[] for _ in texts]
        rows = [row for row, text in enumerate(texts) if text]
        for start in range(0, len(rows), NOTES_AT_ONCE):
            batch = rows[start : start + NOTES_AT_ONCE]
            encoded = self.tokenize([texts[row] for row in batch])
            for row, ids, special in zip(batch, encoded["input_ids"], encoded["special_tokens_mask"], strict=True):
                all_ids = np.array(ids, dtype=np.int32)
                notes[row] = [all_ids[positions] for positions in self.positions(special)]
        return notes

    def inputs(self, pieces: Segments) -> Inputs:
        ids = [torch.from_numpy(piece).long() for piece in pieces]
        padded = pad_sequence(ids, batch_first=True, padding_value=self.tokenizer.pad_token_id)
        mask = pad_sequence([torch.ones_like(piece) for piece in ids], batch_first=True)
        return {"input_ids": padded.to(device()), "attention_mask": mask.to(device())}

    def pooled(self, notes: Sequence[Segments], read: Callable[[Inputs], torch.Tensor], width: int) -> np.ndarray:
        """The mean of `read` over each note's segments; zeros for a note without any."""
        pieces = [piece for note in notes for piece in note]
        counts = np.array([len(note) for note in notes], dtype=int)
        owners = np.repeat(np.arange(len(notes)), counts)
        totals = np.zeros((len(notes), width), dtype=np.float32)
        with torch.inference_mode():
            for rows in track(list(by_length([len(piece) for piece in pieces], tokens_at_once())), "Encoding"):
                np.add.at(totals, owners[rows], read(self.inputs([pieces[row] for row in rows])).cpu().numpy())
        return totals / np.maximum(counts, 1)[:, None].astype(np.float32)
