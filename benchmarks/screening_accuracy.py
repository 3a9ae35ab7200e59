"""The n2c2 criteria and two learned baselines, on 70 model-labelled MTSamples notes.

python benchmarks/screening_accuracy.py DATA_FOLDER

In the labels, caesarean section and tubal ligation are abdominal surgery, and hernia repair is not. Potassium and
fibre are supplements. Regular aspirin counts unless it is for something else. Coronary disease alone is not
ischaemia. Minors and involuntary patients do not make their own decisions.
"""

import hashlib
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import Element, ElementTree, SubElement

import polars as pl

HERE = Path(__file__).parent
SEED = "2018"
QUOTA = {"coronary": 32, "diabetes": 28, "other": 12}


def drawn(notes: pl.DataFrame) -> pl.DataFrame:
    """Notes with a history and a drug list, mostly of coronary disease or diabetes, in the order of a seeded hash."""
    text = pl.col("text").str.to_lowercase()
    rich = text.str.len_chars().is_between(1500, 6000) & text.str.contains("medical history")
    pool = notes.filter(rich, text.str.contains("medications"), text.is_first_distinct())
    stratum = (
        pl.when(text.str.contains("coronary|myocardial"))
        .then(pl.lit("coronary"))
        .when(text.str.contains("diabet"))
        .then(pl.lit("diabetes"))
        .otherwise(pl.lit("other"))
    )
    order = pl.Series([hashlib.sha256((SEED + name).encode()).hexdigest() for name in pool["id"]])
    return pool.sort(order).filter(pl.int_range(pl.len()).over(stratum) < stratum.replace_strict(QUOTA))


def main(data: Path) -> None:
    notes = drawn(pl.read_ndjson(data / "notes" / "mtsamples.jsonl", schema={"id": pl.String, "text": pl.String}))
    labels = pl.read_csv(HERE / "screening_labels.csv")
    if set(notes["id"]) != set(labels["id"]):
        sys.exit("These are not the notes that were labelled.")
    with TemporaryDirectory() as folder:
        for row in notes.join(labels, on="id").iter_rows(named=True):
            root = Element("PatientMatching")
            SubElement(root, "TEXT").text = row["text"]  # The notes have no dates.
            tags = SubElement(root, "TAGS")
            for criterion in labels.columns[1:]:
                SubElement(tags, criterion, met="met" if row[criterion] else "not met")
            ElementTree(root).write(Path(folder, f"{row['id']}.xml"), encoding="utf-8")
        baselines = [f"--baseline={pair}" for pair in ("majority", "tfidf+svm", "tfidf+logistic")]
        screen = [sys.executable, HERE.parent / "cli.py", "--home", folder, "screen", "n2c2"]
        subprocess.run([*screen, "--input", folder, *baselines, *sys.argv[2:]], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
