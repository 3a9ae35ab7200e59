"""One case a line, in cases/LANGUAGE_*.txt. `\\n` is a line break.

A mention is marked with what must be true of it: `no evidence of [AF:absent]`. Unless it says otherwise it is present
and the patient's; `none` means that the words are no mention. A note's fields follow an arrow: `AF. => af=true`.
"""

import re
from pathlib import Path

import polars as pl
import pytest

from etl.text.reader import read_notes
from etl.text.rules import load_rules

MARK = re.compile(r"\[([^\[\]]+):([a-z0-9_.<> -]+)\]")
FILES = sorted((Path(__file__).parent / "cases").glob("*.txt"))


def cases_in(file):
    lines = enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
    return {f"{file.stem}:{number}": line for number, line in lines if line and not line.startswith("//")}


CASES = {name: line.replace("\\n", "\n") for file in FILES for name, line in cases_in(file).items()}


def reading(language):
    texts = {name: MARK.sub(r"\1", line.split(" => ")[0]) for name, line in CASES.items() if name[:2] == language}
    return read_notes(pl.DataFrame({"note_id": list(texts), "text": list(texts.values())}), load_rules(language))


@pytest.fixture(scope="module")
def readings():
    return {language: reading(language) for language in {name[:2] for name in CASES}}


def marks(line):
    for mark in MARK.finditer(line):
        start = len(MARK.sub(r"\1", line[: mark.start()]))
        yield start, start + len(mark[1]), set(mark[2].split())


def labels(mention):
    number = None if mention["number"] is None else f"{mention['number']:g}"
    return {number, *(mention[key] for key in ("concept", "presence", "time", "subject", "value", "status"))}


@pytest.mark.parametrize("name", CASES)
def test_case(name, readings):
    line, _, fields = CASES[name].partition(" => ")
    assert fields or MARK.search(line), "The case expects nothing."
    notes, mentions = (frame.filter(note_id=name).to_dicts() for frame in readings[name[:2]])
    for start, end, wanted in marks(line):
        if wanted == {"none"}:
            assert not [mention for mention in mentions if mention["start"] < end and start < mention["end"]], line
            continue
        if not wanted & {"absent", "uncertain", "hypothetical", "other"}:
            wanted |= {"present", "patient"}
        found = [labels(mention) for mention in mentions if (mention["start"], mention["end"]) == (start, end)]
        assert any(wanted <= one for one in found), (line, wanted, found)
    for field, value in (pair.split("=") for pair in fields.split()):
        assert str(notes[0][field]).lower() == value.lower(), (line, field)
