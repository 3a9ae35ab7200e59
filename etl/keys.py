"""The workspace's secret key. A plain hash hides no patient number or name: anyone can hash all the likely ones."""

import hashlib
import secrets

from filelock import FileLock

from etl.errors import UserError
from etl.files import replacing
from etl.workspace import Workspace

KEY_BYTES = 32


def workspace_key(workspace: Workspace) -> str:
    """Made on first use, and never changed."""
    path = workspace.key_file
    if not path.exists():
        workspace.create()
        with FileLock(path.with_suffix(".lock")):  # `train` may ask while a night does.
            if not path.exists():
                with replacing(path) as draft:
                    draft.touch(mode=0o600)
                    draft.write_text(secrets.token_hex(KEY_BYTES) + "\n", encoding="ascii")
    key = path.read_text(encoding="ascii", errors="replace").strip()
    if len(key) != 2 * KEY_BYTES:
        raise UserError(f"{path} is damaged. Restore it from a backup of this workspace.")
    return key


def keyed_hash(key: str, text: str) -> str:
    """In SQL this is sha256($key || text)."""
    return hashlib.sha256((key + text).encode(errors="surrogatepass")).hexdigest()


def key_name(key: str) -> str:
    """Tells two keys apart, and gives neither away."""
    return keyed_hash(key, "name")[:16]
