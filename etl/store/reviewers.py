"""Who may open the review page. Only a hash of each token is kept."""

import hashlib
import secrets
from dataclasses import dataclass

import polars as pl

from etl.errors import UserError
from etl.store.review_file import read_rows, writing
from etl.workspace import Workspace

LONGEST_NAME = 60
TOKENS = {"reviewer": pl.String, "token_hash": pl.String, "since": pl.Datetime}


def hash_of(token: str) -> str:
    """A token is 192 random bits, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(token.strip().encode()).hexdigest()


@dataclass(frozen=True)
class Reviewers:
    workspace: Workspace

    def active(self) -> pl.DataFrame:
        query = f"""
            SELECT {", ".join(TOKENS)} FROM (SELECT *, max(id) FROM tokens GROUP BY reviewer)
            WHERE token_hash IS NOT NULL ORDER BY reviewer
        """
        return read_rows(self.workspace, TOKENS, query)

    def holder(self, token_hash: str) -> str | None:
        return next(iter(self.active().filter(token_hash=token_hash)["reviewer"]), None)

    def issue(self, name: str) -> str:
        """A new token, which ends the name's earlier one."""
        name = " ".join(name.split())
        if not name or len(name) > LONGEST_NAME or not name.isprintable():
            raise UserError(f"A reviewer's name has 1 to {LONGEST_NAME} printable characters.")
        token = secrets.token_hex(24)
        self.record(self.known_as(name) or name, hash_of(token))
        return token

    def revoke(self, name: str) -> None:
        known = self.known_as(name)
        if not known:
            raise UserError(f"No reviewer named {name!r} has a token. `afqi review reviewers` lists those who do.")
        self.record(known, None)

    def known_as(self, name: str) -> str | None:
        """Capitals must not make a second reviewer, whose token would outlive the revoking of the first."""
        wanted = name.casefold().split()
        return next((known for known in self.active()["reviewer"] if known.casefold().split() == wanted), None)

    def record(self, name: str, token_hash: str | None) -> None:
        with writing(self.workspace, changes_results=False) as con:
            con.execute("INSERT INTO tokens VALUES (NULL, ?, ?, datetime())", [name, token_hash])
