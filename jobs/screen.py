"""`screen`: which patients meet which criteria, in the warehouse or in a folder of n2c2 files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from etl.compute import for_each_part
from etl.errors import UserError
from etl.progress import log
from etl.publish.outputs import check_output, check_table_output
from etl.publish.table_file import write_table
from etl.settings import Compute
from etl.studies.screening import n2c2_xml
from etl.studies.screening.criteria import Criteria, load_criteria
from etl.studies.screening.facts import Chart, chart_of_notes, combined
from etl.studies.screening.judge import judge
from etl.studies.screening.metric import score
from etl.workspace import Workspace

Batch = tuple[pl.DataFrame, pl.DataFrame]  # Notes, and their texts.


@dataclass(frozen=True)
class Scoring:
    """What to do with the tags of n2c2 files, besides scoring the criteria."""

    baselines: Sequence[str]
    choices: dict[str, str | None]
    train: Path | None
    errors: Path | None


def screen_warehouse(
    workspace: Workspace, given: str, source: str | None, as_of: date | None, output: Path | None
) -> Iterator[str]:
    from etl.store.letters import read_part
    from etl.studies.screening.warehouse_chart import coded_chart, notes_of, patients_of, with_reviews
    from jobs.studies import open_study

    if output:
        check_table_output(workspace, output)
    criteria = load_criteria(given, workspace.rules)
    with open_study(workspace) as study:

        def screen(name: str) -> pl.DataFrame:
            parts = {str(part): rows for (part,), rows in notes_of(study.con, name).group_by("part")}
            language = study.settings.sources[name].language
            charts = read(criteria, language, list(parts), lambda part: (parts[part], read_part(workspace, part)))
            chart = with_reviews(study.con, name, combined([*charts, coded_chart(study.con, name, criteria)]))
            answers = judge(criteria, patients_of(study.con, name), chart, as_of)
            return answers.select(pl.lit(name).alias("source"), pl.lit(criteria.name).alias("criteria"), pl.all())

        answers = {name: screen(name) for name in study.sources(source)}
        rows = pl.concat(answers.values())
        study.save({"eligibility": rows}, criteria=criteria.name, **({"source": source} if source else {}))
        if output:
            write_table(rows, output)
        yield from (counts(name, each) for name, each in answers.items())
        study.publish()


def screen_files(
    workspace: Workspace,
    given: str,
    folder: Path,
    language: str | None,
    as_of: date | None,
    output: Path | None,
    scoring: Scoring,
) -> Iterator[str]:
    criteria = load_criteria(given, workspace.rules)
    language = language or criteria.file.language or "en"
    files = n2c2_xml.patient_files(folder)
    as_xml = output is not None and (output.is_dir() or not output.suffix)
    if output and as_xml and output.resolve() == files[0].parent.resolve():
        raise UserError(f"{output}: this would overwrite the input files. Name another folder.")
    if output:
        (check_output if as_xml else check_table_output)(workspace, output, *files)
    if scoring.errors:
        check_table_output(workspace, scoring.errors, output, *files)
    if scoring.baselines:
        from jobs.screen_baselines import baseline_answers, candidates

        models = candidates(scoring.baselines, language, scoring.choices)
        training = n2c2_xml.read_patients(n2c2_xml.patient_files(scoring.train)) if scoring.train else None
    batches, tags = {batch[0].name: batch for batch in n2c2_xml.in_batches(files)}, []

    def load(name: str) -> Batch:
        patients, their_tags = n2c2_xml.read_patients(batches[name])
        tags.append(their_tags)
        notes = n2c2_xml.split_notes(patients)
        return notes.drop("text").with_columns(text_id="note_id"), notes.select("note_id", "text")

    chart = combined(read(criteria, language, list(batches), load))
    answers = judge(criteria, pl.Series([file.stem for file in files]), chart, as_of)
    if output and as_xml:
        n2c2_xml.write_patients(files, answers, output)
    elif output:
        write_table(answers, output)
    yield counts(criteria.name, answers)
    tagged = answers.join(pl.concat(tags), on=["patient_id", "criterion"], maintain_order="left")
    if (scoring.baselines or scoring.errors) and tagged.is_empty():
        raise UserError(
            f"{folder}: --baseline and --errors need the files' tags, and these have none for these criteria."
        )
    if tagged.height:
        scores = {"criteria": tagged}
        if scoring.baselines:
            scores |= baseline_answers((n2c2_xml.read_patients(files)[0], tagged), training, models, language)
        if scoring.errors:
            write_table(errors_of(scores), scoring.errors)
        yield score_table(scores)


def errors_of(answers: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """Unknown counts as not met, as in the score. The criteria's errors come with their evidence."""
    rows = pl.concat(
        [own.select(pl.lit(name).alias("reader"), pl.all()) for name, own in answers.items()], how="diagonal"
    )
    return rows.filter(pl.col("met").fill_null(False) != pl.col("truth"))


def read(criteria: Criteria, language: str, batches: list[str], load: Callable[[str], Batch]) -> list[Chart]:
    if batches and (unread := criteria.without_words(language)):
        log.warning("notes in `%s` are not searched for these, which have no words in it: %s", language, unread)
    rules, charts = criteria.vocabulary.rules(language, criteria.concepts(criteria.tests())), dict[str, Chart]()

    def work(name: str) -> None:
        charts[name] = chart_of_notes(*load(name), criteria, rules)

    for_each_part(Compute(), Path(), batches, work, "reading")  # Never on a cluster: the facts stay in memory.
    return [charts[name] for name in batches]


def counts(title: str, answers: pl.DataFrame) -> str:
    met = pl.col("met")
    totals = answers.group_by("criterion", maintain_order=True).agg(
        met.sum(), (~met).sum().alias("not met"), unknown=met.null_count()
    )
    return f"{title}: {answers['patient_id'].n_unique():,} patients\n{plain(totals)}\n"


def score_table(answers: dict[str, pl.DataFrame]) -> str:
    scores = {name: score(rows) for name, rows in answers.items()}
    table = scores["criteria"].criteria.select(
        pl.col("criterion"), pl.col("truly_met", "missed", "wrongly_met").name.replace("_", " ")
    )
    table = pl.concat([table, pl.DataFrame({"criterion": ["micro", "macro"]})], how="diagonal")
    columns = {f"F1 {name}": [*each.criteria["f1"], each.micro, each.macro] for name, each in scores.items()}
    return f"Against the files' tags, by the n2c2 metric\n{plain(table.hstack(pl.DataFrame(columns)))}"


def plain(table: pl.DataFrame) -> str:
    def shown(cell: object) -> str:
        return "" if cell is None else f"{cell:.4f}" if isinstance(cell, float) else str(cell)

    rows = [table.columns, *([*map(shown, row)] for row in table.iter_rows())]
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join(["", name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows)
