"""The study of AF progression: cohort, features, labels and risk, for each source."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from etl.errors import UserError, require_extra
from etl.store.reviews import Reviews
from etl.store.snapshot import Snapshot
from etl.studies.progression.definitions import study_rules
from etl.studies.progression.gold import NO_GOLD, read_gold
from etl.studies.progression.letters import StudyReader
from etl.studies.progression.study import study_source
from etl.text.rules import load_rules
from etl.workspace import Workspace
from jobs.progression.chart import draw_missing
from jobs.progression.summary import describe
from jobs.studies import open_study
from models.progression.study import Tables, learn


def progression(
    workspace: Workspace, only: str | None, gold_file: Path | None, learner: str, seed: int
) -> Iterator[str]:
    """Yields what to print, which comes before any NeedsAttention."""
    if learner == "tabpfn":
        require_extra("tabpfn", "tabpfn")
    with open_study(workspace) as study:
        sources = study.sources(only)
        gold = read_gold(gold_file, sources) if gold_file else NO_GOLD
        audited = Reviews(workspace).audit_patients()
        results = {}
        for source in sources:
            rules = study_rules(load_rules(study.settings.sources[source].language, workspace.rules))
            patients = study_source(study.con, source, StudyReader(rules, Snapshot(workspace).letters))
            own_gold, untrainable = gold.filter(source=source).drop("source"), audited.filter(source=source)
            results[source] = learn(patients, own_gold, untrainable["patient_id"].to_list(), learner, seed)
        if gold_file and not any(tables.labels["gold"].count() for tables in results.values()):
            raise UserError(
                f"{gold_file}: none of its patients is in the onset cohort. Check that the ids are the source's own, "
                "with any leading zeros. Without --gold, the table progression_cohort shows who is in."
            )
        study.save(mart_tables(results), source=sources)
        for source, tables in results.items():
            yield describe(source, tables, gold.filter(source=source).height)
            yield leave_chart(workspace, source, tables)
        study.publish()
        yield f"Tables: progression_* in {study.settings.publish.folder}"


def mart_tables(results: dict[str, Tables]) -> dict[str, pl.DataFrame]:
    return {
        f"progression_{name}": pl.concat(
            getattr(tables, name).with_columns(source=pl.lit(source)).select("source", pl.exclude("source"))
            for source, tables in results.items()
        )
        for name in Tables._fields
    }


def leave_chart(workspace: Workspace, source: str, tables: Tables) -> str:
    path = workspace.reports / f"progression-missing-{source}.png"
    if tables.features.is_empty():
        path.unlink(missing_ok=True)
        return ""
    draw_missing(tables.feature_summary, source, path)
    return f"Chart of missing values: {path}\n"
