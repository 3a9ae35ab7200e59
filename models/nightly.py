"""Promoted models, as the nightly run sees them. `status` imports this, so heavy imports wait."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from etl.errors import UserError
from etl.fingerprint import code_fingerprint, fingerprint
from etl.workspace import Workspace
from models.promotions import Promotion, in_force, read_promotions
from models.store import MANIFEST, load_model, model_folder, trained_names, verify

if TYPE_CHECKING:
    import polars as pl

    from etl.text.reader import Reading
    from models.model import Model

CODE_THAT_PREDICTS = ("models/*.py", "models/representations/*.py", "models/learners/*.py", "models/neural/*.py")


@dataclass(frozen=True)
class ModelInUse:
    task: str
    name: str
    version: str
    language: str
    folder: Path
    overrules: bool


def in_use(workspace: Workspace, *on_trial: Promotion) -> list[ModelInUse]:
    """At most one model for each task and language. One on trial stands in for the one that is promoted."""
    models = []
    for (task, language), promotion in sorted(in_force([*read_promotions(workspace), *on_trial]).items()):
        try:
            folder = model_folder(workspace, promotion.name)
            version = fingerprint(verify(folder, quickly=True), code_fingerprint(*CODE_THAT_PREDICTS))
        except UserError as error:
            raise UserError(f"{error}\nTo run without it: afqi promote {promotion.name} --undo") from None
        models.append(ModelInUse(task, promotion.name, version, language, folder, promotion.overrules))
    return models


@lru_cache(maxsize=3)
def _loaded(folder: Path, manifest: bytes) -> "Model":
    return load_model(folder)


def cached_model(folder: Path) -> "Model":
    """Loaded once a process, and again if the folder is replaced."""
    return _loaded(folder, (folder / MANIFEST).read_bytes())


def predict_batch(folder: Path, letters: "pl.DataFrame", reading: "Reading") -> "pl.DataFrame":
    """`note_id`, `label` and its `probability`; for the task `af` also `af_probability`.

    Letters in another language than the model's get no row.
    """
    import polars as pl

    from models.examples import as_examples, is_in_language

    model = cached_model(folder)
    examples = as_examples(letters.select("note_id", "text"), reading, model.options.task)
    answers = model.predict(examples.filter(is_in_language(model.options.language)))
    if model.options.task != "af":
        return answers
    probability = pl.col("probability")
    return answers.with_columns(af_probability=pl.when(label="true").then(probability).otherwise(1 - probability))


def trained_on(workspace: Workspace, source: str, patient_id: str) -> list[str]:
    """The models that saw a patient, or may have: a damaged folder cannot say."""
    import polars as pl

    from models.seen import saw_patient

    def may_have_seen(folder: Path) -> bool:
        try:
            verify(folder, quickly=True)
        except UserError:
            return True
        return saw_patient(folder, pl.DataFrame({"source": source, "patient_id": patient_id}), if_unknown=True).item()

    return [name for name in trained_names(workspace) if may_have_seen(workspace.trained / name)]
