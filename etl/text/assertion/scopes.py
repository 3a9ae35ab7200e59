"""How far each mention stands from the nearest cue of each role, and which cue reaches it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

from etl.text.frames import is_among, spread
from etl.text.matching.cues import Cues, CueTable
from etl.text.matching.phrases import SENTENCE_GAP

FAR = 1000
NEXT_SENTENCE = SENTENCE_GAP
ANSWER = pl.Enum(
    [
        *("yes", "present", "absent", "uncertain", "hypothetical", "current", "past", "patient", "other"),
        *("active", "resumed", "paused", "dropped", "stopped", "refused", "not_given", "considered", "earlier"),
        *("allergy", "vascular_dose"),
    ]
)
# With a cue of every role at each end, there is always a nearest one.
FIRST_CUE, LAST_CUE = (
    pl.DataFrame({"first": [place], "last": [place], "roles": pl.Series([0], dtype=pl.UInt32)})
    for place in (-FAR, 2**62)
)
Side = Literal["before", "after"]


def answer(label: str) -> pl.Expr:
    return pl.lit(label, ANSWER)


def before(*roles: str) -> pl.Expr:
    """Words back to the nearest cue with one of these roles: 1 when it is adjacent, FAR when there is none."""
    return pl.col(f"before {' '.join(sorted(roles))}")


def after(*roles: str) -> pl.Expr:
    return pl.col(f"after {' '.join(sorted(roles))}")


def onwards(*roles: str) -> pl.Expr:
    """As `after`, but also into the next sentence, which adds about NEXT_SENTENCE."""
    return pl.col(f"onwards {' '.join(sorted(roles))}")


def opens_clause(role: str) -> pl.Expr:
    opens_sentence = (pl.col("first") - before(role)) % SENTENCE_GAP <= 3
    return opens_sentence | (before("clause") == before(role) + 1)


@dataclass(frozen=True)
class Scope:
    """A mention is `label` when a cue stands within `reach` words, with none of `stops` in between."""

    label: str
    role: str
    reach: int
    stops: Sequence[str] = ()
    when: pl.Expr | None = None
    side: Side | None = None

    @property
    def looks_after(self) -> bool:
        return self.side == "after" if self.side else self.role.endswith("_after")

    @property
    def distance(self) -> pl.Expr:
        return after(self.role) if self.looks_after else before(self.role)

    def holds(self) -> pl.Expr:
        look, nearer, further = (after, "open", "close") if self.looks_after else (before, "close", "open")
        in_brackets = (look(nearer) < self.distance) & (self.distance < look(further)) & (look(further) < FAR)
        holds = self.distance <= self.reach
        if not self.looks_after:  # Brackets after a term speak of that term: `AF (not confirmed)`.
            holds &= ~in_brackets
        if self.stops:
            holds &= self.distance <= look(*self.stops)
        return holds if self.when is None else holds & self.when

    def position(self) -> pl.Expr:
        """Of the cue's nearest word; negative for a cue that follows."""
        return -(pl.col("last") + self.distance) if self.looks_after else pl.col("first") - self.distance


class Questions:
    """Questions asked together, which share the distances that they need."""

    def __init__(self, **scopes: Sequence[Scope]) -> None:
        self.scopes = scopes
        self.triggers = {scope.role for answers in scopes.values() for scope in answers}

    def steps(
        self, table: CueTable, occurring: set[str]
    ) -> tuple[list[pl.Expr], dict[str, pl.Expr], dict[str, pl.Expr]]:
        """Leaves out the scopes of roles that do not occur: each language uses only some."""
        holds: dict[str, pl.Expr] = {}
        answers = {}
        for name, every in self.scopes.items():
            scopes = [scope for scope in every if scope.role in occurring] or every[:1]
            tests = {f"{name} {at}": scope for at, scope in enumerate(scopes)}
            holds |= {test: scope.holds() for test, scope in tests.items()}
            first = pl.coalesce(pl.when(test).then(at) for at, test in enumerate(tests))
            answers[name] = pl.lit(pl.Series([scope.label for scope in scopes], dtype=ANSWER)).gather(first)
            answers[f"{name}_cue"] = pl.coalesce(pl.when(test).then(scope.position()) for test, scope in tests.items())
        needed = {name for test in holds.values() for name in test.meta.root_names()} - {"first"}
        return [distance(name, table) for name in sorted(needed)], holds, answers

    def ask(self, mentions: pl.DataFrame, cues: Cues, where: pl.Expr | bool = True) -> pl.DataFrame:
        """Adds each answer or null, and in NAME_cue the position of its cue."""
        distances, holds, answers = self.steps(
            cues.table, {role for at in cues.found["roles"].unique() for role in cues.table.role_sets[at]}
        )
        # Most sentences have no cue that could answer, and need no measuring.
        triggered = cues.having(self.triggers)["sentence"]
        sequels = cues.having(self.triggers & {"stop_it"})["sentence"]
        triggered = pl.concat([triggered, sequels.clip(1) - 1])
        is_asked = pl.lit(is_among(mentions["sentence"], triggered)) & where
        asked = mentions.with_row_index("row").filter(is_asked).select("row", "sentence", "first", "last")
        near = is_among(cues.found["sentence"], pl.concat([asked["sentence"], asked["sentence"] + 1]))
        nearby = pl.concat([FIRST_CUE, cues.found.select(FIRST_CUE.columns).filter(near), LAST_CUE], rechunk=True)
        both = nearby.select(pl.all().implode().name.prefix("cue_")).hstack(asked.select(pl.all().implode()))
        found = both.select(distances).hstack(asked).with_columns(**holds).select(**answers)
        return mentions.hstack(spread(found, asked["row"], mentions.height))


def distance(name: str, table: CueTable) -> pl.Expr:
    side, *roles = name.split()
    wanted = pl.lit(table.has(roles)).gather(pl.col("cue_roles").explode())
    if side == "before":
        places, first = pl.col("cue_last").explode().filter(wanted), pl.col("first").explode()
        gap = first - places.gather(places.search_sorted(first, "left") - 1)
    else:
        places, last = pl.col("cue_first").explode().filter(wanted), pl.col("last").explode()
        gap = places.gather(places.search_sorted(last, "right")) - last
    return gap.clip(upper_bound=2 * NEXT_SENTENCE if side == "onwards" else FAR).cast(pl.Int32).alias(name)


def wording(cues: Cues, position: pl.Series) -> pl.Series:
    """The cue at each position."""
    rows = position.is_not_null().arg_true()
    known = position.gather(rows)
    at = cues.found["first"].search_sorted(-known).zip_with(known < 0, cues.found["last"].search_sorted(known))
    return spread(cues.table.by_node.select("cue")[cues.found["node"].gather(at)], rows, position.len())["cue"]
