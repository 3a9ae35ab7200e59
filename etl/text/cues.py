"""How far each mention stands from the nearest cue of each role, and which cue reaches it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

from etl.text.phrases import SENTENCE_GAP
from etl.text.rules import ROLE_BITS, Rules

FAR = NEXT_SENTENCE = SENTENCE_GAP
Side = Literal["before", "after"]


def pick_cues(matches: pl.DataFrame, mentions: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Words inside a longer cue or inside a term are no cue: `no change in`, `non-ST-elevation infarct`."""
    cues = matches.select("node", "first", "last").join(rules.cue_table, on="node", maintain_order="left")
    cues = cues.filter(pl.col("last") > pl.col("last").cum_max().shift(fill_value=-1))
    terms = mentions.filter(pl.col("last") > pl.col("first")).select("first", term_end=pl.col("last").cum_max())
    return cues.join_asof(terms, on="first").filter(pl.col("last") > pl.col("term_end").fill_null(-1))


def before(*roles: str) -> pl.Expr:
    """Words back to the nearest cue with one of these roles: 1 when it is adjacent, FAR when there is none."""
    return pl.col(f"before {' '.join(sorted(roles))}")


def after(*roles: str) -> pl.Expr:
    return pl.col(f"after {' '.join(sorted(roles))}")


def onwards(*roles: str) -> pl.Expr:
    """As `after`, but also into the next sentence, which adds NEXT_SENTENCE."""
    return pl.col(f"onwards {' '.join(sorted(roles))}")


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


def apply_scopes(mentions: pl.DataFrame, cues: pl.DataFrame, **axes: Sequence[Scope]) -> pl.DataFrame:
    """For each axis, the label of the first scope that holds, and in AXIS_cue the position of its cue."""
    holds = {f"holds {axis} {at}": scope.holds() for axis, scopes in axes.items() for at, scope in enumerate(scopes)}
    needed = {name for test in holds.values() for name in test.meta.root_names()} - set(mentions.columns)
    measured = mentions.with_columns(distances(mentions, cues, name) for name in needed).with_columns(**holds)
    columns = {}
    for axis, scopes in axes.items():
        chosen = pl.coalesce(pl.when(f"holds {axis} {at}").then(at) for at in range(len(scopes)))
        columns[axis] = pl.lit(pl.Series([scope.label for scope in scopes])).gather(chosen)
        columns[f"{axis}_cue"] = pl.coalesce(
            pl.when(f"holds {axis} {at}").then(scope.position()) for at, scope in enumerate(scopes)
        )
    return measured.select(*mentions.columns, **columns)


def distances(mentions: pl.DataFrame, cues: pl.DataFrame, name: str) -> pl.Series:
    side, *roles = name.split()
    wanted = (cues["roles"] & sum(ROLE_BITS[role] for role in roles)) != 0
    if side == "before":
        places = pl.Series([-FAR]).append(cues["last"].filter(wanted)).rechunk()
        gaps = mentions["first"] - places.gather(places.search_sorted(mentions["first"], "left") - 1)
    else:
        places = cues["first"].filter(wanted).append(pl.Series([2**62])).rechunk()
        gaps = places.gather(places.search_sorted(mentions["last"], "right")) - mentions["last"]
    return gaps.clip(upper_bound=2 * FAR if side == "onwards" else FAR).cast(pl.Int16).alias(name)


def wording(cues: pl.DataFrame, position: pl.Series) -> pl.Series:
    places = pl.concat([cues.select("cue", at="last"), cues.select("cue", at=-pl.col("first"))])
    places = places.filter(pl.col("at").is_in(position.drop_nulls().implode())).unique("at", keep="first")
    return position.replace_strict(places["at"], places["cue"], default=None, return_dtype=pl.String)
