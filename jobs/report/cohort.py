"""How the source's stays became those that the indicators count, and what the coding audit found."""

from dataclasses import dataclass

import polars as pl

from jobs.report.disclosure import Count, Ledger, total

FINDINGS = ("not_coded", "not_supported", "other_type")
# Letters of stays that are left out are not here: their number would repeat that of the stays.
LETTERS_SET_ASIDE = ("repeated", "no_stay", "empty", "headline_only", "too_long")


@dataclass(frozen=True)
class Step:
    name: str
    stays: int | None
    left_out: dict[str, int | None]  # On the way to the next step, by reason.


@dataclass(frozen=True)
class Stays:
    """Ever smaller groups. `elsewhere` is the AF stays with a letter outside the population."""

    cohort: Count
    population: Count
    af: Count
    with_letter: Count
    elsewhere: Count


def shown_flow(attrition: pl.DataFrame, stays: Stays, population: str, ledger: Ledger) -> list[Step]:
    removed = {step: Count.of(size) for step, size in attrition.filter(unit="stay")["step", "removed"].rows() if size}
    others = stays.cohort - stays.population
    steps = {
        "loaded": (stays.cohort + total(removed.values()), removed),
        "cohort": (stays.cohort, {"other_department": others}),
        "cardiology": (stays.population, {"no_af": stays.population - stays.af}),
        "af": (stays.af, {"no_letter": stays.af - stays.with_letter}),
        "with_letter": (stays.with_letter, {}),
    }
    if population == "all":
        steps["cohort"] = steps["cardiology"]
        del steps["cardiology"]
    related = [count for _, left_out in steps.values() for count in left_out.values()]
    is_open = ledger.protect([*related, others, others - stays.elsewhere])
    sizes = {name: ledger.show(size) if is_open else None for name, (size, _) in reversed(steps.items())}
    return [
        Step(name, sizes[name], {why: ledger.show(count) if is_open else None for why, count in left_out.items()})
        for name, (_, left_out) in steps.items()
    ]


def shown_letters(attrition: pl.DataFrame, stays: Stays, ledger: Ledger) -> dict[str, int | None]:
    removed = dict(attrition.filter(unit="note")["step", "removed"].rows())
    counts = {step: Count.of(removed[step]) for step in LETTERS_SET_ASIDE if removed[step]}
    # Where all stays are AF stays, those without a letter are the ones whose letter was set aside.
    unread = total(count for step, count in counts.items() if step not in ("repeated", "no_stay"))
    return shown_together(counts, stays.af - stays.with_letter - unread, ledger)


def shown_audit(audit: pl.DataFrame, stays: Stays, ledger: Ledger) -> dict[str, int | None]:
    counts = {finding: Count.of(audit.filter(finding=finding).height) for finding in FINDINGS}
    return shown_together(counts, stays.with_letter + stays.elsewhere - total(counts.values()), ledger)


def shown_together(counts: dict[str, Count], remainder: Count, ledger: Ledger) -> dict[str, int | None]:
    is_open = ledger.protect([*counts.values(), remainder])
    return {name: ledger.show(count) if is_open else None for name, count in counts.items()}
