"""From matched phrases to cues, and the roles that each cue has."""

from collections.abc import Mapping
from typing import NamedTuple, get_args

import numpy as np
import polars as pl

from etl.text.frames import is_among
from etl.text.matching.phrases import Trie, Words
from etl.text.matching.words import EDGE
from etl.text.names import Role

ALSO_CUES = ("contraindication", "refusal")  # `Not a candidate for warfarin` gives a reason and a verdict.


class CueTable(NamedTuple):
    """A cue's `roles` is a place in `role_sets`: thousands of cues share some two hundred sets."""

    role_sets: pl.Series  # Of lists.
    by_node: pl.DataFrame  # `roles` and the wording of the `cue`, null where no cue ends.


def cue_table(cues: Mapping[Words, frozenset[Role]], trie: Trie) -> CueTable:
    sets = dict.fromkeys(cues.values())
    numbers = {roles: number for number, roles in enumerate(sets)}
    rows: list[tuple[int | None, str | None]] = [(None, None)] * trie.is_end.size
    for words, roles in cues.items():
        rows[trie.nodes[words]] = numbers[roles], " ".join(words).strip(f"{EDGE} ")
    lists = pl.Series("role", [sorted(roles) for roles in sets]).cast(pl.List(pl.Enum(get_args(Role))))
    return CueTable(lists, pl.DataFrame(rows, schema={"roles": pl.UInt32, "cue": pl.String}, orient="row"))


class Cues(NamedTuple):
    found: pl.DataFrame  # `node`, `roles`, `sentence`, and the `first` and `last` word, in the order of the text.
    table: CueTable
    by_role: Mapping[str, pl.DataFrame]  # For each role that occurs, its cues' `sentence`, `first` and `last`.

    def plus(self, mentions: pl.DataFrame, role: Role) -> "Cues":
        """Mentions as further cues, so that a rule can stop at one."""
        return self._replace(by_role={**self.by_role, role: mentions.select("sentence", "first", last="first")})


def pick_cues(matches: pl.DataFrame, mentions: pl.DataFrame, table: CueTable) -> Cues:
    """Words inside a longer cue or inside a term are no cue: `not only`, `non-ST-elevation infarct`."""
    sentences = mentions["sentence"]  # A cue speaks of its own sentence, or of the one before.
    in_reach = is_among(matches["sentence"], pl.concat([sentences, sentences + 1]))
    roles = table.by_node["roles"].gather(matches["node"])
    rows = (in_reach & roles.is_not_null()).arg_true()
    cues = matches.select("node", "sentence", "first", "last", roles)[rows]
    cues = cues.filter(pl.col("last") > pl.col("last").cum_max().shift(fill_value=-1))
    terms = mentions.select("concept", "first", "last").filter(
        pl.col("last") > pl.col("first"), ~pl.col("concept").is_in(ALSO_CUES)
    )
    cues = cues.filter(cues["last"].to_numpy() > reached(terms, cues["first"].to_numpy()))
    # In `had no effect on`, the words to ignore begin inside the cue `had no`.
    ignored = pl.lit(table.role_sets.list.contains("ignore")).gather("roles")
    cues = cues.remove(ignored.shift(-1, fill_value=False) & (pl.col("first").shift(-1) <= pl.col("last")))
    each_role = cues.select("sentence", "first", "last", table.role_sets.gather(cues["roles"])).explode("role")
    by_role = each_role.partition_by("role", as_dict=True, include_key=False)
    return Cues(cues, table, {str(role): places for (role,), places in by_role.items()})


def reached(terms: pl.DataFrame, places: np.ndarray) -> np.ndarray:
    """For each of the sorted places, the furthest word of the terms that begin at or before it."""
    counts = np.diff(places.searchsorted(terms["first"].to_numpy()), prepend=0, append=places.size)
    return np.append(-1, terms["last"].cum_max().to_numpy()).repeat(counts)
