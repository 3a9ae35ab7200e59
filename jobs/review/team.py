"""What the `review` commands do beside serving the page: tokens and draws."""

from getpass import getuser

from etl.errors import UserError
from etl.progress import log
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


def draw_sample(workspace: Workspace, source: str | None, size: int, seed: int | None) -> str:
    stays = Snapshot(workspace).scan("stay_summary").filter("has_note")
    sources = stays.select("source").unique().sort("source").collect()["source"].to_list()
    if not sources:
        raise UserError(f"{workspace.home}: there is no stay with a letter to audit. Load letters first.")
    if source is None and len(sources) == 1:
        source = sources[0]
    if source is None or source not in sources:
        raise UserError(f"Name the source to audit with --source. These have letters: {', '.join(sources)}.")
    drawn = draw_audit(workspace, source, size, getuser(), seed)
    return f"{source}: drew {drawn:,} stays. Reviewers answer them under Audit, on the page of `afqi review`."
