"""An indicator's counts, and the groups of stays that lie between related indicators."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from jobs.report.disclosure import Count

Row = dict[str, Any]

DOCUMENTED, ANTICOAGULATED = "score_documented", "anticoagulated_esc2024"
LEADING = (DOCUMENTED, ANTICOAGULATED)  # These have trends and departments, and are the last to be hidden.
# The same question, asked of nearly the same stays.
ANTICOAGULATION = (ANTICOAGULATED, "anticoagulated_esc2020", "anticoagulated_esc_qi", "anticoagulated_score_2_or_more")


@dataclass(frozen=True)
class Share:
    met: Count
    unmet: Count

    @classmethod
    def of(cls, numerator: int, denominator: int) -> "Share":
        return cls(Count.of(numerator), Count.of(denominator - numerator))

    @property
    def stays(self) -> Count:
        return self.met + self.unmet


def related_counts(shares: Mapping[str, Share], af_stays: Count) -> Iterator[Count]:
    """Every group of stays that the headlines could give away. A new indicator's relations belong here."""
    with_letter, documented = shares[DOCUMENTED].stays, shares[DOCUMENTED].met
    for share in shares.values():
        yield from (share.met, share.unmet, share.stays, af_stays - share.stays, with_letter - share.stays)
    for one, other in combinations((shares[name] for name in ANTICOAGULATION), 2):
        yield from (one.met - other.met, one.unmet - other.unmet, one.stays - other.stays)

    stated, two_up, three_up = (
        shares["score_2_or_more_of_stated"].stays,
        shares["score_2_or_more"].met,
        shares["score_above_2"].met,
    )
    yield from (documented - stated, stated - two_up, two_up - three_up)
    yield stated - shares["score_above_2_of_stated"].stays
    yield two_up - shares["score_2_or_more_of_stated"].met
    yield three_up - shares["score_above_2_of_stated"].met

    # What is left of these is the stays that are excluded: deaths, hospice, contraindications.
    high_risk, low_risk = shares["anticoagulated_score_2_or_more"].stays, shares["anticoagulated_low_risk"].stays
    yield from (two_up - high_risk, stated - two_up - low_risk, documented - high_risk - low_risk)
    yield with_letter - shares["anticoagulated_esc_qi"].stays - low_risk
