"""Time `train`, `predict` and `compare` beside plain scikit-learn.

    python -m benchmarks.classifiers train DATA --notes 1000
    python -m benchmarks.classifiers predict DATA --notes 20000
    python -m benchmarks.classifiers compare DATA --notes 1000
    python -m benchmarks.classifiers write DATA notes.parquet --notes 42000

DATA is the folder with medical_abstracts.csv. afqi is timed as a whole process. scikit-learn is timed in this one,
with its libraries imported and its notes in memory.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click
import numpy as np
import polars as pl
from nltk.stem.snowball import SnowballStemmer
from nltk.tokenize import NLTKWordTokenizer
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import HalvingRandomSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from xgboost import XGBClassifier

from etl.synthetic.hospital import make_hospital
from models.evaluation.splits import k_folds, oversampled, undersampled
from models.labelled.dataset import with_groups
from models.learners import boosting, forest, linear
from models.model import encode
from models.options import Options
from models.recipes import RECIPES

NOTE_LENGTH = 10_500
PLAIN_PREDICTS = 1000  # Its rate does not depend on the number of notes, and 20,000 would take minutes.
CLI = Path(__file__).parents[1] / "cli.py"
DATA = click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
WORDS, STEMMER = NLTKWordTokenizer(), SnowballStemmer("english")


def long_notes(data: Path, count: int, seed: int) -> pl.DataFrame:
    """Generated letters, labelled by their codes, and filled out with real abstracts for a real vocabulary."""
    abstracts = pl.read_csv(data / "medical_abstracts.csv")["medical_abstract"]
    filler = [line for text in abstracts if not re.search("(?i)fibrill|flutter", text) for line in text.split(". ")]
    hospital, random = make_hospital(count * 5 // 4, "en", seed, without_letter=0), np.random.default_rng(seed)
    coded = hospital.stays.select("stay_id", af="af_coded").drop_nulls()
    letters = hospital.letters.filter(kind="letter").select("note_id", "patient_id", "stay_id", "text")
    letters = letters.join(coded, on="stay_id", maintain_order="left").head(count)
    texts = [
        f"{text}\n\nDiscussion:\n{'. '.join(filler[at] for at in random.integers(len(filler), size=100))}"[:NOTE_LENGTH]
        for text in letters["text"]
    ]
    return letters.with_columns(text=pl.Series(texts))


def tokenize(text: str) -> list[str]:
    return [STEMMER.stem(word) for word in WORDS.tokenize(text) if word.isalnum() and word not in ENGLISH_STOP_WORDS]


def plain_tfidf(ngrams: int, most_terms: int, **settings: bool) -> TfidfVectorizer:
    return TfidfVectorizer(
        tokenizer=tokenize, token_pattern=None, ngram_range=(1, ngrams), min_df=2, max_features=most_terms, **settings
    )


@contextmanager
def timed(name: str, times: dict[str, np.ndarray]) -> Iterator[None]:
    def now() -> np.ndarray:
        return np.array([time.perf_counter(), sum(os.times()[:4])])

    started = now()
    yield
    times[name] = now() - started
    click.echo(f"{name}: {times[name][0]:.1f} s, {times[name][1]:.1f} s of CPU")


def show_ratio(plain: np.ndarray, ours: np.ndarray) -> None:
    click.echo("afqi is {:.1f} times as fast by the clock, and {:.1f} times by CPU.".format(*plain / ours))


@click.group(help=__doc__)
@click.pass_context
def main(ctx: click.Context) -> None:
    ctx.obj = Path(ctx.with_resource(tempfile.TemporaryDirectory()))


def afqi(work: Path, *arguments: object) -> None:
    subprocess.run(
        [sys.executable, CLI, "--home", work / "home", *map(str, arguments)], check=True, capture_output=True
    )


@main.command()
@DATA
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--notes", default=42_000)
def write(data: Path, path: Path, notes: int) -> None:
    """Write long notes to a Parquet file, to measure memory on."""
    long_notes(data, notes, seed=0).write_parquet(path)


@main.command()
@DATA
@click.option("--notes", default=1000)
@click.pass_obj
def train(work: Path, data: Path, notes: int) -> None:
    """Both train on four fifths of the notes, and are tested on 1,000 others."""
    labelled, test = long_notes(data, notes, seed=0), long_notes(data, 1000, seed=1)
    labelled.write_csv(work / "train.csv")
    test.write_csv(work / "test.csv")
    times: dict[str, np.ndarray] = {}
    with timed("afqi", times):
        afqi(work, "train", "af", "--data", work / "train.csv", "--language", "en")
    with timed("plain", times):
        part = labelled.sample(fraction=0.8, seed=0)
        part, vectorizer = part[undersampled(part["af"].to_numpy())], plain_tfidf(3, RECIPES["published"].most_terms)
        features, labels = vectorizer.fit_transform(part["text"]), part["af"].cast(pl.Int8).to_numpy()
        features, stop_features, labels, stop_labels = train_test_split(
            features, labels, test_size=0.15, random_state=0
        )
        search = HalvingRandomSearchCV(
            XGBClassifier(early_stopping_rounds=boosting.PATIENCE, max_bin=boosting.BINS),
            boosting.PUBLISHED_SPACE,
            n_candidates=boosting.SEARCH_CANDIDATES,
            min_resources="exhaust",
            scoring="f1",
            random_state=0,
        ).fit(features, labels, eval_set=[(stop_features, stop_labels)], verbose=False)
    show_ratio(times["plain"], times["afqi"])
    afqi(work, "predict", "af", work / "test.csv", "--output", work / "answers.parquet")
    ours, plain = (
        pl.read_parquet(work / "answers.parquet")["label"] == "true",
        search.predict(vectorizer.transform(test["text"])),
    )
    click.echo(f"F1: afqi {f1_score(test['af'], ours):.3f}, plain {f1_score(test['af'], plain == 1):.3f}")


@main.command()
@DATA
@click.option("--notes", default=20_000)
@click.pass_obj
def predict(work: Path, data: Path, notes: int) -> None:
    labelled, unlabelled = long_notes(data, 300, seed=0), long_notes(data, notes, seed=1)
    labelled.write_csv(work / "train.csv")
    unlabelled.write_csv(work / "notes.csv")
    afqi(work, "train", "af", "--data", work / "train.csv", "--language", "en")
    plain = make_pipeline(
        plain_tfidf(3, RECIPES["published"].most_terms), XGBClassifier(max_depth=3, max_bin=boosting.BINS)
    )
    plain.fit(labelled["text"], labelled["af"])
    times: dict[str, np.ndarray] = {}
    with timed("afqi", times):
        afqi(work, "predict", "af", work / "notes.csv", "--output", work / "answers.csv")
    sample = unlabelled["text"].head(PLAIN_PREDICTS)
    with timed("plain", times):
        plain.predict_proba(sample)
    click.echo(
        f"Notes a second: afqi {len(unlabelled) / times['afqi'][0]:,.0f}, plain {len(sample) / times['plain'][0]:,.0f}"
    )
    show_ratio(times["plain"] / len(sample), times["afqi"] / len(unlabelled))


@main.command()
@DATA
@click.option("--notes", "count", default=1000)
@click.option("--folds", default=3)
@click.pass_obj
def compare(work: Path, data: Path, count: int, folds: int) -> None:
    """The four TF-IDF models, with the same folds, oversampling and learners' settings."""
    notes = pl.read_csv(data / "medical_abstracts.csv", new_columns=["label", "text"], infer_schema=False).head(count)
    notes.write_csv(work / "notes.csv")
    times: dict[str, np.ndarray] = {}
    with timed("afqi", times):
        models = ["--model", "logistic,svm,forest,xgboost", "--folds", folds, "--output", work]
        afqi(work, "compare", "label", "--data", work / "notes.csv", "--language", "en", *models)
    ours = dict(pl.read_csv(work / "comparison.csv")["model", "macro_f1"].iter_rows())
    classes, labels = encode(notes["label"])
    groups = with_groups(notes.with_columns(patient_id=pl.lit(None, pl.String)))["group"].to_numpy()
    options = Options("label", "en")
    learners = {
        "logistic": linear.Logistic(options, classes).estimator,
        "svm": partial(LinearSVC, C=linear.Svm(options, classes).estimator().C, dual=True, tol=0.1),
        "forest": forest.Forest(options, classes).estimator,
        "xgboost": partial(XGBClassifier, max_bin=boosting.BINS, **boosting.DEFAULTS),
    }
    for name, learner in learners.items():
        predicted = np.empty_like(labels)
        with timed(name, times):
            for learn, test in k_folds(labels, groups, folds):
                vectorizer, rows = (
                    plain_tfidf(2, RECIPES["default"].most_terms, sublinear_tf=True),
                    oversampled(labels[learn]),
                )
                fitted = learner().fit(vectorizer.fit_transform(notes["text"][learn])[rows], labels[learn][rows])
                predicted[test] = fitted.predict(vectorizer.transform(notes["text"][test]))
        click.echo(
            f"  macro F1: afqi {ours[f'tfidf+{name}']:.3f}, plain {f1_score(labels, predicted, average='macro'):.3f}"
        )
    show_ratio(np.sum([times[name] for name in learners], axis=0), times["afqi"])


if __name__ == "__main__":
    main()
