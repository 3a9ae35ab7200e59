"""The representations and learners by name, and which go together. A part is imported only when it is used."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from etl.errors import UserError, require_extra
from models.options import Options
from models.recipes import RECIPES

if TYPE_CHECKING:
    from models.parts import Learner, Representation

EXTRAS = {"encoder": ("torch", "transformers", "safetensors"), "vectors": ("gensim",)}
BASELINES = ("majority", "rules")
ENCODER_OPTIONS = ("encoder", "long_notes", "max_tokens")


@dataclass(frozen=True)
class Part:
    path: str
    form: str  # Of the features that a representation gives, or a learner takes.
    uses: tuple[str, ...] = ()  # The options that shape it.
    extra: str | None = None

    def require(self) -> None:
        if self.extra:
            require_extra(self.extra, *EXTRAS[self.extra])

    def __call__(self, *arguments: Any) -> Any:
        self.require()
        return resolve_name(self.path)(*arguments)


REPRESENTATIONS = {
    "tfidf": Part("models.representations.tfidf:Tfidf", "table", ("recipe", "ngrams", "rule_features")),
    "fasttext": Part("models.representations.fasttext:FastText", "table", ("vectors", "pooling"), "vectors"),
    "doc2vec": Part("models.representations.doc2vec:Doc2Vec", "table", (), "vectors"),
    "frozen": Part("models.representations.frozen:FrozenEncoder", "table", ENCODER_OPTIONS, "encoder"),
    "words": Part("models.representations.fasttext:WordVectors", "sequence", ("vectors", "max_tokens"), "vectors"),
    "text": Part("models.parts:Representation", "text"),
}
LEARNERS = {
    "majority": Part("models.learners.baselines:Majority", "text"),
    "rules": Part("models.learners.baselines:RulesAnswer", "text"),
    "blend": Part("models.learners.blend:Blend", "table"),
    "logistic": Part("models.learners.linear:Logistic", "table"),
    "svm": Part("models.learners.linear:Svm", "table"),
    "forest": Part("models.learners.forest:Forest", "table"),
    "xgboost": Part("models.learners.boosting:Boosting", "table"),
    "lstm": Part("models.learners.lstm:Lstm", "sequence", ("recipe",), "encoder"),
    "finetuned": Part("models.learners.finetuned:FineTuned", "text", ("recipe", *ENCODER_OPTIONS), "encoder"),
}


def partners(learner: str) -> list[str]:
    return [name for name, part in REPRESENTATIONS.items() if part.form == LEARNERS[learner].form]


def parse_pair(pair: str) -> tuple[str, str]:
    """Read `tfidf+svm`. A learner alone gets its usual representation."""
    representation, _, learner = pair.lower().replace(" ", "").rpartition("+")
    if learner not in LEARNERS:
        raise UserError(
            f"{pair}: no such model. Write REPRESENTATION+LEARNER, or a learner alone.\n"
            f"Representations: {', '.join(REPRESENTATIONS)}. Learners: {', '.join(LEARNERS)}."
        )
    fitting = partners(learner)
    if representation and representation not in fitting:
        raise UserError(f"{pair}: this pair cannot work. Use {' or '.join(f'{name}+{learner}' for name in fitting)}.")
    return representation or fitting[0], learner


def new_options(task: str, pair: str | None, choices: dict[str, Any]) -> Options:
    """Options from a command's choices, where None is no choice. The data gives the language later."""
    chosen = {name: value for name, value in choices.items() if value is not None}
    recipe = RECIPES[chosen.get("recipe", "default")]
    usual_pair = recipe.score_pair if task == "score" else recipe.pair
    options = Options(task, "", *parse_pair(pair or usual_pair), **{**recipe.choices, **chosen})
    options = replace(options, rule_features=options.rule_features and not options.follows_paper)
    for part in parts_of(options):
        part.require()
    return options


def check_parts(options: Options, classes: Sequence[str]) -> None:
    new_representation(options).check()
    new_learner(options, classes).check()


def pair_name(options: Options) -> str:
    return options.learner if options.representation == "text" else f"{options.representation}+{options.learner}"


def parts_of(options: Options) -> tuple[Part, Part]:
    return REPRESENTATIONS[options.representation], LEARNERS[options.learner]


def new_representation(options: Options) -> "Representation":
    return REPRESENTATIONS[options.representation](options)


def new_learner(options: Options, classes: Sequence[str]) -> "Learner":
    return LEARNERS[options.learner](options, classes)
