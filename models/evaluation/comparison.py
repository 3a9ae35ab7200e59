"""Many models on the same folds. What they have in common is computed once, and each result is kept as it comes."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import sklearn.ensemble  # noqa: F401  # Before any thread starts: its packages import each other.
import xgboost  # noqa: F401  # Its threads can be limited only once it is loaded.
from threadpoolctl import threadpool_limits

from etl.files import replacing
from etl.fingerprint import fingerprint
from etl.progress import track
from models.calibration import Calibration
from models.catalogue import BASELINES, REPRESENTATIONS, new_learner, new_representation, parts_of
from models.evaluation.splits import Split, oversampled
from models.model import encode, fit_learner
from models.options import Options
from models.parts import Features, Learner

FITS_AT_ONCE = 3  # Each may hold a copy of the features.


class Outcome(NamedTuple):
    """Of one model on one fold's test rows. Seconds include its whole share of the work done in common."""

    probabilities: np.ndarray
    predicted: np.ndarray
    training_seconds: np.ndarray
    predicting_seconds: np.ndarray


class FoldFeatures(NamedTuple):
    rows: np.ndarray  # Of the examples, one for each of `train`.
    train: Features
    test: Features
    training_seconds: float
    predicting_seconds: float


Key = tuple[object, ...]
FeaturesByKey = dict[Key, Future[FoldFeatures]]


@dataclass
class Comparison:
    examples: pl.DataFrame
    splits: Sequence[Split]
    oversample: bool
    kept_in: Path | None = None  # A folder that is particular to these examples and splits.
    prepared: dict[Key, tuple[Features, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.classes, self.labels = encode(self.examples["label"])
        self.groups = self.examples["group"].to_numpy()

    def run(self, candidates: Sequence[Options]) -> list[list[Outcome]]:
        """For each candidate, its outcome on each fold."""
        with _fitting_pool(1 if any(map(_runs_alone, candidates)) else FITS_AT_ONCE) as pool:
            # The pool works in order, so a fold's features are made while the fold before is fitted, and then let go.
            started: list[Future[Outcome]] = []
            features = self._start_features(pool, candidates, 0) if self.splits else {}
            for fold in range(len(self.splits)):
                ahead = self._start_features(pool, candidates, fold + 1) if fold + 1 < len(self.splits) else {}
                started += [pool.submit(self._outcome, options, fold, features) for options in candidates]
                features = ahead
            outcomes = [each.result() for each in track(started, "fitting")]
        return [outcomes[place :: len(candidates)] for place in range(len(candidates))]

    def _start_features(self, pool: Executor, candidates: Sequence[Options], fold: int) -> FeaturesByKey:
        features: FeaturesByKey = {}
        for options in candidates:
            if not self._kept(options, fold) and (key := self._features_key(options)) not in features:
                self._prepare(options)
                features[key] = pool.submit(self._represent, options, self.splits[fold])
        return features

    def _outcome(self, options: Options, fold: int, features: FeaturesByKey) -> Outcome:
        if kept := self._kept(options, fold):
            with np.load(kept) as saved:
                return Outcome(**saved)
        learnt = self._learn(options, features[self._features_key(options)].result())
        if path := self._path(options, fold):
            with replacing(path) as draft, draft.open("wb") as file:
                np.savez(file, **learnt._asdict())
        return learnt

    def _oversamples(self, options: Options) -> bool:
        return self.oversample and options.learner not in BASELINES

    def _features_key(self, options: Options) -> Key:
        return *_representation_key(options), self._oversamples(options)

    def _kept(self, options: Options, fold: int) -> Path | None:
        return path if (path := self._path(options, fold)) and path.exists() else None

    def _path(self, options: Options, fold: int) -> Path | None:
        return self.kept_in and self.kept_in / f"{fingerprint(_identity(options), self.oversample)}-{fold}.npz"

    def _prepare(self, options: Options) -> None:
        if (key := _representation_key(options)) not in self.prepared:
            started, representation = time.perf_counter(), new_representation(options)
            prepared = representation.prepare(self.examples)
            prepared = representation.share(prepared) if len(self.splits) > 1 else prepared
            self.prepared[key] = prepared, time.perf_counter() - started

    def _represent(self, options: Options, split: Split) -> FoldFeatures:
        representation = new_representation(options)
        prepared, seconds = self.prepared[_representation_key(options)]
        a_note, started = seconds / len(self.examples), time.perf_counter()
        representation.fit(prepared[split.train])
        rows, train = split.train, representation.transform(prepared[split.train])
        if self._oversamples(options):
            repeated = oversampled(self.labels[rows], options.seed)
            rows, train = rows[repeated], train[repeated]
        fitted = time.perf_counter()
        test = representation.transform(prepared[split.test])
        predicting = time.perf_counter() - fitted + a_note * len(split.test)
        return FoldFeatures(rows, train, test, fitted - started + a_note * len(split.train), predicting)

    def _learn(self, options: Options, features: FoldFeatures) -> Outcome:
        started, rows = time.perf_counter(), features.rows
        learner, calibration = self._fit(options, features.train, self.labels[rows], self.groups[rows])
        fitted = time.perf_counter()
        probabilities = calibration.apply(learner.probabilities(features.test))
        return Outcome(
            probabilities,
            calibration.decide(probabilities),
            np.array(features.training_seconds + fitted - started),
            np.array(features.predicting_seconds + time.perf_counter() - fitted),
        )

    def _fit(
        self, options: Options, features: Features, labels: np.ndarray, groups: np.ndarray
    ) -> tuple[Learner, Calibration]:
        if not self._oversamples(options):
            return fit_learner(options, self.classes, features, labels, groups)
        learner = new_learner(options, self.classes)
        learner.fit(features, labels, groups)
        return learner, Calibration()


@contextmanager
def _fitting_pool(most: int) -> Iterator[Executor]:
    """The fits share out the cores, as the libraries' idle threads would spin on them."""
    workers = min(most, pl.thread_pool_size())
    share = pl.thread_pool_size() // workers if workers > 1 else None
    pool = ThreadPoolExecutor(workers, initializer=threadpool_limits, initargs=(share, "openmp"))
    try:
        with threadpool_limits(share, "blas"):
            yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _runs_alone(options: Options) -> bool:
    """Neural libraries seed one generator for the process, and the search silences its warnings."""
    return options.method.halving_search or any(part.extra for part in parts_of(options))


def _identity(options: Options) -> object:
    """An encoder's folder or a file of vectors may be replaced under the same name."""
    named = [Path(name).expanduser() for name in (options.encoder, options.vectors) if name]
    files = sorted(file for path in named for file in (path, *path.glob("*")) if file.is_file())
    return options, [file.stat().st_mtime_ns for file in files]


def _representation_key(options: Options) -> Key:
    return options.representation, *(getattr(options, name) for name in REPRESENTATIONS[options.representation].uses)
