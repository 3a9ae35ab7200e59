"""Do the top words really decide the answers?"""

import random
from collections.abc import Collection, Mapping, Sequence
from itertools import cycle, islice
from operator import eq
from statistics import fmean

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

    chance = random.Random(model.options.seed)
    choices: dict[str, Sequence[Collection[str]]] = {
        method: [explanation.top(TOP) for explanation in found] for method, found in explained.items()
    }
    choices["random"] = [chance.sample(note.distinct, min(TOP, len(note.distinct))) for note in notes * RANDOM_DRAWS]
    trials = [[note.text for note in notes]]
    for chosen in choices.values():
        pairs = list(zip(cycle(notes), chosen))
        trials.append([note.keeping(words) for note, words in pairs])
        trials.append([note.keeping(set(note.distinct).difference(words)) for note, words in pairs])
    # All at once, as each reading has a fixed cost.
    answers = iter(model.predict(read([text for texts in trials for text in texts]))["label"])
    whole, *others = (fmean(map(eq, islice(answers, len(texts)), cycle(truth))) for texts in trials)
    return pl.DataFrame(
        {"words": list(choices), "whole_note": whole, "only_these": others[::2], "without_these": others[1::2]}
    )
