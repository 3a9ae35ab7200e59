from pathlib import Path

import polars as pl
import pytest
from defusedxml.ElementTree import parse

from etl.studies.screening.metric import score

# How many of the task's 86 test patients met each criterion (Oleynik et al. 2019).
MET = {"ABDOMINAL": 30, "ADVANCED-CAD": 45, "ALCOHOL-ABUSE": 3, "ASP-FOR-MI": 68, "CREATININE": 24}
MET |= {"DIETSUPP-2MOS": 44, "DRUG-ABUSE": 3, "ENGLISH": 73, "HBA1C": 35, "KETO-1YR": 0, "MAJOR-DIABETES": 43}
MET |= {"MAKES-DECISIONS": 83, "MI-6MOS": 8}


def test_the_scorer_gives_the_published_baseline():
    rows = [(name, patient < met, met >= 43) for name, met in MET.items() for patient in range(86)]
    result = score(pl.DataFrame(rows, ["criterion", "truth", "met"], orient="row"))
    assert (round(result.micro, 4), round(result.macro, 4)) == (0.7608, 0.4270)


def test_each_criterion(screen, write_patients):
    lines = Path(__file__).with_name("n2c2_cases.txt").read_text(encoding="utf-8").splitlines()
    cases = [line.replace("\\n", "\n").split(" ", 2) for line in lines if not line.startswith("#")]
    folder = write_patients({str(at): {"2091-06-15": text} for at, (*_, text) in enumerate(cases)})
    answers = screen("n2c2", "--input", folder)
    assert list(answers) == list(MET)
    assert [case for at, case in enumerate(cases) if answers[case[0]][str(at)] is not (case[1] == "+")] == []


def test_xml_is_written_scored_and_read_back(afqi, write_patients, tmp_path):
    notes = {"a": {"2090-01-01": "NSTEMI. HbA1c 7 & <8 ]]>", "2091-01-01": "Well."}, "b": {"2091-01-01": "NSTEMI."}}
    folder = write_patients(notes, {name: {"MI-6MOS": True, "HBA1C": name == "a"} for name in notes})
    first = afqi("screen", "n2c2", "--input", folder, "--output", tmp_path / "out").stdout
    written = parse(tmp_path / "out" / "a.xml").getroot()
    assert written.findtext("TEXT") == parse(folder / "a.xml").getroot().findtext("TEXT")
    assert [written.find(f"TAGS/{name}").get("met") for name in ("HBA1C", "MI-6MOS")] == ["met", "not met"]
    assert first.split()[-4:] == ["micro", "0.7333", "macro", "0.6667"]
    assert afqi("screen", "n2c2", "--input", tmp_path / "out").stdout.split()[-3] == "1.0000"


def test_a_baseline_learns_what_the_criteria_cannot_know(afqi, write_patients):
    notes = {str(at): f"Visit {at}. " + ("Enjoys sailing." if at % 2 else "Enjoys chess.") for at in range(24)}
    folder = write_patients(notes, {name: {"ABDOMINAL": int(name) % 2, "KETO-1YR": False} for name in notes})
    table = afqi("screen", "n2c2", "--input", folder, "--baseline", "tfidf+svm").stdout.splitlines()
    assert table[-4].split() == ["ABDOMINAL", "12", "12", "0", "0.3333", "1.0000"]


def test_a_baseline_can_train_on_another_folder_and_errors_are_listed(afqi, write_patients, tmp_path):
    def patients(numbers, liked):
        notes = {str(at): f"Visit {at}. Enjoys {'sailing' if at % 2 else 'chess'}." for at in numbers}
        return write_patients(notes, {name: {"ABDOMINAL": int(name) % 2 == liked} for name in notes})

    training = patients(range(24), liked=0).rename(tmp_path / "training")
    options = ["--baseline", "svm", "--recipe", "oleynik", "--train", training, "--errors", tmp_path / "errors.csv"]
    assert "in --input too" in afqi("screen", "n2c2", "--input", training, *options, exit_code=1).output
    afqi("screen", "n2c2", "--input", patients(range(30, 34), liked=1), *options)
    errors = pl.read_csv(tmp_path / "errors.csv")["reader", "patient_id"].rows()
    assert errors == [("criteria", 31), ("criteria", 33), *(("svm", at) for at in range(30, 34))]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ('<!DOCTYPE p [<!ENTITY e "SECRET">]><PatientMatching><TEXT>&e;</TEXT></PatientMatching>', "entities"),
        ("<PatientMatching><TEXT>SECRET < 3</TEXT></PatientMatching>", "line 1, column"),
        ("", "not well-formed"),
        ("<Letter>SECRET</Letter>", "no n2c2 file"),
        ('<PatientMatching><TEXT>SECRET</TEXT><TAGS><HBA1C met="yes"/></TAGS></PatientMatching>', "tag HBA1C"),
    ],
)
def test_a_bad_file_is_named_and_not_quoted(afqi, tmp_path, xml, cause):
    (tmp_path / "7.xml").write_text(xml, encoding="utf-8")
    message = afqi("screen", "n2c2", "--input", tmp_path, exit_code=1).output
    assert "7.xml" in message
    assert cause in message
    assert "SECRET" not in message


def test_the_input_is_never_overwritten(afqi, write_patients):
    folder = write_patients({"a": "Well."})
    assert "overwrite" in afqi("screen", "n2c2", "--input", folder, "--output", folder, exit_code=1).output
