"""The folders of trained models: a format version, a checksum for each file, and no pickle."""

import hashlib
import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from etl.errors import UserError
from etl.files import UNFINISHED, replacing
from etl.workspace import Workspace
from models.catalogue import new_learner, new_representation
from models.options import Options

if TYPE_CHECKING:
    from models.model import Model

FORMAT = 2
MANIFEST = "manifest.json"
CARD = "card.md"  # Not checksummed: its owner may add to it.
METRICS = "metrics.json"
LARGE_BYTES = 50_000_000
NAME = re.compile(r"\w([\w.+-]{0,78}\w)?")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False), encoding="utf-8")


def trained_names(workspace: Workspace) -> list[str]:
    return sorted(path.name for path in workspace.trained.glob("*/") if NAME.fullmatch(path.name))


def folder_for(workspace: Workspace, name: str) -> Path:
    if not NAME.fullmatch(name):
        raise UserError(f"{name!r} cannot name a model. Use up to 80 letters and digits, with - _ . or + between them.")
    return workspace.trained / name


def model_folder(workspace: Workspace, name: str) -> Path:
    """The folder of a model that exists."""
    folder = folder_for(workspace, name)
    if not folder.is_dir():
        known = ", ".join(trained_names(workspace)) or "none"
        raise UserError(
            f"{workspace.trained}: no model named {name}. Models here: {known}. Make one with `afqi train`."
        )
    return folder


@contextmanager
def writing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, which is checksummed and takes the place of `folder` if all goes well."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", suffix=UNFINISHED, dir=folder.parent) as scratch:
        draft = Path(scratch, "new")
        draft.mkdir()
        yield draft
        files = sorted(path for path in draft.rglob("*") if path.is_file() and path != draft / CARD)
        checksums = {path.relative_to(draft).as_posix(): _checksum(path) for path in files}
        write_json(draft / MANIFEST, {"format": FORMAT, "files": checksums})
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        draft.rename(folder)


def replace_json(folder: Path, name: str, content: Any) -> None:
    """The file is unchecked for a moment, so that a crash at any step leaves a model that loads."""

    def save(path: Path, content: Any) -> None:
        with replacing(path) as draft:
            write_json(draft, content)

    manifest = read_json(folder / MANIFEST)
    others = {other: checksum for other, checksum in manifest["files"].items() if other != name}
    save(folder / MANIFEST, manifest | {"files": others})
    save(folder / name, content)
    save(folder / MANIFEST, manifest | {"files": others | {name: _checksum(folder / name)}})


def _checksum(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def verify(folder: Path, quickly: bool = False) -> str:
    """Check every file, and return a hash of them all. Quickly, large weights wait until they are loaded."""

    def damaged(cause: str) -> UserError:
        return UserError(
            f"{folder}: this model is damaged: {cause}. Restore the folder from a backup, or train it again."
        )

    try:
        manifest = read_json(folder / MANIFEST)
        if manifest["format"] > FORMAT:
            raise UserError(f"{folder}: a newer afqi saved this model. Upgrade afqi, or train it again with this one.")
        checksums = dict(manifest["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise damaged(f"{MANIFEST} is missing or unreadable") from None
    for name in sorted({"model.json", *checksums}):
        if not (folder / name).is_file():
            raise damaged(f"{name} is missing")
        waits = quickly and name.endswith(".safetensors") and (folder / name).stat().st_size > LARGE_BYTES
        if not waits and _checksum(folder / name) != checksums.get(name):
            raise damaged(f"{name} has changed")
    return hashlib.sha256(json.dumps(checksums, sort_keys=True).encode()).hexdigest()


def save_model(model: "Model", folder: Path) -> None:
    """Write into the folder that `writing` gave."""
    for name, part in (("representation", model.representation), ("learner", model.learner)):
        (folder / name).mkdir()
        part.save(folder / name)
    described = {"options": asdict(model.options), "classes": model.classes, "calibration": asdict(model.calibration)}
    write_json(folder / "model.json", described)


def read_options(folder: Path) -> Options:
    return Options(**read_json(folder / "model.json")["options"])


def load_model(folder: Path) -> "Model":
    from models.calibration import Calibration
    from models.model import Model

    verify(folder)
    options, described = read_options(folder), read_json(folder / "model.json")
    representation, learner = new_representation(options), new_learner(options, described["classes"])
    representation.load(folder / "representation")
    learner.load(folder / "learner")
    return Model(options, described["classes"], representation, learner, Calibration(**described["calibration"]))
