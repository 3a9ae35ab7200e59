"""Exact contributions of a note's words to a tree or linear model over TF-IDF. This needs no extra."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl

from models.examples import with_readings
from models.explain.words import Explanation, Note
from models.model import Model
from models.nightly import cached_model
from models.representations.rule_features import PREFIX, mentions_behind
from models.representations.runs import LONGEST
from models.representations.tfidf import Tfidf
from models.store import read_options

ABSENT = "words that the note lacks"


def explain_note(folder: Path, text: str, own_rules: Path | None = None) -> Explanation | None:
    """Why the saved model gives its answer for this text. None for a model without exact contributions."""
    if read_options(folder).representation != "tfidf":
        return None
    model = cached_model(folder)
    notes = pl.DataFrame({"note_id": [""], "text": [text]})
    example = with_readings(notes, model.options.task, model.options.language, own_rules)
    return exact(model, example, model.predict(example)["label"].item())


def exact(model: Model, example: pl.DataFrame, label: str) -> Explanation:
    """A term's contribution is shared evenly by the words that make it up, wherever it occurs.

    That of a finding by the rules goes to the words of the mentions behind it.
    """
    assert isinstance(model.representation, Tfidf)
    note, features = Note(example["text"].item()), model.features(example)
    contributions = model.learner.contributions(features, model.classes.index(label))
    assert contributions is not None
    names, present = model.representation.feature_names(), set(features.indices)
    places = places_of_terms(model.representation.terms_of(note.words))
    mentions = example["mentions"].explode().struct.unnest()
    for finding in (names[column] for column in present if names[column].startswith(PREFIX)):
        spans = mentions_behind(finding.removeprefix(PREFIX), mentions).select("start", "end").rows()
        places[finding] = [at for start, end in spans for at in note.words_within(start, end)]
    weights = np.zeros(len(note.words))
    other: dict[str, float] = defaultdict(float)
    for column in np.flatnonzero(contributions[0]):
        name, weight = names[column], float(contributions[0, column])
        if column not in present:
            other[f"{name} (not found)" if name.startswith(PREFIX) else ABSENT] += weight
        elif places[name]:
            np.add.at(weights, places[name], weight / len(places[name]))
        else:
            other[name] += weight
    return Explanation(note, label, weights, dict(sorted(other.items(), key=lambda item: -abs(item[1]))))


def places_of_terms(stems: list[str | None]) -> dict[str, list[int]]:
    """For each run of stems, the positions of the words in all its occurrences."""
    kept = [(position, stem) for position, stem in enumerate(stems) if stem]
    places: dict[str, list[int]] = defaultdict(list)
    for length in range(1, LONGEST + 1):
        for start in range(len(kept) - length + 1):
            positions, run = zip(*kept[start : start + length], strict=True)
            places[" ".join(run)].extend(positions)
    return places
