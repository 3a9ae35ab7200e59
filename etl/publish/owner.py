"""A publish folder or schema belongs to one workspace: a second would mix its patients with the first one's runs."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from etl.errors import NeedsAttention
from etl.keys import key_name, workspace_key
from etl.store.warehouse import Connection, scalar
from etl.workspace import Workspace


@dataclass(frozen=True)
class Owner:
    key_name: str
    home: str

    @classmethod
    def of(cls, workspace: Workspace) -> "Owner":
        return cls(key_name(workspace_key(workspace)), str(workspace.home.resolve()))

    def is_now(self, other: "Owner") -> bool:
        """A workspace may move. A copy has the same key, but leaves the first behind."""
        left_behind = self.home != other.home and Workspace(Path(self.home)).key_file.exists()
        return self.key_name == other.key_name and not left_behind


def refuse_other_owner(
    con: Connection, owner: Owner, claimed: Owner | None, first_run: datetime | None, target: str, cure: str
) -> None:
    """A claim lasts while the target has runs. The first release left no claim, so there the runs tell."""
    if first_run is None:
        return
    if claimed.is_now(owner) if claimed else scalar(con, "SELECT ? IN (SELECT started_at FROM mart.runs)", first_run):
        return
    where = f" ({claimed.home})" if claimed else ""
    raise NeedsAttention(
        f"{target}: another workspace{where} publishes here, so nothing was published. Give this one a place of its "
        f"own, under [publish] in afqi.toml. To take this place over, {cure}."
    )
