"""The machine's unreviewed answers beside the auditors', for each finding and each indicator."""

from typing import Any

import numpy as np
import polars as pl

from etl.mart.runner import Runner
from etl.mart.steps import indicator_names
from etl.store.warehouse import Connection, registered
from etl.validation.answers import NEEDS_QUESTION, audited_claims
from etl.validation.estimates import EXCLUDED, NOT_AUDITED, UNANSWERED, YES, Tally, estimate, measures, proportion
from etl.validation.questions import RISK_FACTORS
from etl.validation.replay import STAY, claims_of, replayed

Row = dict[str, Any]

VALIDATED = ("af", "permanent_af", "score_stated", "score_2_or_more", "anticoagulant", *RISK_FACTORS)
DECIDED = "(SELECT DISTINCT source, stay_id FROM findings WHERE origin = 'review')"
UNDECIDED = f"(FROM qi_stays ANTI JOIN {DECIDED} USING (source, stay_id))"


def compare(night: Runner, frame: pl.DataFrame, items: pl.DataFrame) -> tuple[list[Row], ...]:
    """The rows of `validation`, `qi_corrected` and `audit_disagreements`."""
    stays = with_audit(night.frame("auditable_stays"), frame, items)
    answered = stays.filter("covered", pl.col("answers").is_not_null())
    if answered.is_empty():
        return [], [], []
    decided = night.con.sql(DECIDED).pl()
    with replayed(night, decided, claims_of(night, decided)) as undecided:
        machine_met = indicator_classes(stays, (night.con, UNDECIDED), (undecided.con, "qi_stays"))
    with replayed(night, answered, audited_claims(claims_of(night, answered), answered)) as audited:
        true_met = indicator_classes(stays, (audited.con, "qi_stays"))
        true_findings = finding_classes(stays, audited)
    machine_findings = finding_classes(stays, night)
    validation: list[Row] = []
    corrected: list[Row] = []
    for (source, population), own in stays.group_by("source", "population", maintain_order=True):
        covered = own.filter("covered")
        if covered["answers"].count() == 0:
            continue
        shared = {"source": source, "population": population, "audited": covered["answers"].count()}
        for finding, machine in machine_findings.items():
            tally = tally_of(covered, machine, true_findings[finding])
            validation += [shared | {"finding": finding} | row for row in measures(tally)]
        shared |= {"stays_covered": covered.height, "stays_not_covered": own.height - covered.height}
        for indicator, machine in machine_met.items():
            asked = asked_about(covered, indicator)
            if audited_stays := asked["answers"].count():
                figures = correction(asked, machine, true_met[indicator])
                corrected.append(shared | {"indicator": indicator, "audited": audited_stays} | figures)
    kinds = {"finding": (machine_findings, true_findings), "indicator": (machine_met, true_met)}
    disagreements = [
        stay | {"kind": kind, "name": name}
        for kind, (machine, truth) in kinds.items()
        for name in machine
        for stay in differing(asked_about(answered, name), machine[name], truth[name])
    ]
    return validation, corrected, disagreements


def asked_about(stays: pl.DataFrame, name: str) -> pl.DataFrame:
    """To an indicator, a stay whose form lacked its questions is one that was never drawn."""
    if name not in NEEDS_QUESTION:
        return stays
    was_asked = pl.col("answers").str.contains(f'"{NEEDS_QUESTION[name]}":', literal=True).fill_null(True)
    return stays.with_columns(pl.when(was_asked).then(pl.col("answers", "reached")))


def differing(stays: pl.DataFrame, machine: np.ndarray, truth: np.ndarray) -> list[Row]:
    answered = stays.drop_nulls("answers")
    return answered.filter((machine != truth)[answered["row"].to_numpy()]).select(STAY).to_dicts()


def with_audit(stays: pl.DataFrame, frame: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
    """Each stay's place in the audit.

    A draw's items are shown in a random order, so those up to its last answer are a fair sample: they are `reached`.
    A stay is `covered` once any answer is in from the draw that first knew of it.
    """
    last_answered = pl.col("item").filter(pl.col("answered_at").is_not_null()).max().over("draw")
    reached = items.filter(pl.col("item") <= last_answered).select(*STAY, "answers", seen="letters_hash", reached=True)
    return (
        stays.join(frame.select(*STAY, "draw", "stratum"), on=STAY, how="left")
        .join(reached, on=STAY, how="left")
        .with_columns(answers=pl.when(pl.col("seen") == pl.col("letters_hash")).then("answers"))
        .with_columns(
            covered=pl.col("answers").is_not_null().any().over("source", "draw"),
            stratum_number=pl.concat_str("draw", "stratum").rank("dense"),
            patient_number=pl.col("patient_id").rank("dense"),
        )
        .sort(STAY)
        .with_row_index("row")
    )


def indicator_classes(stays: pl.DataFrame, *tables: tuple[Connection, str]) -> dict[str, np.ndarray]:
    """For each indicator, the class of each of `stays`, from tables shaped as qi_stays."""
    names = indicator_names()
    classes = np.full((len(names), stays.height), EXCLUDED, np.int8)
    for con, table in tables:
        with registered(con, "numbered", stays.select(*STAY, "row")):
            query = f"SELECT list_position(?, indicator) - 1, row, met::TINYINT FROM {table} JOIN numbered "
            found = con.sql(f"{query} USING (source, stay_id) WHERE met IS NOT NULL", params=[names]).pl()
        indicators, rows, met = (column.to_numpy() for column in found)
        classes[indicators, rows] = met
    return dict(zip(names, classes, strict=True))


def finding_classes(stays: pl.DataFrame, runner: Runner) -> dict[str, np.ndarray]:
    given = stays.join(runner.frame("validated_findings"), on=STAY, how="left", maintain_order="left")["given"]
    return {name: given.list.contains(name).fill_null(False).cast(pl.Int8).to_numpy() for name in VALIDATED}


def tally_of(covered: pl.DataFrame, machine: np.ndarray, truth: np.ndarray) -> Tally:
    rows = covered["row"].to_numpy()
    strata = covered["stratum_number"].to_numpy()
    missing = np.where(covered["reached"].fill_null(False), UNANSWERED, NOT_AUDITED)
    return Tally.of(strata, machine[rows], np.where(covered["answers"].is_null(), missing, truth[rows]))


def correction(covered: pl.DataFrame, machine: np.ndarray, truth: np.ndarray) -> Row:
    tally, answers = tally_of(covered, machine, truth), machine[covered["row"].to_numpy()]
    counted = answers != EXCLUDED
    # A patient's stays are taken to be wholly alike, as in the intervals of qi_proportions.
    repeats = np.bincount(covered["patient_number"].to_numpy()[counted])
    design_effect = (repeats**2).sum() / repeats.sum() if counted.any() else 1
    return {
        "machine_proportion": float((answers[counted] == YES).mean()) if counted.any() else None,
        **dict(zip(("proportion", "ci_low", "ci_high"), estimate(tally, proportion, design_effect), strict=True)),
        "disagreements": tally.disagreements,
        "unanswered": int(tally.unanswered.sum()),
    }
