"""What the `review` commands do beside serving the page: tokens, draws and the log."""

from getpass import getuser

from etl.errors import UserError
from etl.progress import log
from etl.publish.table_file import without_formulas
from etl.store.audits import Audits
from etl.store.openings import Openings
from etl.store.reviewers import Reviewers
from etl.store.snapshot import Snapshot
from etl.validation.sampling import draw_audit
from etl.workspace import Workspace


def issue_token(workspace: Workspace, name: str) -> str:
    if not workspace.home.is_dir():
        raise UserError(f"{workspace.home}: there is no workspace here. Name yours with --home, before `review`.")
    token = Reviewers(workspace).issue(name)
    log.info("hand this token to the reviewer, who pastes it on the page; it cannot be shown again")
    return token


def revoke_token(workspace: Workspace, name: str) -> str:
    Reviewers(workspace).revoke(name)
    return f"{name} can no longer open the page."


def list_reviewers(workspace: Workspace) -> str:
    active = Reviewers(workspace).active().select("reviewer", "since")
    lines = [f"{name}  (since {since:%Y-%m-%d})" for name, since in active.iter_rows()]
    return "\n".join(lines) or "Nobody has a token. Give one with `afqi review add NAME`."


def list_openings(workspace: Workspace, patient_id: str | None) -> str:
    openings = Openings(workspace).all()
    wanted = openings.filter(patient_id=patient_id) if patient_id else openings
    return without_formulas(wanted).write_csv(datetime_format="%F %T").rstrip()


def draw_sample(workspace: Workspace, source: str | None, size: int, seed: int | None) -> str:
    source = audited_source(workspace, source)
    drawn = draw_audit(workspace, source, size, getuser(), seed)
    return f"{source}: drew {drawn:,} stays. Reviewers answer them under Audit, on the page of `afqi review`."


def withdraw_sample(workspace: Workspace, source: str | None) -> str:
    source, audits = audited_source(workspace, source), Audits(workspace)
    withdrawn = sum(audits.withdraw(draw) for draw in audits.draws().filter(source=source)["draw"].tail(1))
    return f"{source}: withdrew {withdrawn:,} unread stays of the last draw."


def audited_source(workspace: Workspace, source: str | None) -> str:
    stays = Snapshot(workspace).scan("stay_summary").filter("has_note")
    sources = stays.select("source").unique().sort("source").collect()["source"].to_list()
    if not sources:
        raise UserError(f"{workspace.home}: there is no stay with a letter to audit. Load letters first.")
    if source is None and len(sources) == 1:
        source = sources[0]
    if source is None or source not in sources:
        fault = f"There is no source {source} with letters" if source else "Name the source to audit with --source"
        raise UserError(f"{fault}. Choose from: {', '.join(sources)}.")
    return source
