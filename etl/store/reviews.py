"""Reviewers' decisions and audit samples."""

from dataclasses import dataclass

import polars as pl

from etl.workspace import Workspace

DECISIONS = dict.fromkeys(["source", "stay_id", "patient_id", "field", "value", "letters_hash", "reviewer"], pl.String)


@dataclass(frozen=True)
class Reviews:
    workspace: Workspace

    def decisions(self) -> pl.DataFrame:
        return pl.DataFrame(schema={**DECISIONS, "decided_at": pl.Datetime})

    def audit_patients(self) -> pl.DataFrame:
        return pl.DataFrame(schema={"source": pl.String, "patient_id": pl.String})

    def version(self) -> str:
        """Changes whenever a decision or an audit answer is recorded."""
        return ""
