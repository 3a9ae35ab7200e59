"""Draws the diagram in architecture.md from the inputs that the steps declare."""

import re
from pathlib import Path

from etl.mart.build import kept
from etl.mart.steps import all_steps, indicator_names, lineage

PAGE = Path(__file__).with_name("architecture.md")
# Lists, groups, and the facts of a whole source.
UNDRAWN = {"sources", "source_dates", "lab_sources", "group_names", "unfollowed_stays", "cohort_groups"} | {
    name for step in all_steps().values() for name in step.inputs if name.startswith("list_")
}


def diagram():
    """The shipped indicators are one box. An arrow that a longer path implies is left out."""
    box = dict.fromkeys([*indicator_names(), "indicator_answers"], "each_indicator")
    steps, arrows = all_steps(), {}
    for name in lineage(["qi_proportions"], UNDRAWN):
        inputs = [each for each in steps[name].inputs if each not in UNDRAWN] if name in steps.keys() - UNDRAWN else []
        implied = {earlier for each in inputs for earlier in lineage([each], UNDRAWN) if earlier != each}
        for each in (each.partition(".")[0] for each in inputs if each not in implied):
            arrows.setdefault(box.get(name, name), set()).add(box.get(each, each))
    lines = [f"    {' & '.join(sorted(inputs - {name}))} --> {name}" for name, inputs in sorted(arrows.items())]
    published = ",".join(sorted(set(kept("published")) & set(arrows)))
    return "\n".join(["flowchart TD", *lines, "    classDef bold stroke-width:3px", f"    class {published} bold"])


def page():
    return re.sub(r"(?s)(?<=```mermaid\n).*?(?=\n```)", diagram(), PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
