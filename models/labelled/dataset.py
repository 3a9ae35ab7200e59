"""The examples that a command was pointed at: read, grouped for splitting, and checked before any training."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.progress import log
from etl.store.reviews import Reviews
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace
from models.evaluation.splits import linked_groups
from models.examples import is_readable
from models.labelled import warehouse
from models.labelled.file import read_labelled_file
from models.labelled.night_readings import as_read
from models.options import Options
from models.seen import ANY_SOURCE, hashed

FEWEST_EXAMPLES = 20
MOST_CLASSES = 100
FILE_LABELS = "a column of the file"
LABEL_ORIGINS = {"codes": "the codes", "reviews": "reviewers' decisions", "rules": "the rules' own reading"}


@dataclass(frozen=True)
class Origin:
    """A file, or else the warehouse."""

    data: Path | None = None
    source: str | None = None
    language: str | None = None
    labels: str | None = None
    label_column: str | None = None
    text_column: str | None = None


@dataclass(frozen=True)
class Dataset:
    examples: pl.DataFrame
    language: str
    name: str
    labels: list[str]  # Where they came from, the first that has one winning. Empty for a file.
    left_out: dict[str, int] = field(default_factory=dict)
    reading_seconds: float = 0  # What the rules took for a note.

    def keep(self, wanted: pl.Expr | pl.Series, otherwise: str) -> "Dataset":
        kept = self.examples.filter(wanted)
        if not (removed := len(self.examples) - len(kept)):
            return self
        log.info("left out %s: %s", f"{removed:,}", otherwise)
        return replace(self, examples=kept, left_out=self.left_out | {otherwise: removed})

    def suited(self, options: Options) -> Options:
        if options.learner == "rules" and not self.read_by_rules:
            raise UserError(f"The rules do not read {options.task}, so `rules` is no model for it. Choose another.")
        # Given the rules' findings, a model that is trained on their answers would only copy them.
        return replace(
            options, language=self.language, rule_features=options.rule_features and "rules" not in self.labels
        )

    @property
    def read_by_rules(self) -> bool:
        return self.examples["rules_label"].is_not_null().any()

    @property
    def labels_in_words(self) -> str:
        return ", else ".join(LABEL_ORIGINS[name] for name in self.labels) or FILE_LABELS


def load_dataset(
    workspace: Workspace, task: str, origin: Origin, choose: Callable[[Dataset], pl.DataFrame] | None = None
) -> Dataset:
    """`choose` narrows the labelled rows before any is read. Labels that the rules will give are still null then."""
    if origin.data is None:
        dataset = _from_warehouse(workspace, task, origin)
    elif origin.language is None:
        raise UserError(f"{origin.data}: say which language its notes are in, with --language en, nl or es.")
    else:
        notes = read_labelled_file(origin.data, task, origin.language, origin.label_column, origin.text_column)
        dataset = Dataset(notes, origin.language, origin.data.name, [])
    if "rules" not in dataset.labels:
        dataset = dataset.keep(pl.col("label").is_not_null(), "no label")
    notes = choose(dataset) if choose else dataset.examples
    notes = notes if origin.data else warehouse.with_texts(workspace, notes)
    examples, seconds = as_read(workspace, notes, task, dataset.language)
    if "rules" in dataset.labels:
        examples = examples.with_columns(label=pl.coalesce("label", "rules_label"))
    dataset = replace(dataset, examples=examples, reading_seconds=seconds).keep(
        pl.col("label").is_not_null(), "no label"
    )
    dataset = dataset.keep(is_readable(dataset.language), "empty, only a headline, too long, or in another language")
    if dataset.examples.is_empty():
        raise UserError(
            f"{dataset.name}: no note has both a text and a label for {task} (from {dataset.labels_in_words}).\n"
            "Check the label column, load the codes, or review some stays."
        )
    return replace(dataset, examples=with_groups(dataset.examples))


def _from_warehouse(workspace: Workspace, task: str, origin: Origin) -> Dataset:
    found = warehouse.stays_with_letters(workspace, origin.source, origin.language)
    usual = ["reviews", "rules" if task in warehouse.LABELLED_BY_RULES else "codes"]
    labels = [origin.labels] if origin.labels else usual
    label = pl.coalesce(*(name for name in labels if name != "rules"), pl.lit(None, pl.String))
    stays = warehouse.with_labels(workspace, found, task).with_columns(label=label)
    name = ", ".join(found["source"].unique().sort())
    dataset = Dataset(stays, found["language"][0], name, labels)
    if task == "af_type":
        dataset = dataset.keep(found["af_rules"] | stays["label"].is_not_null(), "no AF")
    return dataset


def with_groups(examples: pl.DataFrame) -> pl.DataFrame:
    """Notes of one patient, and notes with one text, share a `group`."""
    texts = hashed(examples["text"])
    patients = hashed(examples["patient_id"]).fill_null(texts)
    return examples.with_columns(text_key=texts, group=linked_groups(patients, texts))


def for_training(workspace: Workspace, dataset: Dataset, min_class_size: int) -> Dataset:
    dataset = dataset.keep(~_is_audited(workspace, dataset.examples), "in the audit sample")
    if (classes := dataset.examples["label"].n_unique()) > MOST_CLASSES:
        raise UserError(
            f"{dataset.name}: {classes:,} different labels, and the limit is {MOST_CLASSES}. Check the column."
        )
    before = dataset.examples
    dataset = dataset.keep(pl.len().over("label") >= min_class_size, f"in a class of fewer than {min_class_size} notes")
    if dataset.examples["label"].n_unique() < 2:
        raise UserError(
            f"{dataset.name}: training needs two classes of at least {min_class_size} notes each. "
            f"Found: {class_sizes(before)}.\nAdd examples of another class, or check the labels."
        )
    if (groups := dataset.examples["group"].n_unique()) < FEWEST_EXAMPLES:
        raise UserError(
            f"{dataset.name}: too few examples: {groups} patients with distinct notes, where training needs at least "
            f"{FEWEST_EXAMPLES}.\nLabel more notes; a useful model takes hundreds. The rules work without any."
        )
    return dataset


def class_sizes(examples: pl.DataFrame) -> str:
    sizes = examples["label"].value_counts().sort("label")
    return ", ".join(f"{label} ({count:,})" for label, count in sizes.iter_rows()) or "none"


def _is_audited(workspace: Workspace, examples: pl.DataFrame) -> pl.Expr:
    """An audit patient is known by id, and in a file without ids by the text of a letter."""
    patients = Reviews(workspace).audit_patients()
    if patients.is_empty():
        return pl.lit(False)
    in_any_source = pl.concat([patients, patients.with_columns(source=pl.lit(ANY_SOURCE))])
    identity = pl.concat_str("source", "patient_id", separator="/")
    audited = identity.is_in(in_any_source.select(identity).to_series().to_list()).fill_null(False)
    if Snapshot(workspace).exists:
        letters = warehouse.letters_of(workspace, warehouse.audited_stays(workspace, patients))
        audited |= pl.col("text_key").is_in(hashed(letters["text"]).to_list())
    return audited.any().over("patient_id") & pl.col("patient_id").is_not_null() | audited
