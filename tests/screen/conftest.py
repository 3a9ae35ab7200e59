import json
from xml.sax.saxutils import escape

import polars as pl
import pytest


@pytest.fixture
def write_patients(tmp_path):
    """n2c2 files from {patient: text or {date: text}}."""

    def write(patients, tags=None):
        folder = tmp_path / "patients"
        folder.mkdir(exist_ok=True)
        for name, notes in patients.items():
            dated = [] if isinstance(notes, str) else [f"\nRecord date: {day}\n\n{notes[day]}\n****\n" for day in notes]
            answers = (tags or {}).get(name, {}).items()
            marks = "".join(f'<{key} met="{"met" if met else "not met"}" />' for key, met in answers)
            text = escape("".join(dated) or notes)
            xml = f"<PatientMatching><TEXT>{text}</TEXT><TAGS>{marks}</TAGS></PatientMatching>"
            (folder / f"{name}.xml").write_text(xml, encoding="utf-8")
        return folder

    return write


@pytest.fixture
def write_criteria(tmp_path):
    def write(toml, name="study", encoding="utf-8"):
        path = tmp_path / f"{name}.toml"
        path.write_text(toml, encoding=encoding)
        return path

    return write


@pytest.fixture
def screen(afqi, tmp_path):
    """Answers as {criterion: {patient: met}}; `.evidence` then has the rest."""

    def call(criteria, *options):
        afqi("screen", criteria, "--output", tmp_path / "answers.parquet", *options)
        rows = pl.read_parquet(tmp_path / "answers.parquet").select("criterion", "patient_id", "met", "evidence").rows()
        call.evidence = {(name, patient): json.loads(evidence or "[]") for name, patient, _, evidence in rows}
        answers = {}
        for name, patient, met, _ in rows:
            answers.setdefault(name, {})[patient] = met
        return answers

    return call
