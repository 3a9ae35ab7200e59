"""Which models the nightly run uses: a list of promotions, of which the last for a task and language holds."""

from dataclasses import asdict, dataclass

from etl.errors import UserError
from etl.files import replacing
from etl.workspace import Workspace
from models.store import read_json, write_json

FORMAT = 2
FILE = "+promotions.json"  # No model can have this name.
NIGHTLY_TASKS = ("af", "af_type", "score")


@dataclass(frozen=True)
class Promotion:
    task: str
    language: str
    name: str
    promoted_at: str = ""
    forced: bool = False
    overrules: bool = False  # It beat the rules on stays that people read. Otherwise it can only add to their findings.


def read_promotions(workspace: Workspace) -> list[Promotion]:
    path = workspace.trained / FILE
    if not path.exists():
        return []
    try:
        saved = read_json(path)
        if saved["format"] > FORMAT:
            raise UserError(f"{path}: a newer afqi wrote this file. Upgrade afqi.")
        return [Promotion(**promotion) for promotion in saved["promotions"]]
    except (ValueError, KeyError, TypeError):
        raise UserError(
            f"{path}: this file is damaged. Restore it, or delete it and promote the models again."
        ) from None


def write_promotions(workspace: Workspace, promotions: list[Promotion]) -> None:
    with replacing(workspace.trained / FILE) as draft:
        write_json(draft, {"format": FORMAT, "promotions": [asdict(promotion) for promotion in promotions]})


def in_force(promotions: list[Promotion]) -> dict[tuple[str, str], Promotion]:
    """By task and language."""
    return {(promotion.task, promotion.language): promotion for promotion in promotions}
