"""The account of why a figure moved, over a few nights of one hospital."""

import re

import polars as pl

from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace
from tests.support import configure_export, published, write_rows

SCORED, NO_AF = "Opname voor VKF. CHA2DS2-VASc 3.", "Opname voor pneumonie."


def test_each_change_has_its_cause_and_the_account_adds_up(afqi, home, tmp_path):
    stays = {str(at): {"text": SCORED if at < 20 else NO_AF, "icd_codes": ""} for at in range(25)}

    def night(settings=""):
        shared = {"discharge_date": "2024-03-15"}
        rows = [{"note_id": at, "stay_id": at, "patient_id": f"p{at}", **shared, **each} for at, each in stays.items()]
        configure_export(home, write_rows(tmp_path / "letters.csv", rows), f"mirror = true\n{settings}")
        afqi("run", "--accept-volume")
        changes = published(home, "qi_changes").filter(
            pl.col("run_id") == pl.max("run_id"), indicator="score_documented"
        )
        return sorted(changes.select("stay_id", "before", "after", "cause").rows())

    def account(*options):
        text = afqi("changes", *options).stdout
        return " ".join(re.search(r"  score_documented\n((?:    .*\n)+)", text)[1].split())

    assert night() == []
    assert re.search(r"stays: since run 1 \(.*\)\n  No answer changed", afqi("changes").stdout)

    for at in range(20, 25):
        stays[str(at)]["icd_codes"] = "I48.0"
    assert night() == [(str(at), None, "not_met", "codes") for at in range(20, 25)]
    afqi("run")
    assert account() == "20 of 20 before, 100.0% +0 +5 new or changed codes (5 stays) 20 of 25 now, 80.0%"

    stays["0"]["text"], stays["30"] = "Opname voor VKF.", stays.pop("1") | {"text": f"{SCORED} Stabiel."}
    seen = Snapshot(Workspace(home)).scan("stay_summary").filter(stay_id="2").collect()["letters_hash"].item()
    Reviews(Workspace(home)).decide(Decision("jessa", "2", "p2", "af", "false", seen, "coder"))
    assert night() == [
        ("0", "met", "not_met", "letter"),
        ("1", "met", None, "removed_stay"),
        ("2", "met", None, "decision"),
        ("30", None, "met", "new_stay"),
    ]
    assert night("[cohort]\naf_from = 'text'") == [(str(at), "not_met", None, "settings") for at in range(20, 25)]
    whole = account("--since", "2020-01-01")
    assert whole.startswith("20 of 20") and whole.endswith("18 of 19 now, 94.7%") and "erased" not in whole

    afqi("forget", "--source", "jessa", "--patient", "p0")
    assert "p0" not in published(home, "qi_changes")["patient_id"]
    assert "-1 -1 erased patients" in account("--since", "2020-01-01")
