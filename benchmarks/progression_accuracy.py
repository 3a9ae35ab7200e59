"""Silver labels beside model-written ones, through the real commands. An excluded patient is a third label, -1.

python -m benchmarks.progression_accuracy benchmarks/study_sets/unseen/progression.jsonl
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
import polars as pl
from polars import col
from sklearn.metrics import cohen_kappa_score

from models.evaluation.metrics import bootstrap

CLI = Path(__file__).parents[1] / "cli.py"
ONSET_LETTERS = {
    "en": "Admitted with new-onset atrial fibrillation.",
    "nl": "Opname wegens voorkamerfibrillatie de novo.",
    "es": "Ingresa por fibrilación auricular de novo.",
    "fr": "Admission pour fibrillation auriculaire de novo.",
}


def export(patients: pl.DataFrame) -> pl.DataFrame:
    """A coded first stay with a plain letter, and a visit for each later letter."""
    onsets = patients.select("id", date="onset_date", text=col("language").replace(ONSET_LETTERS), code=pl.lit("I48.0"))
    later = patients.select("id", "letters").explode("letters").unnest("letters").with_columns(code=pl.lit("Z09"))
    return pl.concat([onsets, later]).select(
        "text",
        **dict.fromkeys(["note_id", "stay_id"], pl.format("{}/{}", "id", "date")),
        **dict.fromkeys(["admission_date", "discharge_date", "note_date"], col("date")),
        patient_id="id",
        icd_codes="code",
        age=70,
    )


def silver_labels(patients: pl.DataFrame, home: Path) -> pl.DataFrame:
    """Of patients with one language."""

    def afqi(*arguments: str | Path) -> None:
        subprocess.run([sys.executable, CLI, "--home", home, *arguments], check=True, stdout=subprocess.DEVNULL)

    export(patients).write_csv(path := home / "letters.csv")
    afqi("build-cohort", "--source", "notes", "--language", patients["language"][0], "--input", path)
    afqi("progression")
    return pl.read_parquet(home / "published" / "progression_labels.parquet").select("silver", id="patient_id")


def main(path: Path) -> None:
    patients = pl.read_ndjson(path)
    with TemporaryDirectory() as folder:
        found = [silver_labels(some, Path(mkdtemp(dir=folder))) for some in patients.partition_by("language")]
    labels = patients.join(pl.concat(found), on="id", how="left", maintain_order="left").fill_null(-1)
    truth, silver = labels["label"].to_numpy(), labels["silver"].to_numpy()

    def figures(weights: np.ndarray) -> np.ndarray:
        return np.array([cohen_kappa_score(truth, silver, sample_weight=weights)])

    kappa = next(iter(bootstrap(figures, np.arange(labels.height))))
    print(labels.group_by("label", "silver").len().sort("label", "silver"))
    print(
        f"{(truth == silver).sum()} of {labels.height} agree.",
        "Kappa {:.2f} ({:.2f} to {:.2f})".format(*kappa.values()),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
