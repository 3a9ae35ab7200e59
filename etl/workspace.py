"""The folder that holds one hospital's settings, data and results."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from etl.errors import WorkspaceBusy
from etl.files import for_sharing

OWNER_ONLY = 0o700
QUERIES = ".queries"  # The folder for a query's rows, for as long as they are being loaded.
LOCK_PATIENCE_SECONDS = 0.2  # `status` takes the lock for an instant, to see whether it is free.


@dataclass(frozen=True)
class Workspace:
    home: Path

    @property
    def settings_file(self) -> Path:
        return self.home / "afqi.toml"

    @property
    def key_file(self) -> Path:
        return self.home / "secret.key"

    @property
    def warehouse(self) -> Path:
        return self.home / "warehouse.duckdb"

    @property
    def notes(self) -> Path:
        return self.home / "notes"

    @property
    def rules(self) -> Path:
        """The hospital's own terms, cues and headings."""
        return self.home / "rules"

    @property
    def indicators(self) -> Path:
        """The hospital's own, an SQL file each."""
        return self.home / "indicators"

    @property
    def reviews(self) -> Path:
        return self.home / "reviews.sqlite"

    @property
    def trained(self) -> Path:
        return self.home / "trained"

    @property
    def snapshot(self) -> Path:
        """What the last run left for the review page and for training, which never open the warehouse."""
        return self.home / "snapshot"

    @property
    def reports(self) -> Path:
        return self.home / "reports"

    @property
    def status_file(self) -> Path:
        return self.home / "status.json"

    def create(self) -> None:
        """A folder that was there is its owner's: afqi leaves its rights, and keeps each of its own files private."""
        if not self.home.exists():
            with for_sharing():
                self.home.parent.mkdir(parents=True, exist_ok=True)
            self.home.mkdir(mode=OWNER_ONLY, exist_ok=True)
            (self.home / ".gitignore").write_text("*\n", encoding="utf-8")

    def is_locked(self) -> bool:
        try:
            with self.locked(patience=0):
                return False
        except WorkspaceBusy:
            return True

    @contextmanager
    def locked(self, patience: float = LOCK_PATIENCE_SECONDS) -> Iterator[None]:
        """Keep other runs out. The operating system frees the lock when its process dies."""
        from filelock import FileLock, Timeout

        self.create()
        try:
            held = FileLock(self.home / "run.lock").acquire(timeout=patience)
        except Timeout:
            raise WorkspaceBusy(f"{self.home}: another run holds this workspace. Try again when it ends.") from None
        with held:
            yield
