"""A model against what the nightly run uses now, on the stays of patients whom neither has seen."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from etl.workspace import Workspace
from models.evaluation.metrics import Estimate, bootstrap, weighted_f1
from models.labelled.dataset import with_groups
from models.labelled.night_readings import as_read
from models.labelled.warehouse import STAY, audited_labels, letters_of, stays_with_letters, with_labels
from models.model import positions
from models.nightly import cached_model
from models.score_labels import NO_SCORE
from models.seen import saw_patient, unseen

FEWEST_STAYS = {"reviews": 50, "codes": 20, "rules": 20}
FEWEST_OUTSIDE_COMMONEST_CLASS = {"reviews": 10, "codes": 3, "rules": 3}
MOST_STAYS = 20_000
# As in the night: AF in any letter counts; otherwise the last letter that is not silent.
SILENCE = {"af": "false", "af_type": "unspecified", "score": NO_SCORE}


@dataclass(frozen=True)
class Contest:
    judge: str  # reviews, codes or rules
    stays: int
    challenger: Estimate
    holder: Estimate
    lead: Estimate  # The challenger's F1 less the rules', both on the same resamples.

    @property
    def beats_rules(self) -> bool:
        """Codes cannot show this: coders skip AF that did not affect care, and a model learns to skip it too."""
        return self.judge == "reviews" and (self.lead["low"] or 0) > 0


def hold_contest(workspace: Workspace, challenger: Path, holder: Path | None) -> Contest | None:
    """The holder is the rules where no model is in use. None where there are too few stays to judge."""
    options = cached_model(challenger).options
    task, folders = options.task, [challenger, *([holder] if holder else [])]
    found = stays_with_letters(workspace, None, options.language)
    stays = with_labels(workspace, found, task)
    stays = stays.with_columns(pl.col("reviews").fill_null(audited_labels(workspace, found, task)))
    for folder in folders:
        stays = stays.filter(~saw_patient(folder, stays))
    for judge in ("reviews", "rules" if task == "score" else "codes"):
        judged = stays if judge == "rules" else stays.drop_nulls(judge)
        if len(judged) < FEWEST_STAYS[judge]:
            continue
        judged = judged.sample(min(len(judged), MOST_STAYS), seed=0)
        answers = _answers(workspace, judged, folders).drop_nulls(judge)
        commonest = max(answers[judge].unique_counts(), default=0)
        if len(answers) >= FEWEST_STAYS[judge] and len(answers) - commonest >= FEWEST_OUTSIDE_COMMONEST_CLASS[judge]:
            return Contest(judge, len(answers), *_scores(answers, judge, "model_1" if holder else "rules", task))
    return None


def _answers(workspace: Workspace, stays: pl.DataFrame, folders: list[Path]) -> pl.DataFrame:
    """Each stay with the answer of the `rules`, and of `model_0` and so on."""
    models = [cached_model(folder) for folder in folders]
    task, language = models[0].options.task, models[0].options.language
    letters = with_groups(letters_of(workspace, stays).join(stays.drop("note_id"), on=STAY, maintain_order="left"))
    for folder in folders:
        letters = unseen(letters, folder)
    letters, _ = as_read(workspace, letters, task, language)
    answers = {"rules": letters["rules_label"]}
    answers |= {f"model_{number}": model.predict(letters)["label"] for number, model in enumerate(models)}
    spoken = [pl.col(name).filter(pl.col(name) != SILENCE[task]).last().fill_null(SILENCE[task]) for name in answers]
    return letters.with_columns(**answers).group_by(*STAY, "group", "codes", "reviews").agg(spoken)


def _scores(answers: pl.DataFrame, judge: str, holder: str, task: str) -> list[Estimate]:
    """The challenger's F1, the holder's, and the challenger's lead over the rules."""
    readers = ("model_0", holder, "rules")
    classes = (
        ["false", "true"] if task == "af" else sorted({label for name in (judge, *readers) for label in answers[name]})
    )
    truth, *predicted = (positions(answers[name], classes) for name in (judge, *readers))

    def figures(weights: np.ndarray) -> np.ndarray:
        f1 = [weighted_f1(len(classes), truth, labels, 0 * truth, weights, task != "af")[0] for labels in predicted]
        return np.array([f1[0], f1[1], f1[0] - f1[2]])

    return bootstrap(figures, answers["group"].to_numpy())
