"""The indicators over all periods."""

from collections.abc import Mapping
from dataclasses import dataclass

from jobs.report.disclosure import Count, Ledger
from jobs.report.shares import ANTICOAGULATED, ANTICOAGULATION, LEADING, Row, Share

# Only these two: the undetermined stays of the other anticoagulation indicators are nearly the same ones.
WITH_UNDETERMINED = (ANTICOAGULATED, "creatinine_measured")


@dataclass(frozen=True)
class Headline:
    """What is None is hidden."""

    denominator: int | None = None
    numerator: int | None = None
    proportion: float | None = None
    interval: tuple[float, float] | None = None
    hint: str = "hidden"  # Or `few` or `nearly_all`, where saying so leaves a choice of counts.


def shown_headlines(rows: Mapping[str, Row], shares: Mapping[str, Share], ledger: Ledger) -> dict[str, Headline]:
    by_importance = dict.fromkeys([*LEADING, *ANTICOAGULATION, *rows])
    return {name: shown_headline(rows[name], shares[name], ledger) for name in by_importance}


def shown_headline(row: Row, share: Share, ledger: Ledger) -> Headline:
    if ledger.is_small(row["patients"]) or ledger.show(share.stays) is None:
        return Headline()
    stays = share.stays.value
    if ledger.show(share.met) is not None:
        return Headline(stays, share.met.value, row["proportion"], (row["ci_low"], row["ci_high"]) if stays else None)
    if ledger.min_count > 2 and stays >= 2 * ledger.min_count:
        for hint, count in (("few", share.met), ("nearly_all", share.unmet)):
            if ledger.is_small(count.value):
                return Headline(stays, hint=hint)
    return Headline(stays)


def shown_undetermined(row: Row, share: Share, ledger: Ledger) -> int | None:
    count = Count.of(row["undetermined"])
    return ledger.show(count) if count.value and ledger.protect([count, share.unmet - count]) else None
