"""The night's reading: rules and models see only the letters that they have not seen in their present version."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import polars as pl

from etl.budget import Budget
from etl.compute import for_each_part
from etl.concepts.library import load_library
from etl.fingerprint import fingerprint, meaning
from etl.mart.build import concept_lists, steps_version
from etl.mart.letters_in_use import letters_in_use, with_verdicts
from etl.mart.own_indicators import OwnIndicator, read_own_indicators
from etl.progress import log
from etl.settings import Settings
from etl.store.batch_reader import BatchReader
from etl.store.cache import Cache
from etl.store.letters import INDEX_SCHEMA, Parts, in_batches, letter_index, read_part
from etl.store.readings import ReadingCaches, gather, mart_inputs, rule_versions
from etl.store.warehouse import Connection, scalar
from etl.workspace import Workspace
from models.nightly import ModelInUse, predict_batch

PREDICTIONS = {
    **dict.fromkeys(["language", "text_hash", "finding", "value"], pl.String()),
    **{"number": pl.Float64(), "model_overrules": pl.Boolean()},
}
SKIM_FACTOR = 2  # A skim takes so much less memory than a reading.

Work = Callable[[BatchReader, Parts], None]


@dataclass(frozen=True)
class Readers:
    """The rules and the models of one night."""

    workspace: Workspace
    settings: Settings
    models: Sequence[ModelInUse]
    rule_versions: dict[str, str]

    @classmethod
    def of(cls, workspace: Workspace, settings: Settings, models: Sequence[ModelInUse]) -> "Readers":
        languages = sorted({source.language for source in settings.sources.values()})
        return cls(workspace, settings, models, rule_versions(workspace, languages))

    @cached_property
    def lists(self) -> dict[str, pl.DataFrame]:
        return concept_lists(load_library(self.workspace.rules))

    @cached_property
    def own_indicators(self) -> list[OwnIndicator]:
        return read_own_indicators(self.workspace.indicators)

    def rule_version(self, language: str) -> str:
        """Of all that the indicators' answers depend on, but for data, settings and models."""
        lists = [rows.rows() for rows in self.lists.values()]
        own = [meaning(each.query, ".sql") for each in self.own_indicators]
        return fingerprint(self.rule_versions[language], lists, steps_version("headlines"), own)

    @property
    def caches(self) -> ReadingCaches:
        return ReadingCaches.of(self.workspace, self.rule_versions)

    def prediction_cache(self, model: ModelInUse) -> Cache:
        """Models take the rules' findings as input, so new rules mean new predictions."""
        versions = {language: fingerprint(model.version, rules) for language, rules in self.rule_versions.items()}
        return Cache(self.workspace, f"predictions_{model.task}", versions)

    @cached_property
    def index(self) -> pl.DataFrame:
        """Ask for it only after loading."""
        return letter_index(self.workspace)

    def read(self, con: Connection, notes: str) -> tuple[dict[str, pl.DataFrame], pl.DataFrame]:
        """What is read in the table `notes`, and the texts that had to be skimmed or read for it.

        `notes` holds all of a patient's letters or none. They are read in full if anything hints at AF, else skimmed.
        """
        letters = letters_in_use(con, self.workspace, notes, self.index)
        if self.models:  # One may find AF without a word of it, and takes whole parts.
            letters = letters.with_columns(is_asked=True)
        unasked = letters.remove("is_asked")
        in_use = scalar(con, "SELECT sum(memory_usage_bytes) FROM duckdb_memory()")
        size = Budget.of(self.settings.compute).parts_a_batch(in_use)
        skimmed = self.complete("skimming", unasked, self.caches.skims.texts, BatchReader.skim, SKIM_FACTOR * size)
        letters = with_verdicts(letters, self.caches.skims)
        wanted = self.index.join(letters, on="part", how="semi") if self.models else letters.filter("is_read")
        read = self.complete("reading", wanted, self.caches.texts_read, BatchReader.read, size)
        inputs = mart_inputs(self.caches, letters)
        return inputs | {"predictions": self.predictions(inputs["readings"])}, pl.concat([skimmed, read])

    def complete(
        self, label: str, wanted: pl.DataFrame, done: Callable[[str], pl.Series], work: Work, size: float
    ) -> pl.DataFrame:
        """Does `work` on the wanted texts that are not `done`, and returns those."""
        wanted = wanted.select("part", "text_hash").unique()
        known = [done(part).to_frame("text_hash").with_columns(part=pl.lit(part)) for part in wanted["part"].unique()]
        missing = wanted.join(pl.concat(known), on=wanted.columns, how="anti") if known else wanted
        batches = in_batches(missing, self.index, size)
        if batches:
            log.info("%s %s letters", label, f"{missing.height:,}")
        compute = self.settings.compute
        reader = BatchReader(self.workspace, self.caches, max(1, Budget.of(compute).cores // max(1, len(batches))))
        for_each_part(compute, self.workspace.home, batches, partial(work, reader), label, can_be_pickled=True)
        return missing

    def predictions(self, readings: pl.DataFrame) -> pl.DataFrame:
        """A model's task is the finding that it answers. `number` is the probability of AF."""
        rows = [pl.DataFrame(schema=PREDICTIONS)]
        for model in self.models:
            if (texts := readings.filter(letter_language=model.language).select(*INDEX_SCHEMA).unique()).height:
                labels = self.predict(model, texts).rename({"label": "value", "af_probability": "number"}, strict=False)
                rows.append(labels.with_columns(finding=pl.lit(model.task), model_overrules=model.overrules))
        return pl.concat(rows, how="diagonal_relaxed").select(*PREDICTIONS)

    def predict(self, model: ModelInUse, texts: pl.DataFrame) -> pl.DataFrame:
        cache = self.prediction_cache(model)
        missing = [part for part in texts["part"].unique().sort() if not cache.has(part)]

        def predict(part: str) -> None:
            cache.save(part, predict_batch(model.folder, read_part(self.workspace, part), self.caches.load(part)))

        for_each_part(self.settings.compute, self.workspace.home, missing, predict, f"model {model.name}")
        return gather(cache, texts).collect()
