"""From matched phrases to cues, and the roles that each cue has."""

from collections.abc import Mapping
from typing import NamedTuple, get_args

import numpy as np
import polars as pl

from etl.text.frames import is_among
from etl.text.matching.phrases import Words
from etl.text.matching.search import Matches, Search
from etl.text.names import Role

ALSO_CUES = ("contraindication", "refusal")  # `Not a candidate for warfarin` gives a reason and a verdict.


class CueTable(NamedTuple):
    """A cue's number is its place in `wordings` and `by_cue`. Number 0 is no cue."""

    wordings: list[Words]
    by_cue: pl.DataFrame  # Its `length` in words, and `roles`: a place in `role_sets`.
    role_sets: pl.Series  # Of lists. Thousands of cues share some two hundred sets.

    def then(self, other: "CueTable") -> "CueTable":
        later = other.by_cue[1:].with_columns(pl.col("roles") + self.role_sets.len())
        sets = pl.concat([self.role_sets, other.role_sets], rechunk=True)
        return CueTable([*self.wordings, *other.wordings[1:]], pl.concat([self.by_cue, later], rechunk=True), sets)


def cue_table(cues: Mapping[Words, frozenset[Role]], search: Search) -> CueTable:
    numbers = {roles: number for number, roles in enumerate(dict.fromkeys(cues.values()))}
    roles = np.array([0, *map(numbers.__getitem__, cues.values())], np.uint32)
    sets = (
        pl.Series("role", [" ".join(sorted(roles)) for roles in numbers])
        .str.split(" ")
        .cast(pl.List(pl.Enum(get_args(Role))))
    )
    return CueTable([(), *cues], pl.DataFrame({"length": search.cue_lengths, "roles": roles}), sets)


class Cues(NamedTuple):
    found: pl.DataFrame  # `cue`, `roles`, `sentence`, and the `first` and `last` word, in the order of the text.
    table: CueTable
    by_role: Mapping[str, pl.DataFrame]  # For each role that occurs, its cues' `sentence`, `first` and `last`.

    def plus(self, mentions: pl.DataFrame, role: Role) -> "Cues":
        """Mentions as further cues, so that a rule can stop at one."""
        return self._replace(by_role={**self.by_role, role: mentions.select("sentence", "first", last="first")})


def pick_cues(matches: Matches, mentions: pl.DataFrame, sentences: pl.Series, table: CueTable) -> Cues:
    """Those that bear on these sentences.

    Words inside a longer cue or inside a term are no cue: `not only`, `non-ST-elevation infarct`.
    """
    cue, sentence, first = cues_in_reach(matches, sentences)
    last = first + table.by_cue["length"].to_numpy().take(cue) - 1
    roles = table.by_cue["roles"].to_numpy().take(cue)
    terms = mentions.select("concept", "first", "last").filter(
        pl.col("last") > pl.col("first"), ~pl.col("concept").is_in(ALSO_CUES)
    )
    is_free = last > reached(terms, first)
    is_free[1:] &= last[1:] > np.maximum.accumulate(last[:-1])
    kept = np.flatnonzero(is_free)
    # In `had no effect on`, the words to ignore begin inside the cue `had no`.
    ignored = np.flatnonzero(table.role_sets.list.contains("ignore").to_numpy().take(roles.take(kept[1:])))
    is_free[kept[ignored]] = first[kept[ignored + 1]] > last[kept[ignored]]
    cues = pl.DataFrame({"cue": cue, "sentence": sentence, "first": first, "last": last, "roles": roles})
    cues = cues.filter(pl.Series(is_free))
    each_role = cues.select("sentence", "first", "last", table.role_sets.gather(cues["roles"])).explode("role")
    by_role = each_role.partition_by("role", as_dict=True, include_key=False)
    return Cues(cues, table, {str(role): places for (role,), places in by_role.items()})


def cues_in_reach(matches: Matches, sentences: pl.Series) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each cue's number, sentence and first word. A cue speaks of its own sentence, or of the one before."""
    sentence, words, edge, looks_back = matches.sentences
    in_reach = (is_among(sentence, sentences) | (is_among(sentence, sentences + 1) & looks_back)).to_numpy()
    places = np.flatnonzero(in_reach.repeat(words.to_numpy()) & (matches.cues != 0))
    rows = np.flatnonzero(in_reach)
    starts = (words.cum_sum() - words).to_numpy().take(rows)
    counts = np.diff(places.searchsorted(starts), append=places.size)
    first = places + (edge.to_numpy().take(rows) - starts).repeat(counts)
    return matches.cues.take(places), sentence.to_numpy().take(rows).repeat(counts), first


def reached(terms: pl.DataFrame, places: np.ndarray) -> np.ndarray:
    """For each of the sorted places, the furthest word of the terms that begin at or before it."""
    counts = np.diff(places.searchsorted(terms["first"].to_numpy()), prepend=0, append=places.size)
    return np.append(-1, terms["last"].cum_max().to_numpy()).repeat(counts)
