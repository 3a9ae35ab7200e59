"""SHAP and LIME, for any model: both watch its answer while words are left out, at every place where they occur."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from models.explain.words import Explanation, Note, Read
from models.model import Model

# A note has more distinct words than samples can tell apart, so both methods first select this many.
WORDS_WEIGHED = 20


@dataclass(frozen=True)
class Perturbed:
    model: Model
    read: Read
    note: Note
    label: str
    samples: int

    def probability(self, variants: Iterable[Iterable[str]]) -> np.ndarray:
        """Of the label, with only each variant's words kept. The rules read each one anew."""
        examples = self.read([self.note.keeping(set(words)) for words in variants])
        return self.model.probabilities(examples)[:, self.model.classes.index(self.label)]

    def explanation(self, weights: Iterable[tuple[str, float]]) -> Explanation:
        return Explanation(self.note, self.label, self.note.spread(dict(weights)))

    def lime(self) -> Explanation:
        from lime.lime_text import LimeTextExplainer

        # It is shown the list of distinct words, so that it splits and compares them as the other methods do.
        found = LimeTextExplainer(split_expression=str.split, random_state=self.model.options.seed).explain_instance(
            " ".join(self.note.distinct),
            lambda variants: self.probability(map(str.split, variants))[:, None],
            labels=[0],
            num_features=WORDS_WEIGHED,
            num_samples=self.samples,
        )
        return self.explanation((str(word), weight) for word, weight in found.as_list(0))

    def shap(self) -> Explanation:
        """Kernel SHAP. The weights add up to the probability, less that of a note without words."""
        from shap import KernelExplainer

        words = self.note.distinct
        explainer = KernelExplainer(
            lambda masks: self.probability(compress(words, mask) for mask in masks), np.zeros((1, len(words)))
        )
        np.random.seed(self.model.options.seed)  # It takes no seed of its own.
        with warnings.catch_warnings(action="ignore"):  # Selection complains of words that change nothing.
            values = explainer.shap_values(
                np.ones(len(words)), nsamples=self.samples, l1_reg=f"num_features({WORDS_WEIGHED})", silent=True
            )
        return self.explanation(zip(words, values, strict=True))
