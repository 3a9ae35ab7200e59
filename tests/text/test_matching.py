"""The steps that work on bytes, against plain Python."""

import re
from itertools import chain

import numpy as np
import polars as pl
from hypothesis import example, given, settings
from hypothesis import strategies as st

from etl.text.folding import FOLDED, RARE, fold
from etl.text.matching.lookup import SLOTS, Lookup
from etl.text.matching.search import Search
from etl.text.matching.surroundings import LABEL, Surroundings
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
    lookup = Lookup(np.array([5, 5 + SLOTS, 5 + 2 * SLOTS, 6]), np.arange(1, 5))
    places, values = lookup.find(np.array([5 + 2 * SLOTS, 5 + 3 * SLOTS, 6, 7, 5, 6 + SLOTS]))
    assert (places.tolist(), values.tolist()) == ([0, 2, 4], [3, 4, 1])


WORDS = st.lists(st.sampled_from("abc"), min_size=1, max_size=3)
EDGES = st.sampled_from([(), (EDGE,)])
PHRASES = st.lists(st.tuples(EDGES, WORDS, EDGES).map(lambda parts: tuple(chain(*parts))), min_size=1, unique=True)


def length(phrase):
    return len(phrase) - phrase.count(EDGE)


@given(PHRASES, st.lists(st.lists(st.sampled_from("abcx"), max_size=5), min_size=1, max_size=3))
def test_every_term_is_found_and_the_longest_cue_at_each_word(phrases, sentences):
    texts = [" ".join(words) for words in sentences]
    frame = pl.DataFrame({"text": texts}).with_columns(note=0, start=0).with_row_index("sentence")
    found = Search(phrases, dict.fromkeys(phrases, False), {}).match(frame, np.ones(len(phrases) + 1, bool))
    terms, cues = [], []
    for sentence, words in enumerate((EDGE, *each, EDGE) for each in sentences):
        cues.append(0)
        for at in range(1, len(words) - 1):
            here = [each for each in phrases if words[at - (each[0] == EDGE) :][: len(each)] == each]
            here.sort(key=lambda each: (-length(each), -len(each), each[0] != EDGE))
            terms += [(phrases.index(each) + 1, sentence, 2 * at - 2, 2 * (at + length(each)) - 3) for each in here]
            cues.append(phrases.index(here[0]) + 1 if here else 0)
    assert found.terms.select("wording", "sentence", "start", "end").rows() == terms
    assert found.cues.tolist() == cues


def test_surroundings_keep_within_their_sentence_and_their_reach():
    lower = pl.Series(["af", "", "no. " + "x" * 100 + " af now. yes"])
    sentences = pl.DataFrame({"note": [0, 2], "start": [0, 4], "end": [2, 113]})
    matches = pl.DataFrame({"sentence": [0, 1], "start": [0, 105], "end": [2, 107]})
    around, rows = Surroundings.of(matches, sentences, lower), np.array([1, 0])
    labels = np.array(["<0001>", "<0002>"], LABEL)
    assert around.before(rows, labels).to_list() == ["x" * 89 + " <0001>", "<0002>"]
    assert around.after(rows, labels).to_list() == ["<0001> now. ", "<0002>"]
