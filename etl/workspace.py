"""The folder that holds one hospital's settings, data and results."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from etl.errors import WorkspaceBusy

OWNER_ONLY = 0o700


@dataclass(frozen=True)
class Workspace:
    home: Path

    @property
    def settings_file(self) -> Path:
        return self.home / "afqi.toml"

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
        self.home.mkdir(mode=OWNER_ONLY, parents=True, exist_ok=True)
        ignore_all = self.home / ".gitignore"
        if not ignore_all.exists():
            self.home.chmod(OWNER_ONLY)
            ignore_all.write_text("*\n", encoding="utf-8")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The operating system frees the lock when its process dies."""
        from filelock import FileLock, Timeout

        self.create()
        try:
            held = FileLock(self.home / "run.lock").acquire(timeout=0)
        except Timeout:
            raise WorkspaceBusy(f"{self.home}: another run holds this workspace. Try again when it ends.") from None
        with held:
            yield
