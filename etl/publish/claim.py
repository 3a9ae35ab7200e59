"""The hidden file in a publish folder that says whose it is, which tables are afqi's, and which night they are."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from etl.files import replacing
from etl.publish.owner import Owner

FILE = ".afqi.json"
DATABASE = "afqi.duckdb"


@dataclass(frozen=True)
class Claim:
    owner: Owner
    tables: list[str]
    version: str = ""
    build: str = ""  # Of the stays' rows in the database,
    stamp: str = ""  # as long as that is still the file that was written.


def files_of(folder: Path, tables: list[str]) -> list[Path]:
    return [folder / DATABASE, *(folder / f"{table}.parquet" for table in tables)]


def read_claim(folder: Path) -> Claim | None:
    try:
        saved = json.loads((folder / FILE).read_text(encoding="utf-8"))
        return Claim(**saved | {"owner": Owner(**saved["owner"])})
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def write_claim(folder: Path, claim: Claim, mode: int) -> None:
    if claim != read_claim(folder):
        with replacing(folder / FILE) as draft:
            draft.write_text(json.dumps(asdict(claim), indent=1), encoding="utf-8")
            draft.chmod(mode)
