"""The default model's accuracy beside plain scikit-learn pipelines, on the same five folds.

    python -m benchmarks.baselines DATA

DATA is the folder with medical_abstracts.csv and codiesp.csv.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from xgboost import XGBClassifier

from etl.workspace import Workspace
from models.catalogue import new_options
from models.evaluation.comparison import Comparison
from models.evaluation.splits import k_folds
from models.labelled.dataset import Origin, load_dataset
from models.model import encode

SETS = {
    "condition_label": ("medical_abstracts.csv", "en", "medical_abstract"),
    "af": ("codiesp.csv", "es", "text"),
    "hypertension": ("codiesp.csv", "es", "text"),
}
PLAIN = {
    "balanced logistic regression": LogisticRegression(class_weight="balanced", max_iter=1000),
    "balanced linear SVM": LinearSVC(class_weight="balanced"),
    "XGBoost": XGBClassifier(n_estimators=50, max_depth=4, max_bin=32),
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", default=0, help="Of the folds.")
def main(data: Path, seed: int) -> None:
    for task, (file, language, column) in SETS.items():
        with TemporaryDirectory() as home:
            origin = Origin(data / file, language=language, text_column=column)
            dataset = load_dataset(Workspace(Path(home)), task, origin)
        examples = dataset.examples
        labels = encode(examples["label"])[1]
        folds = k_folds(labels, examples["group"].to_numpy(), 5, seed)
        [outcomes] = Comparison(examples, folds, oversample=False).run([dataset.suited(new_options(task, None, {}))])
        answers = {"afqi's default": np.empty_like(labels)}
        for fold, outcome in zip(folds, outcomes, strict=True):
            answers["afqi's default"][fold.test] = outcome.predicted
        for name, learner in PLAIN.items():
            words = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english" if language == "en" else None)
            answers[name] = cross_val_predict(
                make_pipeline(words, learner), examples["text"].to_list(), labels, cv=folds
            )
        for name, predicted in answers.items():
            click.echo(f"{task:<18}{name:<32}macro F1 {f1_score(labels, predicted, average='macro'):.3f}")


if __name__ == "__main__":
    main()
