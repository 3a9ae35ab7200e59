"""The steps that work on bytes, against plain Python."""

import re

import numpy as np
import polars as pl
from hypothesis import example, given, settings
from hypothesis import strategies as st

from etl.text.folding import FOLDED, RARE, fold
from etl.text.matching.lookup import SLOTS, Lookup
from etl.text.matching.words import EDGE, EDGE_CODE, UNKNOWN_CODE, Vocabulary, split_words

PLAIN = FOLDED | RARE
CHARACTERS = st.sampled_from(list(PLAIN)) | st.sampled_from("aZ \n\x7f\x80ÿЖ\u07ff\u0800中\uffff😀\U0010ffff")
# Some differ only in one letter, in their length, or past their eighth or sixteenth letter.
KNOWN = ["af", "a", "atriumfi", "atriumfib", "voorkamerfibrillatie", ".", ","]
OTHERS = ["fa", "\0af", "af\0", "atriumf", "atriumfa", "voorkamerfibrillatia", "voorkamefribrillatie", "78yo", "7yo"]


@settings(max_examples=30)
@given(st.lists(st.none() | st.text(CHARACTERS), max_size=6))
@example(["é", None, "", "😀€ÿ", "a"])
def test_folding_gives_one_ascii_character_for_each(texts):
    wanted = [text and "".join(each if each.isascii() else PLAIN.get(each, " ") for each in text) for text in texts]
    assert fold(pl.Series(texts, dtype=pl.String)).to_list() == wanted


@given(st.lists(st.lists(st.sampled_from([*KNOWN, *OTHERS, " ", " ", "-", "\n"])).map("".join), max_size=4))
@example([" ".join([*OTHERS, *KNOWN]), "af... af"])
def test_each_word_gets_its_own_code_also_when_it_is_remembered(sentences):
    codes = {word: code for code, word in enumerate([EDGE, "yo", *KNOWN], EDGE_CODE)}
    words = re.findall(rf"[{EDGE},]|(?<!\.)\.|[\w\0]+", EDGE.join(["", *sentences, ""]))
    wanted = [codes.get(re.sub(r"^\d\dyo$", "yo", word), UNKNOWN_CODE) for word in words]
    tokens = split_words(pl.Series(sentences, dtype=pl.String))
    with Vocabulary(codes, {"yo": r"\d\dyo"}).coder() as coder:
        assert coder.code(tokens).tolist() == coder.code(tokens).tolist() == wanted


def test_keys_that_share_a_slot_are_told_apart():
    lookup = Lookup({5: 1, 5 + SLOTS: 2, 5 + 2 * SLOTS: 3, 6: 4})
    places, values = lookup.find(np.array([5 + 2 * SLOTS, 5 + 3 * SLOTS, 6, 7, 5, 6 + SLOTS]))
    assert (places.tolist(), values.tolist()) == ([0, 2, 4], [3, 4, 1])
