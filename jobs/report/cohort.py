"""How the source's stays became those that the indicators count, and what the coding audit found."""

from dataclasses import dataclass

import polars as pl

from jobs.report.disclosure import Disclosure
from jobs.report.headlines import Row

FINDINGS = ("not_coded", "not_supported", "other_type")


@dataclass(frozen=True)
class Step:
    name: str
    stays: int | None
    left_out: int | None  # On the way to the next step: the difference of the two as shown, which tells nothing new.


def shown_flow(cohort: pl.DataFrame, attrition: pl.DataFrame, documented: Row, disclosure: Disclosure) -> list[Step]:
    """`documented` is the headline that counts every AF stay with a letter."""
    sizes = {"loaded": cohort.height + attrition.filter(unit="stay")["removed"].sum()}
    if documented["population"] == "cardiology":
        sizes["adults"] = cohort.height
        sizes["cardiology"] = cohort["cardiology"].sum()
    else:
        sizes["cohort"] = cohort.height
    sizes |= {"af": documented["denominator"] + documented["excluded"], "with_letter": documented["denominator"]}
    shown = [disclosure.count(int(size)) for size in sizes.values()]
    return [
        Step(name, stays, None if stays is None or following is None else disclosure.count(stays - following))
        for name, stays, following in zip(sizes, shown, [*shown[1:], None], strict=True)
    ]


def shown_letters(attrition: pl.DataFrame, disclosure: Disclosure) -> dict[str, int]:
    """Letters that were set aside, by reason. A rare reason is not named."""
    removed = attrition.filter(unit="note")["step", "removed"].rows()
    return {reason: count for reason, size in removed if (count := disclosure.count(size))}


def shown_audit(audit: pl.DataFrame, disclosure: Disclosure) -> dict[str, int | None]:
    return {finding: disclosure.count(audit.filter(finding=finding).height) for finding in FINDINGS}
