"""The night's reading: rules and models see only the letters that they have not seen in their present version."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from etl.budget import Budget
from etl.compute import for_each_part
from etl.concepts.library import load_library
from etl.errors import UserError
from etl.fingerprint import fingerprint, meaning
from etl.mart.build import concept_lists, steps_version
from etl.mart.own_indicators import OwnIndicator, read_own_indicators
from etl.progress import log
from etl.settings import Settings
from etl.store.cache import Cache
from etl.store.letters import INDEX_SCHEMA, language_of, letter_index, read_part
from etl.store.readings import ReadingCaches, gather, mart_inputs, rule_versions
from etl.store.reviews import Reviews
from etl.store.warehouse import Connection
from etl.text.reader import read_notes
from etl.text.rules import load_rules
from etl.workspace import Workspace
from models.nightly import ModelInUse, predict_batch

PREDICTIONS = {
    **dict.fromkeys(["language", "text_hash", "finding", "value"], pl.String()),
    **{"number": pl.Float64(), "model_overrules": pl.Boolean()},
}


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

    def read(self, con: Connection) -> tuple[dict[str, pl.DataFrame], pl.DataFrame]:
        """The mart's inputs, and the texts that had to be read for them."""
        index = self.texts_to_read(con)
        parts = index["part"].unique().sort().to_list()
        unread = self.caches.unread(parts)
        rules = {language: load_rules(language, self.workspace.rules) for language in set(map(language_of, unread))}
        fresh = index.filter(pl.col("part").is_in(unread))
        if unread:
            log.info("reading %s letters", f"{fresh.height:,}")

        def read(part: str) -> None:
            threads, own = max(1, Budget.of(self.settings.compute).cores // len(unread)), rules[language_of(part)]
            texts = read_part(self.workspace, part)
            self.caches.save(part, texts, read_notes(texts, own, threads), own.library)

        for_each_part(self.settings.compute, self.workspace.home, unread, read, "reading")
        inputs = mart_inputs(self.caches, index)
        answers = {
            "predictions": self.predictions(inputs["readings"]),
            "decisions": Reviews(self.workspace).decisions(),
        }
        return inputs | answers | self.lists, fresh

    def texts_to_read(self, con: Connection) -> pl.DataFrame:
        query = (
            "SELECT DISTINCT language, text_hash FROM core.notes JOIN state.sources USING (source) WHERE source IN ?"
        )
        wanted = con.sql(query, params=[list(self.settings.sources) or [""]]).pl()
        index = wanted.join(letter_index(self.workspace), on=["language", "text_hash"], how="left")
        if lost := index["part"].null_count():
            raise UserError(
                f"{self.workspace.notes}: the text of {lost:,} loaded letters is missing. Restore this folder, or read "
                "the sources again with `afqi run --reload`. If some of their files are gone, put those back, or give "
                "their letters up by setting mirror = true for one run."
            )
        return index

    def predictions(self, readings: pl.DataFrame) -> pl.DataFrame:
        """A model's task is the finding that it answers. `number` is the probability of AF."""
        rows = [pl.DataFrame(schema=PREDICTIONS)]
        for model in self.models:
            if (texts := readings.filter(letter_language=model.language).select(*INDEX_SCHEMA)).height:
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


def texts_in_use(con: Connection) -> pl.DataFrame:
    """Of every loaded row, also one that a later file overrules or whose source has left the settings."""
    return con.sql("SELECT DISTINCT language, text_hash FROM loaded.letters JOIN state.sources USING (source)").pl()
