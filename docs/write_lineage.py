"""Draws the diagram in architecture.md from the inputs that the steps declare."""

import re
from pathlib import Path

from etl.mart.build import kept
from etl.mart.steps import all_steps, indicator_names, lineage

PAGE = Path(__file__).with_name("architecture.md")


def diagram():
    """The shipped indicators are one box. Lists are left out, and so is an arrow that a longer path implies."""
    box = dict.fromkeys([*indicator_names(), "indicator_answers"], "each_indicator")
    steps, arrows = all_steps(), {}
    for name in lineage(["qi_proportions", "care_gaps"]):
        inputs = [each for each in steps[name].inputs if not each.startswith("list_")] if name in steps else []
        implied = {earlier for each in inputs for earlier in lineage([each]) if earlier != each}
        for each in (each.partition(".")[0] for each in inputs if each not in implied):
            arrows.setdefault(box.get(name, name), set()).add(box.get(each, each))
    lines = [f"    {' & '.join(sorted(inputs - {name}))} --> {name}" for name, inputs in sorted(arrows.items())]
    published = ",".join(sorted(set(kept("published")) & set(arrows)))
    return "\n".join(["flowchart TD", *lines, "    classDef bold stroke-width:3px", f"    class {published} bold"])


def page():
    return re.sub(r"(?s)(?<=```mermaid\n).*?(?=\n```)", diagram(), PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
