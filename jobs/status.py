"""The state of the nightly job, for a person or a monitor. It never opens the warehouse, and answers during a run."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

from etl.errors import UserError
from etl.store.status import read_status
from etl.workspace import Workspace
from models.nightly import in_use
from models.promotions import in_force, read_promotions


def current_status(workspace: Workspace) -> dict[str, Any]:
    status: dict[str, Any] = {"state": "never_run", "since": None, "problem": None}
    status |= {"runs": [], "sources": {}, "failed_checks": []} | read_status(workspace)
    if status["state"] == "running" and not workspace.is_locked():
        # Read again: the run may have ended between the two looks.
        status |= read_status(workspace)
        status["state"] = "interrupted" if status["state"] == "running" else status["state"]
    for source in status["sources"].values():  # Worked out now, so that it also shows a scheduler that has stopped.
        newest = source["newest_data_at"] and datetime.fromisoformat(source["newest_data_at"]).replace(tzinfo=UTC)
        source["age_days"] = round((datetime.now(UTC) - newest) / timedelta(days=1), 2) if newest else None
        source["stale"] = bool(newest and 0 < source["max_age_days"] < source["age_days"])
    try:
        promoted = in_force(read_promotions(workspace)).values()
        status["models"] = [{"task": each.task, "name": each.name, "language": each.language} for each in promoted]
        in_use(workspace)  # Finds a damaged model before the night does.
    except UserError as damage:
        status = {"models": []} | status | {"problem": str(damage)}
    return status


def status_text(workspace: Workspace, as_json: bool) -> str:
    status = current_status(workspace)
    if as_json:
        return json.dumps(status, indent=2)
    lines = [
        f"State: {status['state'].replace('_', ' ')}" + (f", since {status['since']} UTC" if status["since"] else "")
    ]
    lines += filter(None, [status["problem"]])
    for name, source in status["sources"].items():
        lines += ["", "Source {}: {stays:,} stays, {notes:,} letters, {af_stays:,} AF stays".format(name, **source)]
        if source["age_days"] is not None:
            through = f"discharges through {source['data_through']}; " if source["data_through"] else ""
            lines.append(f"  {through}newest data {source['age_days']:.0f} days old{' (STALE)' * source['stale']}")
        lines += [f"  {loss}" for loss in source["disabled"]]
    sections = {
        "Last runs": ["{run_id:>4}  {started_at}  {command:<13}{status}".format(**run) for run in status["runs"]],
        "Failed checks": [
            "{source} {check_name} ({severity}): {detail}".format(**check) for check in status["failed_checks"]
        ],
        "Models in use": ["{task} ({language}): {name}".format(**model) for model in status["models"]],
    }
    for title, rows in sections.items():
        lines += ["", f"{title}:" if rows else f"{title}: none", *(f"  {row}" for row in rows)]
    return "\n".join(lines)
