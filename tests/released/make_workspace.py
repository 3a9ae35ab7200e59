"""How workspace.tar.xz was made. It calls the release that wrote format 1, and runs only in a checkout of that:

git worktree add ../released 7f09238
PYTHONPATH=../released python tests/released/make_workspace.py
"""

import os
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import cli
from etl.store.audits import Audits
from etl.store.reviewers import Reviewers
from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import export_table
from etl.validation.questions import AUDIT_CHOICES, AUDIT_TICKS
from etl.workspace import Workspace

ARCHIVE = Path(__file__).resolve().with_name("workspace.tar.xz")
SETTINGS = """\
[sources.jessa]
input = "../exports"
labs = "../labs.csv"
max_age_days = 0

[sources.folder]
input = "../letters"
language = "nl"
max_age_days = 0
"""
RULES = """\
[[terms]]
concept = "af"
phrases = ["bibberhart"]

[[unless]]
concepts = ["af"]
followed_by = ["kliniek"]

[cues]
negation = ["nul komma nul"]

[headings]
discharge_drugs = ["meegegeven"]
"""
CRITERIA = """\
[criteria.eligible]
all = ["af", { not = "bleed" }]

[concepts.bleed]
words = ["maagbloeding"]
icd10 = ["K92.2"]
"""
TREATED = "Besluit\nParoxismale VKF. CHA2DS2-VASc 4. Arteriële hypertensie.\n\nMedicatie bij ontslag\nEliquis 5 mg 2x/d"
OWN_STAYS = {
    "own-rule": "Besluit\nOpname voor bibberhart.",
    "own-negation": "Besluit\nPneumonie. Nul komma nul VKF.",
    "decided-af": TREATED,
    "decided-fields": TREATED + " verder",
    "decided-markup": "<p>Besluit</p><p>Opname voor VKF.</p>",
    "undone": TREATED + " levenslang",
    "erased": "Besluit\nVKF bij een reiger.",
}
FOLDER = {"Anna Lijster.txt": TREATED, "2024/Bert Merel.txt": "Pneumonie.", "Carla Reiger.txt": "VKF bij een reiger."}
DECISIONS = [
    ("jessa", "decided-af", "af", "false"),
    ("jessa", "decided-fields", "af_type", "permanent"),
    ("jessa", "decided-fields", "score", "6"),
    ("jessa", "decided-fields", "anticoagulant", "false"),
    ("jessa", "decided-fields", "no_anticoagulant_reason", "refusal"),
    ("jessa", "decided-fields", "hypertension", "false"),
    ("jessa", "decided-fields", "heart_failure", "true"),
    ("jessa", "decided-markup", "af_type", "persistent"),
    ("jessa", "erased", "af", "false"),
    ("folder", "2024/Bert Merel.txt", "af", "true"),
    ("jessa", "undone", "af", "false"),
]


def afqi(*arguments):
    cli.main(["--home", "home", *arguments], standalone_mode=False)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def own_rows(stays):
    record = {"admission_date": "2024-03-01", "discharge_date": "2024-03-05", "age": "70", "sex": "M"}
    ids = [{"note_id": f"{stay}-letter", "patient_id": f"{stay}-patient", "stay_id": stay} for stay in stays]
    return pl.DataFrame(
        row | record | {"department": "Cardiologie", "text": stays[row["stay_id"]]} for row in ids
    ).write_csv()


def write_inputs():
    hospital = make_hospital(100, "nl", seed=7, tidy=True)
    write("exports/hospital.csv", export_table(hospital).write_csv())
    write("labs.csv", hospital.labs.select("patient_id", "date", "test", "value", "unit").write_csv())
    write("exports/own.csv", own_rows(OWN_STAYS))
    write("exports/gone.csv", own_rows({"file-gone": "Besluit\nPermanente VKF."}))
    for name, text in FOLDER.items():
        write(f"letters/{name}", text)
    write("home/afqi.toml", SETTINGS)
    write("home/rules/nl.toml", RULES)
    write("study.toml", CRITERIA)


def review(workspace):
    stays = Snapshot(workspace).scan("stay_findings").collect()
    for source, stay_id, field, value in DECISIONS:
        stay = stays.filter(source=source, stay_id=stay_id).row(0, named=True)
        decision = Decision(source, stay_id, stay["patient_id"], field, value, stay["letters_hash"], "coder")
        last = Reviews(workspace).decide(decision)
    Reviews(workspace).undo(last, "coder")
    write("token.txt", Reviewers(workspace).issue("coder"))
    Reviewers(workspace).issue("former")
    Reviewers(workspace).revoke("former")
    afqi("review", "audit", "--source", "jessa", "--size", "12", "--seed", "1")
    afqi("review", "audit", "--source", "folder", "--size", "3", "--seed", "1")
    blank = dict.fromkeys(AUDIT_CHOICES, "none") | dict.fromkeys(AUDIT_TICKS, "false")
    for item in Audits(workspace).items().join(stays, on=["source", "stay_id"], suffix="_now").to_dicts():
        answers = blank | {"af": str(bool(item["af"])).lower(), "af_type": "unspecified", "anticoagulant": "true"}
        Audits(workspace).answer(item["item"], answers, item["letters_hash_now"], "coder")


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


with TemporaryDirectory() as scratch:
    os.chdir(scratch)
    os.environ["LOGNAME"] = "afqi"
    write_inputs()
    afqi("run")
    review(Workspace(Path("home").absolute()))
    Path("exports/gone.csv").unlink()
    afqi("run")
    afqi("train", "af", "--source", "jessa", "--name", "linear", "--model", "tfidf+logistic")
    afqi("train", "af", "--source", "jessa", "--name", "trees")
    afqi("promote", "linear", "--force")
    afqi("forget", "--source", "jessa", "--patient", "erased-patient")
    afqi("forget", "--source", "folder", "--patient", "Carla Reiger.txt")
    afqi("screen", "study.toml")
    afqi("run")
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for path in sorted(Path().iterdir()):
            archive.add(path, filter=anonymous)
