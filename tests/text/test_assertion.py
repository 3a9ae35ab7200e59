"""Each rule earns its place: it decides its example, which is read otherwise without it."""

from functools import cache

import polars as pl
import pytest

from etl.text import stages
from etl.text.assertion import context
from etl.text.assertion.drugs import STATUS
from etl.text.assertion.events import STATE
from etl.text.assertion.scopes import decide
from etl.text.extraction.drug_lines import BY_PLACE
from etl.text.extraction.drug_records import cues_for_drugs, line_rules
from etl.text.extraction.sequels import sequel_rules
from etl.text.reader import find_mentions
from etl.text.rules import load_rules

AXES = {"present": context.PRESENCE, "time": context.TIME, "patient": context.SUBJECT, "status": STATUS}
AXES |= {"active": STATE}
RULES = {rule.name: (rule, axis) for axis, rules in AXES.items() for rule in rules}


@cache
def examples(language):
    """The marked mention of each example, and the cues."""
    marked = {name: rule.example[4:] for name, (rule, _) in RULES.items() if rule.example[:2] == language}
    texts = pl.Series([text.replace("[", "").replace("]", "") for text in marked.values()])
    parsed = stages.parse(texts, load_rules(language))
    mentions = parsed.mentions.select("note", "start", "sentence", "first", "last", "concept").unique(["note", "start"])
    found = {name: mentions.filter(note=at, start=text.index("[")) for at, (name, text) in enumerate(marked.items())}
    drugs = parsed.mentions.filter(pl.col("status").is_not_null()).sort("first")
    return found, cues_for_drugs(parsed.cues, drugs, parsed.mentions.filter(concept="stroke"))


def test_names_are_unique():
    assert len(RULES) == sum(map(len, AXES.values()))


@pytest.mark.parametrize("name", RULES)
def test_a_rule_is_needed_for_its_example(name):
    rule, default = RULES[name]
    mentions, cues = examples(rule.example[:2])
    others = [other for other in AXES[default] if other is not rule]
    found = decide(mentions[name], cues, every=AXES[default], others=others).row(0, named=True)
    assert found["every_rule"] == name
    assert (found["others"] or default) != rule.label


@pytest.mark.parametrize(
    "rule",
    [*BY_PLACE, *line_rules(load_rules("en"), pl.Series([""])), *sequel_rules(load_rules("en"))],
    ids=lambda rule: rule.name,
)
def test_a_line_rule_overrules_the_cues_of_its_example(rule):
    text = rule.example[4:]
    parsed = stages.parse(pl.Series([text.replace("[", "").replace("]", "")]), load_rules(rule.example[:2]))
    mention = parsed.mentions.filter(start=text.index("["))
    assert mention.select("rule", "said").row(0) == (rule.name, rule.label)
    assert decide(mention, parsed.cues, by_cues=STATUS)["by_cues"].item() != rule.label


def test_a_mention_names_the_rule_that_decided():
    text = "No stroke. Father had diabetes. Warfarin was declined. Not worse, LVEF 55%. HTN -, AF."
    mentions = find_mentions(pl.DataFrame({"note_id": ["1"], "text": [text]}), load_rules("en"))
    assert mentions["rule"].to_list() == ["denied", "relative", "was_refused", "measured", "minus_sign", None]
