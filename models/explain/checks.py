"""Do the top words really decide the answers?"""

import random
from collections.abc import Collection, Mapping, Sequence

import polars as pl

from models.explain.words import Explanation, Read
from models.model import Model

TOP = 5
RANDOM_DRAWS = 5


def deletion_checks(
    model: Model, read: Read, explained: Mapping[str, Sequence[Explanation]], truth: Sequence[str]
) -> pl.DataFrame:
    """Accuracy on whole notes, with only the top words, and without them; by each method and for random words."""
    notes = [explanation.note for explanation in next(iter(explained.values()))]

    def accuracy(texts: list[str]) -> float:
        answers = model.predict(read(texts))["label"]
        return sum(answer == truth[row % len(notes)] for row, answer in enumerate(answers)) / len(texts)

    def only_and_without(chosen: Sequence[Collection[str]]) -> tuple[float, float]:
        pairs = [(notes[row % len(notes)], words) for row, words in enumerate(chosen)]
        return (
            accuracy([note.keeping(words) for note, words in pairs]),
            accuracy([note.keeping(set(note.distinct).difference(words)) for note, words in pairs]),
        )

    chance = random.Random(model.options.seed)
    choices: dict[str, Sequence[Collection[str]]] = {
        method: [explanation.top(TOP) for explanation in found] for method, found in explained.items()
    }
    choices["random"] = [chance.sample(note.distinct, min(TOP, len(note.distinct))) for note in notes * RANDOM_DRAWS]
    whole = accuracy([note.text for note in notes])
    return pl.DataFrame(
        [(method, whole, *only_and_without(chosen)) for method, chosen in choices.items()],
        schema=["words", "whole_note", "only_these", "without_these"],
        orient="row",
    )
