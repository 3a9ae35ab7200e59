"""Every choice that shapes a model. They are saved with it, so a new one needs a default that changes nothing."""

from dataclasses import dataclass

from models.recipes import RECIPES, Recipe


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the part that uses it."""

    task: str
    language: str
    representation: str = "tfidf"
    learner: str = "xgboost"
    recipe: str = "default"
    ngrams: int | None = None
    rule_features: bool = True
    encoder: str | None = None
    long_notes: str = "mentions"
    vectors: str | None = None
    pooling: str = "mean"
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    max_tokens: int | None = None
    search_trials: int = 0
    min_class_size: int = 3
    seed: int = 0

    @property
    def method(self) -> Recipe:
        return RECIPES[self.recipe]

    @property
    def follows_paper(self) -> bool:
        return self.recipe != "default"
