"""Integrated Gradients, for the LSTM and the fine-tuned encoder, on the label's logit less the mean of all."""

import numpy as np
import polars as pl
import torch
from captum.attr import IntegratedGradients

from models.explain.words import Explanation, Note
from models.learners.lstm import Lstm, inputs
from models.model import Model
from models.neural.hardware import tokens_at_once
from models.neural.long_notes import passages
from models.neural.tokens import Encoder

STEPS = 32


def integrated_gradients(model: Model, example: pl.DataFrame, label: str) -> Explanation:
    note, target = Note(example["text"].item()), model.classes.index(label)
    if isinstance(model.learner, Lstm):
        features = model.features(example)
        words = [features.words[row] for row in features.notes[0]]
        weights = through_lstm(model.learner, *inputs(features, [0]), target)
    else:
        passage = Note(passages(example, model.options)[0])
        words, weights = passage.words, through_encoder(model.learner.encoder, passage, target)  # type: ignore[attr-defined]
    return Explanation(note, label, note.aligned(words, weights))


def centred(logits: torch.Tensor) -> torch.Tensor:
    """What raises all classes alike changes no answer."""
    return logits - logits.mean(dim=1, keepdim=True)


def through_lstm(learner: Lstm, vectors: torch.Tensor, lengths: torch.Tensor, target: int) -> np.ndarray:
    """From zero vectors, which is how it sees unknown words."""
    method = IntegratedGradients(lambda vectors, lengths: centred(learner.network(vectors, lengths)))
    with torch.backends.cudnn.flags(enabled=False):  # cuDNN gives an LSTM's gradients only in training.
        found = method.attribute(vectors, target=target, additional_forward_args=(lengths,), n_steps=STEPS)
    return found[0].sum(dim=1).detach().cpu().numpy()


def through_encoder(encoder: Encoder, passage: Note, target: int) -> np.ndarray:
    """From padding in the place of each token. A word gets the sum of its tokens."""
    encoded = encoder.tokenize([passage.text], return_offsets_mapping=True)
    ids, special = np.array(encoded["input_ids"][0]), encoded["special_tokens_mask"][0]
    blank = np.where(special, ids, encoder.tokenizer.pad_token_id)
    network, of_tokens = encoder.network, np.zeros(len(ids))

    def logits(vectors: torch.Tensor) -> torch.Tensor:
        return centred(network(inputs_embeds=vectors).logits)

    segments = encoder.positions(special)
    for positions in segments:
        vectors, baseline = (
            network.get_input_embeddings()(encoder.inputs([ids[positions], blank[positions]])["input_ids"])
            .detach()
            .split(1)
        )
        found = IntegratedGradients(logits).attribute(
            vectors, baseline, target, n_steps=STEPS, internal_batch_size=max(tokens_at_once() // len(positions), 1)
        )
        of_tokens[positions] += found[0].sum(dim=1).detach().cpu().numpy() / len(segments)

    word_at = np.full(len(passage.text) + 1, -1)
    for word, (start, end) in enumerate(passage.spans):
        word_at[start:end] = word
    weights = np.zeros(len(passage.words) + 1)  # The last place takes punctuation.
    np.add.at(weights, [word_at[end - 1] for _, end in encoded["offset_mapping"][0]], of_tokens)
    return weights[:-1]
