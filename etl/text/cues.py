"""How far each mention stands from the nearest cue of each role, and which cue reaches it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Literal

import polars as pl

from etl.text.frames import is_among, spread
from etl.text.phrases import SENTENCE_GAP
from etl.text.rules import ROLE_BITS, Rules

FAR = 1000
NEXT_SENTENCE = SENTENCE_GAP
ANSWER = pl.Enum(
    [
        *("yes", "present", "absent", "uncertain", "hypothetical", "current", "past", "patient", "other"),
        *("active", "resumed", "paused", "dropped", "stopped", "refused", "not_given", "considered", "earlier"),
        *("allergy", "vascular_dose"),
    ]
)
ROLES = pl.col("roles")
Side = Literal["before", "after"]


def pick_cues(matches: pl.DataFrame, mentions: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Words inside a longer cue or inside a term are no cue: `not only`, `non-ST-elevation infarct`."""
    roles = rules.cue_table["roles"].gather(matches["node"])
    cues = matches.select("node", "sentence", "first", "last", roles=roles).drop_nulls("roles")
    terms = mentions.filter(pl.col("last") > pl.col("first"), pl.col("concept") != "contraindication").select(
        "first", term_end=pl.col("last").cum_max()
    )
    covered = pl.max_horizontal(pl.col("last").cum_max().shift(fill_value=-1), "term_end")
    return cues.join_asof(terms, on="first", check_sortedness=False).filter(pl.col("last") > covered).drop("term_end")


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
        self.triggers = bits(scope.role for answers in scopes.values() for scope in answers)

    def steps(self, occurring: int) -> tuple[list[pl.Expr], dict[str, pl.Expr], dict[str, pl.Expr]]:
        """Leaves out the scopes of roles that do not occur: each language uses only some."""
        holds: dict[str, pl.Expr] = {}
        answers = {}
        for name, every in self.scopes.items():
            scopes = [scope for scope in every if ROLE_BITS[scope.role] & occurring] or every[:1]
            tests = {f"{name} {at}": scope for at, scope in enumerate(scopes)}
            holds |= {test: scope.holds() for test, scope in tests.items()}
            first = pl.coalesce(pl.when(test).then(at) for at, test in enumerate(tests))
            answers[name] = pl.lit(pl.Series([scope.label for scope in scopes], dtype=ANSWER)).gather(first)
            answers[f"{name}_cue"] = pl.coalesce(pl.when(test).then(scope.position()) for test, scope in tests.items())
        needed = {name for test in holds.values() for name in test.meta.root_names()} - {"first"}
        return [distance(name) for name in sorted(needed)], holds, answers

    def ask(self, mentions: pl.DataFrame, cues: pl.DataFrame, where: pl.Expr | bool = True) -> pl.DataFrame:
        """Adds each answer or null, and in NAME_cue the position of its cue."""
        distances, holds, answers = self.steps(reduce(or_, cues["roles"].unique(), 0))
        # Most sentences have no cue that could answer, and need no measuring.
        triggered = cues["sentence"].filter(cues.select(has_role(self.triggers)).to_series())
        sequels = cues["sentence"].filter(cues.select(has_role(self.triggers & ROLE_BITS["stop_it"])).to_series())
        triggered = pl.concat([triggered, sequels.clip(1) - 1])
        is_asked = pl.lit(is_among(mentions["sentence"], triggered)) & where
        asked = mentions.with_row_index("row").filter(is_asked).select("row", "sentence", "first", "last")
        near = is_among(cues["sentence"], pl.concat([asked["sentence"], asked["sentence"] + 1]))
        cues = pl.concat([FIRST_CUE, cues.select(FIRST_CUE.columns).filter(near), LAST_CUE], rechunk=True)
        both = cues.select(pl.all().implode().name.prefix("cue_")).hstack(asked.select(pl.all().implode()))
        found = both.select(distances).hstack(asked).with_columns(**holds).select(**answers)
        return mentions.hstack(spread(found, asked["row"], mentions.height))


def bits(roles: Iterable[str]) -> int:
    return sum(ROLE_BITS[role] for role in set(roles))


def has_role(wanted: int, roles: pl.Expr = ROLES) -> pl.Expr:
    return (roles & pl.lit(wanted, pl.UInt128)) != 0


# With a cue of every role at each end, there is always a nearest one.
FIRST_CUE, LAST_CUE = (
    pl.DataFrame(
        [(place, place, bits(ROLE_BITS))], {"first": pl.Int64, "last": pl.Int64, "roles": pl.UInt128}, orient="row"
    )
    for place in (-FAR, 2**62)
)


def distance(name: str) -> pl.Expr:
    side, *roles = name.split()
    wanted = has_role(bits(roles), pl.col("cue_roles").explode())
    if side == "before":
        places, first = pl.col("cue_last").explode().filter(wanted), pl.col("first").explode()
        gap = first - places.gather(places.search_sorted(first, "left") - 1)
    else:
        places, last = pl.col("cue_first").explode().filter(wanted), pl.col("last").explode()
        gap = places.gather(places.search_sorted(last, "right")) - last
    return gap.clip(upper_bound=2 * NEXT_SENTENCE if side == "onwards" else FAR).cast(pl.Int32).alias(name)


def wording(cues: pl.DataFrame, position: pl.Series, rules: Rules) -> pl.Series:
    """The cue at each position."""
    rows = position.is_not_null().arg_true()
    known = position.gather(rows)
    at = cues["first"].search_sorted(-known).zip_with(known < 0, cues["last"].search_sorted(known))
    return spread(rules.cue_table.select("cue")[cues["node"].gather(at)], rows, position.len())["cue"]
