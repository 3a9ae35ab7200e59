"""What a run tells its user, and leaves for `status`."""

from dataclasses import asdict
from itertools import groupby

from etl.settings import Settings
from etl.store.history import Run, last_totals
from etl.store.status import update_status
from etl.store.warehouse import Connection
from etl.workspace import Workspace

RECENT_RUNS = 5
LOST_WITHOUT = {
    ("letters",): "no letters: only what codes and labs show is reported",
    ("note_id",): "no note_id: a letter is known by its text, and each file mirrors itself",
    ("patient_id",): "no patient_id: earlier stays' codes do not count, and intervals ignore repeat stays",
    ("discharge_date",): "no discharge_date: no periods, trends or qi_monthly",
    ("admission_date",): "no admission_date: dated codes and labs find their stay only on its last day",
    ("age",): "no age or birth_date: minors cannot be left out, and scores use the letter's age",
    ("sex",): "no sex: scores use the letter's",
    ("department",): "no department: departments cannot be compared",
    ("icd_codes", "diagnoses"): "no icd_codes: no risk factors or AF type from codes",
    ("icd_codes", "diagnoses", "af_label"): "no icd_codes or af_label: no coding audit, and no training on codes",
    ("labs",): "no labs: creatinine counts only where the letter gives it",
}


def leave_status(con: Connection, workspace: Workspace, settings: Settings, run: Run) -> None:
    runs = con.sql(
        "SELECT run_id, command, status, started_at, finished_at, sum(files_read)::INTEGER AS files_read, "
        f"sum(notes_read)::INTEGER AS notes_read FROM state.runs GROUP BY ALL ORDER BY run_id DESC LIMIT {RECENT_RUNS}"
    )
    shown = ("stays", "notes", "af_stays", "data_through", "newest_data_at", "rule_version")
    sources = {
        name: {key: totals[key] for key in shown}
        | {"max_age_days": source.max_age_days}
        | {"disabled": disabled(con, name)}
        for name, source in settings.sources.items()
        if (totals := last_totals(con, name))
    }
    failed = [asdict(check) for check in run.checks if check.failed]
    update_status(workspace, runs=runs.pl().to_dicts(), sources=sources, failed_checks=failed)


def headline_table(con: Connection) -> str:
    lines = []
    for (source, population), rows in groupby(
        con.table("mart.headlines").pl().to_dicts(), lambda row: (row["source"], row["population"])
    ):
        lines += ["", f"{source}, {population} stays"]
        for row in rows:
            share = (
                "" if row["proportion"] is None else "{proportion:6.1%}  ({ci_low:.1%} to {ci_high:.1%})".format(**row)
            )
            unsure = f"  {row['undetermined']:,} of them undetermined" if row["undetermined"] else ""
            counts = f"{row['numerator']:>8,} of {row['denominator']:<8,}"
            lines.append(f"  {row['indicator']:<32}{counts}{share}{unsure}".rstrip())
    return "\n".join(lines[1:])


def disabled(con: Connection, source: str) -> list[str]:
    found = con.execute("SELECT unnest(columns) FROM state.sources WHERE source = ?", [source]).fetchall()
    return [loss for needs, loss in LOST_WITHOUT.items() if not set(needs) & {column for (column,) in found}]
