"""Who is signed in, and what each has on screen. Both are kept in memory only, so a restart ends them."""

import secrets
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic
from typing import NamedTuple, TypeVar

IDLE_SECONDS = 60 * 60
CLAIM_SECONDS = 15 * 60

Key = TypeVar("Key", bound=Hashable)


class Notice(NamedTuple):
    """The next page shows it once."""

    text: str
    is_warning: bool = False
    undo: str = ""  # Where a form that takes it back goes.
    back: str = ""  # What was just saved, if the reviewer has been moved on from it.


@dataclass
class Session:
    token_hash: str
    used_at: float
    form_key: str = field(default_factory=secrets.token_hex)
    notice: Notice | None = None

    def take_notice(self) -> Notice | None:
        notice, self.notice = self.notice, None
        return notice


class Sessions:
    def __init__(self) -> None:
        self.lock = Lock()
        self.open: dict[str, Session] = {}

    def start(self, token_hash: str) -> str:
        with self.lock:
            self.open[key := secrets.token_hex()] = Session(token_hash, monotonic())
            return key

    def resume(self, key: str) -> Session | None:
        with self.lock:
            self.open = {key: each for key, each in self.open.items() if monotonic() - each.used_at < IDLE_SECONDS}
            if session := self.open.get(key):
                session.used_at = monotonic()
            return session

    def end(self, key: str) -> None:
        with self.lock:
            self.open.pop(key, None)


class Claims:
    """Each reviewer holds the one stay or audit item that they opened last."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.held: dict[str, tuple[Hashable, float]] = {}

    def of_colleagues(self, reviewer: str) -> dict[Hashable, str]:
        held = self.held.copy().items()
        return {key: name for name, (key, until) in held if name != reviewer and until > monotonic()}

    def take_first(self, keys: Iterable[Key], reviewer: str) -> Key | None:
        """The first that no colleague holds. Whatever the reviewer held is free again."""
        with self.lock:
            taken = self.of_colleagues(reviewer)
            key = next((key for key in keys if key not in taken), None)
            self.held[reviewer] = key, monotonic() + CLAIM_SECONDS
            return key

    def take(self, key: Hashable, reviewer: str) -> str | None:
        """Returns the colleague who holds it already."""
        return None if self.take_first([key], reviewer) else self.of_colleagues(reviewer).get(key)

    def release(self, reviewer: str) -> None:
        self.take_first([], reviewer)
