"""What a rule is, and how the first rule that holds decides."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl

from etl.text.assertion.distances import FAR, after, before, measure, missing, onwards
from etl.text.frames import is_among, spread
from etl.text.matching.cues import Cues
from etl.text.matching.words import EDGE
from etl.text.names import LOOKING_BACK, Role

ANSWER = pl.Enum(
    [
        *("present", "absent", "uncertain", "hypothetical", "current", "past", "patient", "other"),
        *("active", "resumed", "paused", "dropped", "stopped", "refused", "not_given", "considered", "earlier"),
        *("allergy", "vascular_dose", "described", "harmed", "needless"),
    ]
)


@cache
def answer(label: str) -> pl.Expr:
    return pl.lit(label, ANSWER)


@dataclass(frozen=True)
class Rule:
    """A mention is `label` if a cue with the role `trigger` stands within so many words `before` or `after` it,
    with none of the roles in `stops` between them, and `when` holds.

    The `example` is a language and a text that marks the mention. A test fails unless it takes this rule to read it.
    """

    name: str
    label: str
    _: KW_ONLY
    trigger: Role
    before: int = 0
    after: int = 0
    stops: Sequence[str] = ()
    when: pl.Expr | None = None
    example: str

    def distance(self) -> pl.Expr:
        return (before if self.before else after if self.after < FAR else onwards)(self.trigger)

    @cached_property
    def holds(self) -> pl.Expr:
        holds = follows(self.trigger, self.before) if self.before else self.distance() <= self.after
        if self.stops:
            holds &= self.distance() <= (before if self.before else after)(*self.stops)
        return holds if self.when is None else holds & self.when

    @cached_property
    def cue_at(self) -> pl.Expr:
        """What `wording` needs: the place of the cue's nearest word, negative for a cue that follows."""
        return pl.col("first") - self.distance() if self.before else -(pl.col("last") + self.distance())


def follows(role: str, reach: int) -> pl.Expr:
    """A cue in brackets that close before the mention speaks of something else: `CT (no contrast) shows a stroke`."""
    in_brackets = (before("close") < before(role)) & (before(role) < before("open")) & ~missing(before("open"))
    return (before(role) <= reach) & ~in_brackets


def decide(mentions: pl.DataFrame, cues: Cues, **axes: Sequence[Rule]) -> pl.DataFrame:
    """Adds for each axis its label, AXIS_rule and AXIS_cue: all null where no rule holds."""
    holds: dict[str, pl.Expr] = {}
    winners, verdicts = {}, {}
    for axis, every in axes.items():
        rules = [rule for rule in every if rule.trigger in cues.by_role] or every[:1]
        tests = {f"{axis}:{rule.name}": rule for rule in rules}
        holds |= {test: rule.holds for test, rule in tests.items()}
        winners[axis] = pl.coalesce(pl.when(test).then(at) for at, test in enumerate(tests))
        verdicts[axis] = pl.lit(pl.Series([rule.label for rule in rules], dtype=ANSWER)).gather(axis)
        verdicts[f"{axis}_rule"] = pl.lit(pl.Series([rule.name for rule in rules])).gather(axis)
        verdicts[f"{axis}_cue"] = pl.coalesce(pl.when(test).then(rule.cue_at) for test, rule in tests.items())
    # Most sentences have no trigger, and need no measuring.
    triggers = {rule.trigger for rules in axes.values() for rule in rules} & cues.by_role.keys()
    sentences = [cues.by_role[role]["sentence"] for role in triggers]
    sentences += [cues.by_role[role]["sentence"].clip(1) - 1 for role in triggers & LOOKING_BACK]
    triggered = pl.lit(is_among(mentions["sentence"], pl.concat([mentions["sentence"].clear(), *sentences])))
    return mentions.hstack(measure(mentions, cues, triggered, holds, winners, verdicts))


def wording(cues: Cues, position: pl.Series) -> pl.Series:
    """The words of the cue at each position."""
    rows, found = position.is_not_null().arg_true(), cues.found
    known = position.gather(rows)
    at = found["first"].search_sorted(-known).zip_with(known < 0, found["last"].search_sorted(known))
    numbers, kinds = np.unique(found["cue"].gather(at).to_numpy(), return_inverse=True)
    words = [" ".join(cues.table.wordings[number]).strip(f"{EDGE} ") for number in numbers]
    return spread(pl.Series("cue", words, pl.String).gather(kinds).to_frame(), rows, position.len())["cue"]
